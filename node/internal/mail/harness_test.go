package mail

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"go.uber.org/goleak"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience ends a test that would hang.
const patience = 30 * time.Second

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// mesh is some peers on loopback, and a world with one hosted group, "server".
type mesh struct {
	t       *testing.T
	key     crypto.PrivKey
	charter hosting.Charter
	seq     uint64
	peers   []*testPeer
	timing  timing
}

type testPeer struct {
	*Office
	mesh *mesh
	host host.Host
}

func newMesh(t *testing.T) *mesh {
	key, _, _ := crypto.GenerateEd25519Key(nil)
	m := &mesh{t: t, key: key, timing: usualTiming}
	m.timing.sweep = 10 * time.Millisecond
	return m
}

// bare adds a peer with no office, which a test speaks for.
func (m *mesh) bare() *testPeer {
	h := must(libp2p.New(libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()),
		libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"), libp2p.DisableRelay(), libp2p.DisableMetrics()))
	m.t.Cleanup(func() { _ = h.Close() })
	p := &testPeer{mesh: m, host: h}
	for _, other := range m.peers {
		other.host.Peerstore().AddAddrs(h.ID(), h.Addrs(), time.Hour)
		h.Peerstore().AddAddrs(other.host.ID(), other.host.Addrs(), time.Hour)
	}
	m.peers = append(m.peers, p)
	return p
}

func (m *mesh) add() *testPeer { return m.bare().start() }

// start gives the peer an office that remembers nothing.
func (p *testPeer) start() *testPeer {
	p.Office = newOffice(Config{
		Host: p.host, Hosts: &hosting.Table{}, Log: slog.New(slog.DiscardHandler),
		Connect: func(ctx context.Context, id peer.ID) error {
			return p.host.Connect(network.WithForceDirectDial(ctx, "test"), peer.AddrInfo{ID: id})
		},
	}, p.mesh.timing)
	p.mesh.t.Cleanup(p.Close)
	if p.mesh.seq > 0 {
		p.cfg.Hosts.Learn(p.mesh.charter)
	}
	return p
}

// appoint tells everyone that p is the host.
func (m *mesh) appoint(p *testPeer) {
	m.seq++
	m.charter = must(hosting.Issue(m.key, m.seq, p.host.ID(), []npl.HostedGroup{{Name: "server"}}))
	for _, p := range m.peers {
		if p.Office != nil {
			p.cfg.Hosts.Learn(m.charter)
		}
	}
}

func (m *mesh) server() npl.Endpoint {
	return npl.Endpoint{Namespace: m.charter.Namespace, Group: "server"}
}

func (p *testPeer) claim(epoch uint64) []byte {
	return must(hosting.SignClaim(p.host.Peerstore().PrivKey(p.host.ID()), p.mesh.charter, "server", epoch))
}

// hostGroup runs the server group here, whether or not the charter allows it.
func (p *testPeer) hostGroup(epoch uint64) *group {
	g := &group{Box: must(p.Open(p.mesh.charter.Namespace, "server", p.claim(epoch), epoch)), t: p.mesh.t}
	if err := g.Restore(func(func(string, []byte) bool) {}); err != nil {
		p.mesh.t.Fatal(err)
	}
	return g
}

func (p *testPeer) play() *group {
	return &group{Box: must(p.Open(p.mesh.charter.Namespace, npl.PlayerGroup, nil, 0)), t: p.mesh.t}
}

func (p *testPeer) player() npl.Endpoint {
	return npl.Endpoint{Node: p.host.ID().String(), Namespace: p.mesh.charter.Namespace}
}

// group is a box and all that it has been given.
type group struct {
	*Box
	t       *testing.T
	from    npl.Sender
	letters []npl.Letter
	bounces []bounce
	// quota, unless it is zero, is the most letters that it will have taken.
	quota int
}

func (g *group) Receive(from npl.Sender, letters []npl.Letter) int {
	if g.quota > 0 {
		letters = letters[:min(len(letters), g.quota-len(g.letters))]
	}
	g.from, g.letters = from, append(g.letters, letters...)
	return len(letters)
}

func (g *group) Bounce(l npl.Letter, why npl.Failure, cause string) {
	g.bounces = append(g.bounces, bounce{l, why, cause})
}

// until drains the box until something holds.
func (g *group) until(what string, holds func() bool) {
	g.t.Helper()
	timeout := time.After(patience)
	for {
		g.Drain(g)
		if g.Flush(); holds() {
			return
		}
		select {
		case <-g.Woken():
		case <-timeout:
			g.t.Fatalf("no %s: %d letters, %d bounces", what, len(g.letters), len(g.bounces))
		}
	}
}

func (g *group) take(n int) {
	g.t.Helper()
	g.until("letters", func() bool { return len(g.letters) >= n })
}

// arrive waits for mail without taking it.
func (g *group) arrive() {
	g.t.Helper()
	select {
	case <-g.Woken():
	case <-time.After(patience):
		g.t.Fatal("nothing arrived")
	}
}

func (g *group) stop() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	g.Close(ctx, g)
}

func numbered(n int) npl.Letter {
	return npl.Letter{To: fmt.Sprintf("to%d.npl", n/3%2), From: fmt.Sprintf("from%d.npl", n/5%2), Body: fmt.Append(nil, n)}
}

func (g *group) post(to npl.Endpoint, first, last int) {
	g.t.Helper()
	for n := first; n <= last; n++ {
		if !g.Send(to, numbered(n)) {
			g.t.Fatalf("letter %d was refused", n)
		}
	}
	g.Flush()
}

func expectNumbered(t *testing.T, letters []npl.Letter, first, last int) {
	t.Helper()
	if len(letters) != last-first+1 {
		t.Fatalf("got %d letters, want those from %d to %d", len(letters), first, last)
	}
	for i, l := range letters {
		if want := numbered(first + i); fmt.Sprint(l) != fmt.Sprint(want) {
			t.Fatalf("letter %d is %+v, want %+v", i, l, want)
		}
	}
}

// rawLine is a stream on which a test writes frames itself.
type rawLine struct {
	network.Stream
	frames *bufio.Reader
}

func newRawLine(s network.Stream) *rawLine {
	_ = s.SetDeadline(time.Now().Add(patience))
	return &rawLine{s, bufio.NewReader(s)}
}

func (p *testPeer) dialRaw(to *testPeer) *rawLine {
	return newRawLine(must(p.host.NewStream(p.mesh.t.Context(), to.host.ID(), Protocol)))
}

func (l *rawLine) write(kind frameType, f *frame) { _, _ = l.Write(appendFrame(nil, kind, f)) }

func (l *rawLine) read() (frameType, *frame, error) {
	kind, size, err := readHeader(l.frames)
	if err != nil {
		return 0, nil, err
	}
	payload := make([]byte, size)
	if _, err := io.ReadFull(l.frames, payload); err != nil {
		return 0, nil, err
	}
	f, _, err := parseFrame(kind, payload)
	return kind, f, err
}

// ending reads to the end of the stream, and says how it ended.
func (l *rawLine) ending() error {
	for {
		if _, _, err := l.read(); err != nil {
			return err
		}
	}
}
