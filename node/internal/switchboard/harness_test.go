package switchboard

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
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
	charter hosting.Charter
	nodes   []*testNode
}

type testNode struct {
	*Board
	mesh *mesh
	key  crypto.PrivKey
	host host.Host
}

func (m *mesh) add() *testNode {
	key := newKey()
	tr := must(transport.New(transport.Config{Key: key, Local: true, Client: true}))
	m.t.Cleanup(func() { _ = tr.Close() })
	n := &testNode{mesh: m, key: key, host: tr.Host}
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
