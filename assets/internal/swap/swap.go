package swap

import (
	"context"
	"errors"
	"sync"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/routing"

	"paranode/assets/internal/packs"
)

var errClosed = errors.New("the node is shutting down")

// Config describes a Swap.
type Config struct {
	// Providers finds peers. If it is nil, only connected ones are asked.
	Providers routing.ContentDiscovery
	// Announce, unless nil, makes this node a provider of a key.
	Announce func(context.Context, cid.Cid) error
	// ServeRate and FetchRate are bytes of blocks a second. Zero is no limit.
	ServeRate, FetchRate int64
}

// Swap is a Bitswap peer. It is safe for concurrent use.
type Swap struct {
	cfg               Config
	host              host.Host
	store             *packs.Store
	serving, fetching *throttle
	notifiee          network.NotifyBundle
	// replan wakes the planner.
	replan signal

	life  context.Context
	stop  context.CancelFunc
	tasks sync.WaitGroup

	// mu guards all that follows, and the links, sources and turns. Nothing waits under it.
	mu    sync.Mutex
	links map[peer.ID]*link
	// held is the wants and answers that all links keep.
	held int
	// turns are for small blocks and for large.
	turns [2]turns
	// active are the sources that need blocks.
	active map[*Source]bool
	// connections counts those that were ever made.
	connections int
	// fastest is the best rate, in bytes a second, at which large blocks have lately come.
	fastest float64
	// priority falls with each want, so that other servers keep our order.
	priority int32
}

// New serves store on h.
func New(h host.Host, store *packs.Store, cfg Config) *Swap {
	s := &Swap{
		cfg: cfg, host: h, store: store, serving: newThrottle(cfg.ServeRate), fetching: newThrottle(cfg.FetchRate),
		replan: newSignal(), links: map[peer.ID]*link{}, active: map[*Source]bool{},
	}
	s.life, s.stop = context.WithCancel(context.Background())
	s.notifiee.ConnectedF = func(network.Network, network.Conn) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.connections++
		s.replan.raise()
	}
	s.notifiee.DisconnectedF = func(_ network.Network, c network.Conn) { s.dropIfGone(c.RemotePeer()) }
	h.Network().Notify(&s.notifiee)
	h.SetStreamHandler(bitswapProtocol, s.receive)
	s.tasks.Go(s.planUntilClosed)
	return s
}

// Close stops serving and ends the walks that wait for the network. It leaves
// the host and the store open, and can be called twice.
func (s *Swap) Close() error {
	s.mu.Lock()
	first := s.life.Err() == nil
	s.stop()
	s.mu.Unlock()
	if first {
		s.host.RemoveStreamHandler(bitswapProtocol)
		s.host.Network().StopNotify(&s.notifiee)
	}
	s.tasks.Wait()
	return nil
}

// spawn starts a task that Close waits for, unless Close has begun. It needs mu held.
func (s *Swap) spawn(task func()) {
	if s.life.Err() == nil {
		s.tasks.Go(task)
	}
}

// signal wakes one goroutine, now or when it next waits.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
