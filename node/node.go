package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/prometheus/client_golang/prometheus"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/control"
	"paranode/node/internal/doctor"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/keeper"
	"paranode/node/internal/mail"
	"paranode/node/internal/meter"
	"paranode/node/internal/pause"
	"paranode/node/internal/switchboard"
	"paranode/node/internal/transport"
	"paranode/npl"
)

// DefaultUpload is 2 Mbit/s, which most homes can spare.
const DefaultUpload = 250_000

// ErrHomeBusy is wrapped by New's error if the home has a running node.
var ErrHomeBusy = home.ErrBusy

var errStopping = fmt.Errorf("the node is stopping: %w", control.ErrUnavailable)

// Network is a network other than the machine's, such as a simulated one.
type Network interface {
	// ListenPacket opens the connection that carries all of a node's traffic, which
	// the node closes. Its LocalAddr is the *net.UDPAddr at which others reach it.
	ListenPacket() (net.PacketConn, error)
}

// Config describes a Node. The zero value is a node with a temporary home that
// listens on every interface.
type Config struct {
	// Home is the folder for the node's keys and data. If it is empty, a
	// temporary one is made, and removed by Close.
	Home string
	// Local listens on and dials loopback only.
	Local bool
	// Network, unless nil, is used in place of the machine's, and Local is ignored.
	// The node then has no control API.
	Network Network
	// Port is listened on for TCP and QUIC, and must be free. Zero is the home's last
	// port if that is free, or else any.
	Port int
	// NoLAN keeps the node from finding, and from being found by, others on the LAN.
	NoLAN bool
	// Announce are addresses that are forwarded to the node: multiaddrs, HOST:PORT, or
	// a HOST whose port is the node's own.
	Announce []string
	// NoPortMapping does not ask the router to forward the port.
	NoPortMapping bool
	// Relay bounds what the node relays for others, if it can be reached.
	Relay RelayLimits
	// Bootstrap are multiaddrs of peers, of which one must be reachable.
	Bootstrap []string
	// MeshKey closes the mesh to nodes without it. The home remembers it, so nil is
	// the home's key if it has one, and another is refused: see SetHomeMeshKey.
	MeshKey MeshKey
	// IPFS also announces and looks up names, releases and peers on the public IPFS
	// network, and uses its relays. A closed mesh refuses it.
	IPFS bool
	// IPFSBootstrap are multiaddrs that replace the standard entrances to that network.
	IPFSBootstrap []string
	// Limits are the budgets of every group that runs here.
	Limits npl.Limits
	// Upload is the bytes a second that the node may spend on movement. Zero is
	// DefaultUpload.
	Upload int64
	// ServeRate and FetchRate are the bytes a second at which the node may send and
	// fetch worlds' files, shared evenly among peers. Zero is no limit.
	ServeRate, FetchRate int64
	// MaxDownload is the bytes that playing one world may make the node fetch while it
	// runs, and the largest release that it gets or pins. Zero is DefaultMaxDownload.
	MaxDownload int64
	// Cache is the bytes of blocks that the node keeps besides what is pinned,
	// published or hosted. Zero is DefaultCache.
	Cache int64
	// Transient is for a node that will leave after one job. It does not
	// publish, host or announce, so nobody comes to depend on it.
	Transient bool
	// Examined has a transient node try to be reachable as a lasting one would, for Doctor.
	Examined bool
	// ControlPort is the control API's on loopback, and must be free. Zero is any.
	ControlPort int
	// ControlTokenFile keeps the API's token from one start to the next, and is made if
	// it is absent. If it is empty each start has a new token.
	ControlTokenFile string
	// Log takes scripts' errors and logs, and what hosted groups print. Its
	// messages may hold any bytes, and docs/operating.md lists its attributes. Nil discards them.
	Log *slog.Logger
}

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
	// downloads has those of each world that has been played.
	downloads sync.Map
	transport *transport.Transport
	catalog   *catalog.Catalog
	hosts     hosting.Table
	keeper    *keeper.Keeper
	office    *mail.Office
	board     *switchboard.Board
	control   *control.Server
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
	n.keeper = n.newKeeper()
	n.office = mail.NewOffice(mail.Config{Host: n.transport.Host, Hosts: &n.hosts, Connect: n.transport.Connect, Seek: n.keeper.Seek, Log: n.log})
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
