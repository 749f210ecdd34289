package mail

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/node/internal/hosting"
)

// latency is the time that bytes take on a simulated wire.
const latency = 3 * time.Millisecond

// site is a node in virtual time. Once it is killed its streams are silent, and not broken.
type site struct {
	*Office
	key     crypto.PrivKey
	id      peer.ID
	process atomic.Pointer[process]
	seeks   atomic.Int64
	probes  atomic.Int64
}

// process is one life of a site.
type process struct {
	town *town
	site *site
	dead atomic.Bool
	// moved says that it has another port than the last, whose streams it never hears of.
	moved bool

	mu      sync.Mutex
	handler network.StreamHandler
	// unanswered have written to it since it died, and will be reset when they write again.
	unanswered map[*wire]bool
}

func newSite() *site {
	key, _, _ := crypto.GenerateEd25519Key(rand.Reader)
	return &site{key: key, id: must(peer.IDFromPrivateKey(key))}
}

// boot gives the site an office that knows what the town has been told.
func (w *town) boot(s *site, moved bool) {
	p := &process{town: w, site: s, moved: moved, unanswered: map[*wire]bool{}}
	if last := s.process.Swap(p); last != nil && !moved {
		last.mu.Lock()
		for waiting := range last.unanswered {
			_ = waiting.Reset()
		}
		last.mu.Unlock()
	}
	s.Office = NewOffice(Config{
		Host: fakeHost{process: p}, Hosts: &hosting.Table{}, Log: slog.New(slog.NewTextHandler(complaints{w.t}, nil)),
		Seek:     func(string, string) { s.seeks.Add(1) },
		DropDead: func(context.Context, peer.ID) { s.probes.Add(1) },
		Connect: func(ctx context.Context, id peer.ID) error {
			if w.site(id).process.Load().dead.Load() || p.dead.Load() {
				<-ctx.Done()
			}
			return ctx.Err()
		},
	})
	w.t.Cleanup(s.Close)
	s.cfg.Hosts.Learn(w.charter)
	for _, claim := range w.claims {
		s.cfg.Hosts.Believe(claim)
	}
}

func (w *town) site(id peer.ID) *site {
	return w.sites[slices.IndexFunc(w.sites, func(s *site) bool { return s.id == id })]
}

// complaints fails a test in which one office resets the stream of another.
type complaints struct{ t testing.TB }

func (c complaints) Write(line []byte) (int, error) {
	c.t.Errorf("%s", line)
	return len(line), nil
}

// fakeHost is the part of a libp2p host that an Office uses.
type fakeHost struct {
	host.Host
	process *process
}

func (h fakeHost) ID() peer.ID                     { return h.process.site.id }
func (h fakeHost) RemoveStreamHandler(protocol.ID) { h.SetStreamHandler(Protocol, nil) }

func (h fakeHost) SetStreamHandler(_ protocol.ID, handler network.StreamHandler) {
	h.process.mu.Lock()
	defer h.process.mu.Unlock()
	h.process.handler = handler
}

func (h fakeHost) NewStream(_ context.Context, id peer.ID, _ ...protocol.ID) (network.Stream, error) {
	there := h.process.town.site(id).process.Load()
	there.mu.Lock()
	handler := there.handler
	there.mu.Unlock()
	if handler == nil {
		return nil, io.ErrClosedPipe
	}
	near, far := newWire(h.process), newWire(there)
	near.other, far.other = far, near
	handler(far)
	return near, nil
}

// wire is one end of a stream.
type wire struct {
	network.Stream
	owner   *process
	other   *wire
	packets chan packet
	unread  []byte
	reset   chan struct{}
	once    sync.Once
}

// packet with no data ends the stream.
type packet struct {
	data    []byte
	arrives time.Time
}

func newWire(owner *process) *wire {
	return &wire{owner: owner, packets: make(chan packet, 1<<12), reset: make(chan struct{})}
}

func (w *wire) Read(into []byte) (int, error) {
	if len(w.unread) == 0 {
		select {
		case <-w.reset:
			return 0, network.ErrReset
		case p := <-w.packets:
			if time.Sleep(time.Until(p.arrives)); p.data == nil {
				return 0, io.EOF
			}
			w.unread = p.data
		}
	}
	n := copy(into, w.unread)
	w.unread = w.unread[n:]
	return n, nil
}

func (w *wire) Write(data []byte) (int, error) {
	there := w.other.owner
	switch now := there.site.process.Load(); {
	case w.owner.dead.Load():
	case now != there && !now.moved:
		return 0, network.ErrReset
	case !there.dead.Load():
		w.other.packets <- packet{bytes.Clone(data), time.Now().Add(latency)}
	default:
		there.mu.Lock()
		defer there.mu.Unlock()
		there.unanswered[w] = true
	}
	return len(data), nil
}

func (w *wire) CloseWrite() error {
	_, err := w.Write(nil)
	return err
}

func (w *wire) Reset() error {
	w.once.Do(func() { close(w.reset); _ = w.CloseWrite() })
	return nil
}

func (w *wire) SetReadDeadline(time.Time) error  { return nil }
func (w *wire) SetWriteDeadline(time.Time) error { return nil }
func (w *wire) Conn() network.Conn               { return wireConn{remote: w.other.owner.site.id} }

type wireConn struct {
	network.Conn
	remote peer.ID
}

func (c wireConn) RemotePeer() peer.ID { return c.remote }
