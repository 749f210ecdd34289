package testnet_test

import (
	"log/slog"
	"math"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/marcopolo/simnet"

	"paranode/node"
)

// fifoNetwork stands for home routers that queue packets in one deep line. The links of a
// Mesh have FQ-CoDel, which keeps queues short whatever a node does.
type fifoNetwork struct {
	sim       simnet.Simnet
	roundTrip time.Duration
	nodes     []*node.Node

	mu    sync.Mutex
	lines map[string]*fifoLine
}

// fifoDepth is how long a packet may queue before the router drops it.
const fifoDepth = time.Second

// fifo is one direction of a line.
type fifo struct {
	bytesPerSecond int
	freeAt         time.Time
}

// pass gives the wait until a packet has gone, or false if it is dropped.
func (q *fifo) pass(size int) (time.Duration, bool) {
	wait := max(time.Until(q.freeAt), 0)
	if wait > fifoDepth {
		return 0, false
	}
	wait += time.Duration(size+28) * time.Second / time.Duration(q.bytesPerSecond)
	q.freeAt = time.Now().Add(wait)
	return wait, true
}

type fifoLine struct {
	*simnet.SimConn
	network  *fifoNetwork
	up, down fifo
}

func newFIFONetwork(t *testing.T, roundTrip time.Duration) *fifoNetwork {
	n := &fifoNetwork{roundTrip: roundTrip, lines: map[string]*fifoLine{}}
	n.sim.LatencyFunc, n.sim.Logger = simnet.StaticLatency(0), slog.New(slog.DiscardHandler)
	n.sim.Start()
	t.Cleanup(func() {
		time.Sleep(2*fifoDepth + roundTrip) // for the packets on their way
		n.sim.Close()
	})
	return n
}

func (n *fifoNetwork) add(t *testing.T, bytesPerSecond int, cfg node.Config) *node.Node {
	addr := &net.UDPAddr{IP: net.IPv4(198, 18, byte(len(n.nodes)), 1), Port: 4001}
	open := simnet.LinkSettings{BitsPerSecond: math.MaxInt}
	line := &fifoLine{
		SimConn: n.sim.NewEndpoint(addr, simnet.NodeBiDiLinkSettings{Uplink: open, Downlink: open}),
		network: n, up: fifo{bytesPerSecond: bytesPerSecond}, down: fifo{bytesPerSecond: bytesPerSecond},
	}
	n.mu.Lock()
	n.lines[addr.String()] = line
	n.mu.Unlock()
	if cfg.Network = line; len(n.nodes) > 0 {
		cfg.Bootstrap = n.nodes[0].Addrs()
	}
	added, err := node.New(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = added.Close() })
	n.nodes = append(n.nodes, added)
	return added
}

func (l *fifoLine) ListenPacket() (net.PacketConn, error) { return l, nil }

func (l *fifoLine) WriteTo(packet []byte, to net.Addr) (int, error) {
	n := l.network
	n.mu.Lock()
	defer n.mu.Unlock()
	other, held := n.lines[to.String()], append([]byte(nil), packet...)
	if wait, ok := l.up.pass(len(held)); ok && other != nil {
		time.AfterFunc(wait+n.roundTrip/2, func() {
			n.mu.Lock()
			defer n.mu.Unlock()
			if wait, ok := other.down.pass(len(held)); ok {
				time.AfterFunc(wait, func() { _, _ = l.SimConn.WriteTo(held, other.LocalAddr()) })
			}
		})
	}
	return len(packet), nil
}
