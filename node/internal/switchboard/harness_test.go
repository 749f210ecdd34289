package switchboard

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/marcopolo/simnet"
	"go.uber.org/goleak"

	"paranode/node/internal/hosting"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/transport"
	"paranode/npl"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience ends a test that would hang.
const patience = time.Minute

const oneWay = 10 * time.Millisecond

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey() crypto.PrivKey {
	key, _, _ := crypto.GenerateEd25519Key(nil)
	return key
}

// mesh is some nodes and a world whose groups "server" and "zoo" are the first node's.
type mesh struct {
	t       *testing.T
	sim     *simnet.Simnet
	charter hosting.Charter
	nodes   []*testNode
}

type testNode struct {
	*Board
	mesh *mesh
	key  crypto.PrivKey
	host host.Host
}

// simulate runs a test in virtual time, with packets that take oneWay.
func simulate(t *testing.T, test func(t *testing.T, m *mesh)) {
	synctest.Test(t, func(t *testing.T) {
		sim := &simnet.Simnet{LatencyFunc: simnet.StaticLatency(oneWay), Logger: slog.New(slog.DiscardHandler)}
		sim.Start()
		t.Cleanup(sim.Close)
		test(t, &mesh{t: t, sim: sim})
	})
}

func (m *mesh) ListenPacket() (net.PacketConn, error) {
	i, way := len(m.nodes), simnet.LinkSettings{BitsPerSecond: math.MaxInt}
	addr := &net.UDPAddr{IP: net.IPv4(198, 18, byte(i), byte(1+i>>8)), Port: 4001}
	return m.sim.NewEndpoint(addr, simnet.NodeBiDiLinkSettings{Uplink: way, Downlink: way}), nil
}

// add starts a node, on loopback if the mesh is not simulated.
func (m *mesh) add() *testNode { return m.addAs(newKey()) }

func (m *mesh) addAs(key crypto.PrivKey) *testNode {
	cfg := transport.Config{Key: key, Local: true, Client: true}
	if m.sim != nil {
		cfg.Network = m
	}
	tr := must(transport.New(cfg))
	m.t.Cleanup(func() { _ = tr.Close() })
	n := &testNode{mesh: m, key: cfg.Key, host: tr.Host}
	if len(m.nodes) == 0 {
		m.charter = must(hosting.Issue(newKey(), 1, n.host.ID(), []npl.HostedGroup{{Name: "server"}, {Name: "zoo"}}))
	}
	m.nodes = append(m.nodes, n)
	n.Board = New(Config{
		Host: n.host, Hosts: &hosting.Table{}, Upload: 1200, Log: slog.New(slog.DiscardHandler),
		Connect: func(ctx context.Context, id peer.ID) error {
			for _, other := range m.nodes {
				if other.host.ID() == id {
					n.host.Peerstore().AddAddrs(id, other.host.Addrs(), time.Hour)
				}
			}
			return tr.Connect(ctx, id)
		},
	})
	n.cfg.Hosts.Learn(m.charter)
	m.t.Cleanup(n.Close)
	return n
}

func (n *testNode) claim(group string) []byte {
	return must(hosting.SignClaim(n.key, n.mesh.charter, group, 1))
}

func (n *testNode) serve(group string) *member { return n.open(group, n.claim(group)) }
func (n *testNode) play() *member              { return n.open("", nil) }

func (n *testNode) open(group string, claim []byte) *member {
	m := &member{t: n.mesh.t, woken: make(chan struct{}, 1)}
	m.Port = must(n.Open(n.mesh.charter.Namespace, group, claim, func() {
		select {
		case m.woken <- struct{}{}:
		default:
		}
	}))
	return m
}

// member is a port and the signals that a test has yet to look at.
type member struct {
	*Port
	t     *testing.T
	woken chan struct{}
	taken []presence.Signal
}

func (m *member) next() presence.Signal {
	m.t.Helper()
	for len(m.taken) == 0 {
		select {
		case <-m.woken:
			m.taken = m.Take()
		case <-time.After(patience):
			m.t.Fatalf("nothing happened to %s", m.self)
		}
	}
	s := m.taken[0]
	m.taken = m.taken[1:]
	return s
}

func (m *member) expect(kind presence.SignalKind, from seat.ID, frame string) presence.Signal {
	m.t.Helper()
	s := m.next()
	for s.Kind == presence.Moved && kind != presence.Moved { // a hint, which may or may not come
		s = m.next()
	}
	if s.Kind != kind || s.Peer != from || string(s.Frame) != frame {
		m.t.Fatalf("%s got signal %d from %s with %.40q, want %d from %s with %.40q", m.self, s.Kind, s.Peer, s.Frame, kind, from, frame)
	}
	return s
}

func (m *member) say(to *member, frames ...string) {
	for _, frame := range frames {
		m.Send(to.self, []byte(frame))
	}
	m.Flush()
}

func (m *member) call(to *member) {
	m.t.Helper()
	m.Dial(to.self)
	m.expect(presence.Up, to.self, "")
	to.expect(presence.Up, m.self, "")
}

// quiet checks that nothing more happens, in a simulated mesh.
func (m *member) quiet() {
	m.t.Helper()
	time.Sleep(2 * dialTime)
	if left := slices.Concat(m.taken, m.Take()); len(left) > 0 {
		m.t.Fatalf("%s got %d more signals, the first %d from %s", m.self, len(left), left[0].Kind, left[0].Peer)
	}
}

// raw opens a stream on which a test speaks for the node.
func (n *testNode) raw(to *testNode) line {
	ctx := n.mesh.t.Context()
	if err := n.cfg.Connect(ctx, to.host.ID()); err != nil {
		n.mesh.t.Fatal(err)
	}
	return newLine(must(n.host.NewStream(ctx, to.host.ID(), Protocol)))
}

func (n *testNode) greet(to *testNode, hello greeting) (line, greeting) {
	l := n.raw(to)
	hello.World = cmp.Or(hello.World, n.mesh.charter.Namespace)
	must(l.Write(hello.frame()))
	return l, must(readGreeting(l.in))
}

func (n *testNode) player() seat.ID { return seat.Player(n.host.ID().String()) }
