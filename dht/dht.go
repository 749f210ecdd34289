package dht

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	kad "github.com/libp2p/go-libp2p-kad-dht"
	pb "github.com/libp2p/go-libp2p-kad-dht/pb"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
)

// Our own prefix keeps this network apart from the public IPFS one.
const (
	protocolPrefix = "/paranode"
	protocolID     = protocolPrefix + "/kad/1.0.0"
)

var errClosed = errors.New("the DHT is closed")

// Mode says whether a node answers other nodes' queries.
type Mode int

const (
	// Auto answers until the host is found to be unreachable, so that a mesh
	// with no public address still has servers.
	Auto Mode = iota
	// Server always answers.
	Server
	// Client only asks.
	Client
)

var kadModes = map[Mode]kad.ModeOpt{Auto: kad.ModeAutoServer, Server: kad.ModeServer, Client: kad.ModeClient}

// Config configures a DHT. The zero value is usable.
type Config struct {
	Mode Mode
	// Bootstrap, if set, gives the peers to try whenever the routing table is
	// empty. It is called from another goroutine.
	Bootstrap func() []peer.AddrInfo
}

// DHT is one node's part of the network. It is safe for concurrent use.
type DHT struct {
	host   host.Host
	client bool
	// kad keeps the routing table, and chooses when to serve.
	kad       *kad.IpfsDHT
	rpc       *pb.ProtocolMessenger
	records   *recordStore
	providers *providerStore
	grown     chan struct{}
	// ready is closed when New has finished.
	ready chan struct{}

	mu     sync.Mutex // orders spawn and Close
	life   context.Context
	stop   context.CancelFunc
	tasks  sync.WaitGroup
	closed sync.Once
}

// New starts a DHT on h. It knows only h's present peers until [DHT.Join].
func New(h host.Host, cfg Config) (*DHT, error) {
	mode, ok := kadModes[cfg.Mode]
	if !ok {
		return nil, fmt.Errorf("start the DHT: unknown mode %d: use Auto, Server or Client", cfg.Mode)
	}
	d := &DHT{
		host: h, client: cfg.Mode == Client, records: newRecordStore(), providers: newProviderStore(),
		grown: make(chan struct{}, 1), ready: make(chan struct{}),
	}
	options := []kad.Option{
		kad.ProtocolPrefix(protocolPrefix), kad.Mode(mode), kad.WithCustomMessageSender(newMessenger),
		kad.DisableValues(), kad.DisableProviders(),
	}
	if cfg.Bootstrap != nil {
		options = append(options, kad.BootstrapPeersFunc(cfg.Bootstrap))
	}
	var err error
	if d.kad, err = kad.New(watchedHost{h, d.grown, d.serve}, options...); err != nil {
		return nil, fmt.Errorf("start the DHT: %w", err)
	}
	if d.rpc, err = pb.NewProtocolMessenger(d.kad.MessageSender()); err != nil {
		return nil, fmt.Errorf("start the DHT: %w", errors.Join(err, d.kad.Close()))
	}
	d.life, d.stop = context.WithCancel(context.Background())
	close(d.ready)
	return d, nil
}

// Close ends all calls in progress and leaves the host open. It can be called
// twice.
func (d *DHT) Close() (err error) {
	d.closed.Do(func() {
		d.mu.Lock()
		d.stop()
		d.mu.Unlock()
		d.tasks.Wait()
		err = d.kad.Close()
		d.host.RemoveStreamHandler(protocolID)
	})
	return err
}

// spawn runs f on a goroutine that Close waits for, unless Close has begun.
func (d *DHT) spawn(f func()) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.life.Err() != nil {
		return false
	}
	d.tasks.Go(f)
	return true
}

// within returns a context that ends with ctx, with the DHT, or after limit.
func (d *DHT) within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	unhook := context.AfterFunc(d.life, cancel)
	return ctx, func() {
		unhook()
		cancel()
	}
}

// step is within for one of several steps: it leaves the later ones half of
// the time that ctx has left.
func (d *DHT) step(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	return d.within(ctx, limit)
}

// interrupted reports why a call must not go on, if there is a reason.
func (d *DHT) interrupted(ctx context.Context) error {
	if d.life.Err() != nil {
		return errClosed
	}
	return ctx.Err()
}
