package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/prometheus/client_golang/prometheus"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/control"
	"paranode/node/internal/directory"
	"paranode/node/internal/doctor"
	"paranode/node/internal/gateway"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/insight"
	"paranode/node/internal/keeper"
	"paranode/node/internal/mail"
	"paranode/node/internal/meter"
	"paranode/node/internal/pause"
	"paranode/node/internal/switchboard"
	"paranode/node/internal/transport"
)

// ErrHomeBusy is wrapped by New's error if the home has a running node.
var ErrHomeBusy = home.ErrBusy

var errStopping = fmt.Errorf("the node is stopping: %w", control.ErrUnavailable)

// Node is a running peer. It is safe for concurrent use.
type Node struct {
	cfg   Config
	log   *slog.Logger
	key   crypto.PrivKey
	home  *home.Home
	store *assets.Store
	cache cache
	// developed has the names that Develop has taken up.
	developed sync.Map
	// deploys counts those that have written a manifest, and so outdated any draft of it.
	deploys atomic.Uint64
	// downloads has those of each world that has been played.
	downloads sync.Map
	transport *transport.Transport
	catalog   *catalog.Catalog
	directory *directory.Directory
	hosts     hosting.Table
	keeper    *keeper.Keeper
	office    *mail.Office
	board     *switchboard.Board
	control   *control.Server
	insight   *insight.Service
	meter     meter.Meter
	askTimes  prometheus.Histogram

	// ctx ends when Close begins, and work is what Close then waits for.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup
	// undo closes the parts, last first.
	undo     []func() error
	closing  pause.Turn
	closeErr error

	// publishing makes publishers take turns, and hosting those who start and
	// stop hosted groups.
	publishing, hosting pause.Turn
	// sending is read-locked by each send.
	sending sync.RWMutex

	mu        sync.Mutex
	keys      []home.Key
	hosted    map[string]*hostedWorld
	following map[string]context.CancelFunc
	sessions  map[string]*Session
	local     localReleases
}

// New starts a node, and returns when it has reached the mesh. It hosts and
// serves again what its home published or pinned. ctx bounds only the start.
func New(ctx context.Context, cfg Config) (*Node, error) {
	n := &Node{
		cfg:       cfg,
		log:       cmp.Or(cfg.Log, slog.New(slog.DiscardHandler)),
		askTimes:  newAskTimes(),
		hosted:    map[string]*hostedWorld{},
		following: map[string]context.CancelFunc{},
		sessions:  map[string]*Session{},
		local:     localReleases{running: map[string]*localRelease{}, users: map[*scope]bool{}},
	}
	n.keepRoots(n.releasesToKeep)
	n.keepRoots(n.hostedReleases)
	n.ctx, n.stop = context.WithCancel(context.Background())
	steps := []func(context.Context) error{n.openHome, n.openMesh, n.resume, n.followSharedKeys, n.watchCache}
	if cfg.Network == nil {
		steps = append(steps, n.serveControl)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, n.Close())
		}
	}
	return n, nil
}

func (n *Node) openHome(context.Context) (err error) {
	dir := n.cfg.Home
	if dir == "" {
		if dir, err = os.MkdirTemp("", "paranode-home-"); err != nil {
			return fmt.Errorf("cannot make a temporary home: %w", err)
		}
		n.onClose(func() error { return os.RemoveAll(dir) })
	}
	if n.home, err = home.Open(dir); err != nil {
		return err
	}
	n.onClose(n.home.Close)
	if err := n.chooseMesh(); err != nil {
		return err
	}
	if n.key, err = n.home.NodeKey(); err != nil {
		return err
	}
	if n.keys, err = n.home.Keys(); err != nil {
		return err
	}
	if n.store, err = assets.OpenStore(n.home.Blocks()); err != nil {
		return err
	}
	n.onClose(n.store.Close)
	return nil
}

