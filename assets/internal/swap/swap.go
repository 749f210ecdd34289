package swap

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ipfs/boxo/bitswap"
	"github.com/ipfs/boxo/bitswap/network/bsnet"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/core/routing"

	"paranode/assets/internal/packs"
)

var errClosed = errors.New("the node is shutting down")

var protocols = []protocol.ID{
	bsnet.ProtocolBitswap, bsnet.ProtocolBitswapOneOne, bsnet.ProtocolBitswapOneZero, bsnet.ProtocolBitswapNoVers,
}

// Swap is a Bitswap peer. It is safe for concurrent use.
type Swap struct {
	host      host.Host
	blocks    packs.Blockstore
	providers routing.ContentDiscovery
	bitswap   *bitswap.Bitswap
	trickles  atomic.Int64

	mu     sync.Mutex // orders enter and Close
	life   context.Context
	stop   context.CancelFunc
	tasks  sync.WaitGroup
	closed sync.Once
}

// New serves store on h. With nil providers, only connected peers are asked.
func New(h host.Host, store *packs.Store, providers routing.ContentDiscovery) *Swap {
	s := &Swap{host: h, blocks: packs.Blockstore{Store: store}, providers: providers}
	s.life, s.stop = context.WithCancel(context.Background())
	net := bsnet.NewFromIpfsHost(trickleHost{h, &s.trickles})
	// Bitswap gets no provider finder: it would look up the missing block, a
	// second late, while only roots are announced.
	s.bitswap = bitswap.New(context.Background(), net, nil, s.blocks,
		bitswap.MaxQueuedWantlistEntriesPerPeer(servedWants),
		bitswap.WithWantHaveReplaceSize(eagerBytes),
		bitswap.WithTargetMessageSize(messageBytes),
		bitswap.EngineBlockstoreWorkerCount(storeReaders),
		bitswap.WithoutDuplicatedBlockStats(),
	)
	return s
}

// Close stops serving and ends the walks that wait for the network. It leaves
// the host and the store open, and can be called twice.
func (s *Swap) Close() (err error) {
	s.closed.Do(func() {
		s.mu.Lock()
		s.stop()
		s.mu.Unlock()
		s.tasks.Wait()
		for _, id := range protocols {
			s.host.RemoveStreamHandler(id)
		}
		err = s.bitswap.Close()
	})
	return err
}

// enter registers a task that Close must wait for, unless Close has begun.
func (s *Swap) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.tasks.Add(1)
	return true
}
