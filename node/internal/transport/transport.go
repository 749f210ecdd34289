// Package transport sets up a node's libp2p host and DHT, and gets it into the
// mesh and to other peers. It knows nothing of what is sent.
package transport

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
	quic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/multiformats/go-multiaddr"

	"paranode/dht"
	"paranode/node/internal/lan"
	"paranode/node/internal/movable"
)

const (
	// joinTimeout and the time to look a name up must stay under the 15 s in
	// which a command reports an unreachable peer.
	joinTimeout = 4 * time.Second
	// staleTimeout is the wait for addresses that may be out of date.
	staleTimeout = 2 * time.Second
	// maxRemembered peers make it likely that one is still there.
	maxRemembered = 16
	// maxAddrs of a peer are remembered, or put in a link.
	maxAddrs = 4
)

// Config describes a Transport.
type Config struct {
	Key crypto.PrivKey
	// Local listens on and dials loopback only.
	Local bool
	// Network, unless nil, is used in place of the machine's, and Local is ignored.
	Network Network
	// Port, unless zero, must be free. Otherwise LastPort is listened on if it is.
	Port, LastPort int
	// Client keeps the node out of others' routing tables.
	Client bool
	// NoLAN neither looks for nodes on the LAN nor answers them.
	NoLAN bool
	// Announce are addresses that lead here, as ParseAnnounced reads them.
	Announce []string
	// NoPortMapping leaves the router alone.
	NoPortMapping bool
	Relay         RelayLimits
	// MeshKey, unless nil, admits only the nodes that have it.
	MeshKey []byte
	// IPFS also joins that network, through IPFSBootstrap if any are given.
	IPFS          bool
	IPFSBootstrap []string
	// Remembered are multiaddrs to try in the background.
	Remembered []string
}

// Transport is a node's place in the mesh.
type Transport struct {
	Host    host.Host
	DHT     *dht.DHT
	local   bool
	traffic *traffic
	book    *addressBook
	// IPFS is nil unless it was asked for.
	IPFS *dht.IPFS
	// closed says that the node has a mesh key.
	closed bool
	// packets is nil on the machine's network.
	packets *packets
	// scout is nil on any other, and on loopback.
	scout *scout
	// stopIdling ends the closing of idle connections.
	stopIdling func()

	stop context.CancelFunc
	// LAN is nil if the node does not look for neighbours.
	LAN          *lan.LAN
	stopWatching func()
	back         chan struct{}
	// rejoined is closed when the remembered peers have been tried.
	rejoined chan struct{}

	mu sync.Mutex
	// entrances are peers through which the mesh has been reached, latest first.
	entrances []peer.AddrInfo
	// remembered is what Remember last gave, once it has been asked.
	remembered []string
	asked      bool
}

// New starts to listen.
func New(cfg Config) (*Transport, error) {
	t := &Transport{closed: cfg.MeshKey != nil, local: cfg.Local && cfg.Network == nil, traffic: newTraffic(), rejoined: make(chan struct{})}
	err := t.listen(cfg)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen for peers: %w", err), t.packets.close())
	}
	remembered, _ := t.parsePeers(cfg.Remembered) // those of another network mode are left out
	remembered = remembered[:min(len(remembered), maxRemembered)]
	t.entrances, t.remembered = remembered, cfg.Remembered
	mode := dht.Auto
	if cfg.Client {
		mode = dht.Client
	} else if cfg.Local || cfg.Network != nil {
		mode = dht.Server
	}
	if t.DHT, err = dht.New(t.Host, dht.Config{Mode: mode, Bootstrap: t.knownEntrances}); err != nil {
		return nil, errors.Join(err, t.closeHost())
	}
	if err := t.openIPFS(cfg); err != nil {
		return nil, errors.Join(err, t.DHT.Close(), t.closeHost())
	}
	t.stopIdling = t.startIdling()
	t.book.spare(t.uses)
	ctx, stop := context.WithTimeout(context.Background(), staleTimeout)
	t.stop = stop
	t.stopWatching = t.startWatching(cfg)
	go func() {
		defer close(t.rejoined)
		_ = t.DHT.Join(ctx, remembered) // they may all have gone
	}()
	return t, nil
}

func (t *Transport) listen(cfg Config) (err error) {
	if cfg.Network != nil {
		if t.packets, err = openPackets(cfg.Network, cfg.Key); err != nil {
			return err
		}
	} else if cfg.Port, err = choosePort(cfg); err != nil {
		return err
	}
	if cfg.Network == nil && !cfg.Local {
		if t.scout, err = newScout(cfg); err != nil {
			return err
		}
	}
	limits := scalingLimits(machineCapacity())
	resources, err := newResources(limits.AutoScale())
	if err != nil {
		return err
	}
	if t.book, err = newAddressBook(cfg.Key); err != nil {
		return errors.Join(err, resources.Close())
	}
	if t.Host, err = libp2p.New(append(t.hostOptions(cfg), libp2p.ResourceManager(resources), libp2p.Peerstore(t.book), closedBy(cfg))...); err != nil {
		return errors.Join(err, resources.Close(), t.book.Close())
	}
	usher := newUsher(t.Host.Mux())
	t.Host.Network().SetStreamHandler(usher.admit)
	if t.scout != nil {
		if err := t.scout.start(t.Host, cfg); err != nil {
			return errors.Join(err, t.Host.Close())
		}
		t.Host = movable.Wrap(usheredHost{t.Host, usher})
	}
	return nil
}

func (t *Transport) hostOptions(cfg Config) []libp2p.Option {
	options := []libp2p.Option{
		libp2p.Identity(cfg.Key), libp2p.DisableMetrics(), libp2p.UserAgent(userAgent), libp2p.BandwidthReporter(t.traffic),
		// The scout does this. libp2p's way wants four observers, and can hang the host's Close.
		libp2p.DisableIdentifyAddressDiscovery(),
	}
	if t.packets != nil {
		return append(options, t.packets.options()...)
	}
	if cfg.Local {
		// TCP alone, because a dead UDP port takes seconds to notice.
		return append(options,
			libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()),
			libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/"+strconv.Itoa(cfg.Port)),
			libp2p.ConnectionGater(loopbackOnly{}),
			libp2p.MultiaddrResolver(loopbackOnly{}),
			libp2p.DisableRelay())
	}
	port := strconv.Itoa(cfg.Port)
	options = append(options, t.scout.options()...)
	return append(options,
		libp2p.Transport(tcp.NewTCPTransport),
		libp2p.Transport(quic.NewTransport),
		libp2p.ListenAddrStrings(
			"/ip4/0.0.0.0/tcp/"+port, "/ip4/0.0.0.0/udp/"+port+"/quic-v1",
			"/ip6/::/tcp/"+port, "/ip6/::/udp/"+port+"/quic-v1"))
}

// Port is the TCP port that the node listens on.
func (t *Transport) Port() int {
	for _, addr := range t.Host.Network().ListenAddresses() {
		if text, err := addr.ValueForProtocol(multiaddr.P_TCP); err == nil {
			port, _ := strconv.Atoi(text)
			return port
		}
	}
	return 0
}

// Close leaves the mesh.
func (t *Transport) Close() error {
	t.stop()
	t.stopWatching()
	t.stopIdling()
	<-t.rejoined
	return errors.Join(t.closeIPFS(), t.DHT.Close(), t.closeHost())
}

func (t *Transport) closeHost() error {
	if t.scout != nil {
		return errors.Join(t.Host.Network().Close(), t.scout.close(), t.Host.Close())
	}
	return errors.Join(t.Host.Close(), t.packets.close())
}