func (n *Node) openMesh(ctx context.Context) error {
	last, err := n.home.Peers()
	if err != nil {
		n.log.Warn("starting without remembered peers: " + err.Error())
	}
	n.transport, err = transport.New(transport.Config{
		Key: n.key, Local: n.cfg.Local, Network: n.cfg.Network, Client: n.cfg.Transient && !n.cfg.Examined, Port: n.cfg.Port, LastPort: last.Port, Remembered: last.Addrs,
		Announce: n.cfg.Announce, NoPortMapping: n.cfg.NoPortMapping, Relay: n.cfg.Relay,
		NoLAN: n.cfg.NoLAN, MeshKey: n.cfg.MeshKey, IPFS: n.cfg.IPFS, IPFSBootstrap: n.cfg.IPFSBootstrap,
	})
	if err != nil {
		return err
	}
	n.onClose(n.transport.Close)
	exchange := n.openExchange()
	n.onClose(exchange.Close)
	n.catalog, err = catalog.New(catalog.Config{
		Home: n.home, Transport: n.transport, Exchange: exchange, Hosts: &n.hosts, Quiet: n.cfg.Transient, Log: n.log,
	}, n.keys)
	if err != nil {
		return err
	}
	for _, damage := range n.home.Damaged() {
		n.log.Warn(damage.Error())
	}
	n.openDirectory()
	n.keeper = n.newKeeper()
	n.office = mail.NewOffice(mail.Config{
		Host: n.transport.Host, Hosts: &n.hosts, Connect: n.transport.Connect, DropDead: n.transport.DropDeadQUIC, Seek: n.keeper.Seek, Log: n.log,
	})
	n.board = switchboard.New(switchboard.Config{
		Host: n.transport.Host, Hosts: &n.hosts, Connect: n.transport.Connect, Seek: n.keeper.Seek,
		Upload: cmp.Or(n.cfg.Upload, DefaultUpload), Log: n.log,
	})
	n.onClose(func() error {
		n.rememberPeers()
		n.board.Close()
		n.office.Close()
		n.catalog.Close()
		return nil
	})
	n.openInsight(exchange)
	n.transport.Host.SetStreamHandler(gateway.Protocol, n.answerGateway)
	doctor.TellTime(n.transport.Host, time.Now)
	n.transport.LAN.Serve(n.offered)
	return n.Connect(ctx, n.cfg.Bootstrap)
}

func (n *Node) onClose(undo func() error) { n.undo = append(n.undo, undo) }

// ID is the node's peer ID, which scripts see as a nid.
func (n *Node) ID() string { return n.transport.Host.ID().String() }

// Addrs are full multiaddrs at which other nodes can reach this one.
func (n *Node) Addrs() []string { return n.transport.Addrs() }

// Connect joins the mesh through peers, given as full multiaddrs. It fails if
// none of them can be reached.
func (n *Node) Connect(ctx context.Context, peers []string) error {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return err
	}
	defer done()
	if _, err := n.transport.Join(ctx, peers); err != nil {
		return err
	}
	n.rememberPeers()
	return nil
}

// rememberPeers saves what lets the node be found, and find others, next time.
func (n *Node) rememberPeers() {
	addrs, changed := n.transport.Remember()
	if !changed {
		return
	}
	if err := n.home.SavePeers(home.Peers{Port: n.transport.Port(), Addrs: addrs}); err != nil {
		n.log.Warn(err.Error())
	}
}

// begin starts a piece of work that Close will cancel and wait for.
func (n *Node) begin(ctx context.Context) (_ context.Context, done func(), _ error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.ctx.Err() != nil {
		return nil, nil, errStopping
	}
	n.work.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	unhook := context.AfterFunc(n.ctx, cancel)
	return ctx, func() { unhook(); cancel(); n.work.Done() }, nil
}

// background runs work until it returns, ctx ends or the node closes.
func (n *Node) background(ctx context.Context, work func(context.Context)) {
	if ctx, done, err := n.begin(ctx); err == nil {
		go func() {
			defer done()
			work(ctx)
		}()
	}
}

// Unplug cuts the node off from all peers for good, with no word to them and no handover,
// so that they find it as they would one that has crashed. It must still be closed.
func (n *Node) Unplug() error { return n.transport.Host.Network().Close() }

// Close stops the node and all that runs on it. It can be called twice, and at once.
func (n *Node) Close() error {
	n.closing.Lock()
	defer n.closing.Unlock()
	if n.ctx.Err() != nil {
		return n.closeErr
	}
	// Another command may be sending through a transient node, and a message,
	// unlike its other requests, cannot be tried again on the next.
	if n.cfg.Transient {
		n.sending.Lock()
	}
	n.mu.Lock()
	n.stop()
	n.mu.Unlock()
	if n.cfg.Transient {
		n.sending.Unlock()
	}
	n.work.Wait()
	if n.control != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		n.control.Close(ctx)
		cancel()
	}
	n.closeErr = n.stopGroups()
	for _, undo := range slices.Backward(n.undo) {
		n.closeErr = errors.Join(n.closeErr, undo())
	}
	return n.closeErr
}
