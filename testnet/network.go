package testnet

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/marcopolo/simnet"
)

const (
	// headerBytes are those of IPv4 and UDP.
	headerBytes = 28
	// Addresses are from 198.18.0.0/15, which is reserved for benchmarks. libp2p has
	// limits for each /24, so nodes share one only when all are taken.
	subnets, hostsPerSubnet = 512, 254
	port                    = 4001
	// minBandwidth lets a handshake finish before it times out.
	minBandwidth = 4_000
	// After a pause a line sends 2 ms of packets at once, and at least minBurst bytes.
	// Real timers are up to a millisecond late, and what a line cannot make up for is
	// lost: with simnet's default of one packet, none would pass about 20 Mbit/s.
	burstsPerSecond, minBurst = 500, 1500
)

// Link describes a simulated network. The zero value is instant and perfect.
type Link struct {
	// RoundTrip is the delay there and back between any two nodes.
	RoundTrip time.Duration
	// Loss is the share of packets that are dropped on each way, from 0 to 1.
	Loss float64
	// Seed chooses which of each node's packets those are.
	Seed uint64
	// Bandwidth is the bytes of UDP payload a second that each node can send, and
	// receive. Zero is no limit.
	Bandwidth int
}

func (l Link) check() error {
	switch {
	case l.RoundTrip < 0:
		return fmt.Errorf("a round trip of %v is negative", l.RoundTrip)
	case !(l.Loss >= 0 && l.Loss <= 1):
		return fmt.Errorf("a loss of %v is not a share: give one from 0 to 1", l.Loss)
	case l.Bandwidth != 0 && l.Bandwidth < minBandwidth:
		return fmt.Errorf("a bandwidth of %d is too low: give at least %d bytes a second, or 0 for no limit", l.Bandwidth, minBandwidth)
	}
	return nil
}

// Traffic is what a node has put on a simulated network and got from it, with IP
// and UDP headers. A packet that was lost counts as sent.
type Traffic struct {
	BytesIn, BytesOut     int64
	PacketsIn, PacketsOut int64
}

// Since is the traffic after an earlier reading.
func (t Traffic) Since(earlier Traffic) Traffic {
	return Traffic{
		BytesIn: t.BytesIn - earlier.BytesIn, BytesOut: t.BytesOut - earlier.BytesOut,
		PacketsIn: t.PacketsIn - earlier.PacketsIn, PacketsOut: t.PacketsOut - earlier.PacketsOut,
	}
}

// network routes packets within the process.
type network struct {
	link atomic.Pointer[Link]
	// apart has the addresses on one side of a partition.
	apart atomic.Pointer[map[netip.Addr]bool]

	mu      sync.Mutex
	sim     simnet.Simnet
	sockets map[*socket]bool
	joined  int
	closed  bool
}

func newNetwork(link Link) *network {
	n := &network{sockets: map[*socket]bool{}}
	n.link.Store(&link)
	n.sim.LatencyFunc = func(*simnet.Packet) time.Duration { return n.link.Load().RoundTrip / 2 }
	n.sim.Logger = slog.New(slog.DiscardHandler)
	n.sim.Start()
	return n
}

func (n *network) close() {
	n.mu.Lock()
	n.closed = true
	n.mu.Unlock()
	n.sim.Close()
}

func (n *network) attach(s *socket) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed || n.joined == subnets*hostsPerSubnet {
		return errors.New("the simulated network is closed or has no address left")
	}
	if subnet, host := n.joined%subnets, 1+n.joined/subnets; s.addr == nil {
		s.addr = &net.UDPAddr{IP: net.IPv4(198, byte(18+subnet>>8), byte(subnet), byte(host)), Port: port}
	}
	s.luck = rand.New(rand.NewPCG(n.link.Load().Seed, uint64(n.joined)))
	n.joined++
	n.sockets[s] = true
	n.wire(s)
	return nil
}

// wire gives a socket a line of the present bandwidth. It needs mu held.
func (n *network) wire(s *socket) {
	way := simnet.LinkSettings{BitsPerSecond: math.MaxInt}
	if bandwidth := n.link.Load().Bandwidth; bandwidth > 0 {
		way.BitsPerSecond = 8 * min(bandwidth, math.MaxInt/8)
		way.MTU = max(bandwidth/burstsPerSecond, minBurst) // which to simnet is the burst, and limits no packet
	}
	s.plug(n.sim.NewEndpoint(s.addr, simnet.NodeBiDiLinkSettings{Uplink: way, Downlink: way}))
}

func (n *network) detach(s *socket) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.sockets, s)
}

func (n *network) setLink(link Link) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if old := n.link.Swap(&link); old.Bandwidth != link.Bandwidth && !n.closed {
		for s := range n.sockets {
			n.wire(s)
		}
	}
}
