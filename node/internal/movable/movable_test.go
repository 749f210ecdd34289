package movable

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/client"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/relay"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/multiformats/go-multiaddr"
	"github.com/multiformats/go-multistream"
)

const echo = "/echo"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func onLoopback(t testing.TB) host.Host {
	h := must(libp2p.New(libp2p.Transport(tcp.NewTCPTransport), libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"),
		libp2p.DisableMetrics(), libp2p.ResourceManager(&network.NullResourceManager{})))
	t.Cleanup(func() { _ = h.Close() })
	return h
}

// pair is two hosts that have met through a relay.
type pair struct {
	t    testing.TB
	a, b *Host
}

func newPair(t testing.TB) pair {
	middle, p := onLoopback(t), pair{t, Wrap(onLoopback(t)), Wrap(onLoopback(t))}
	service := must(relay.New(middle, relay.WithInfiniteLimits()))
	t.Cleanup(func() { _, _, _ = p.a.Close(), p.b.Close(), service.Close() })
	must(client.Reserve(t.Context(), p.b, *host.InfoFromHost(middle)))
	circuit := multiaddr.StringCast(fmt.Sprintf("%s/p2p/%s/p2p-circuit", middle.Addrs()[0], middle.ID()))
	if err := p.a.Connect(t.Context(), peer.AddrInfo{ID: p.b.ID(), Addrs: []multiaddr.Multiaddr{circuit}}); err != nil {
		t.Fatal(err)
	}
	p.b.SetStreamHandler(echo, func(s network.Stream) {
		if _, err := io.Copy(s, s); err != nil {
			_ = s.Reset()
		}
		_ = s.Close()
	})
	return p
}

func (p pair) punch() {
	if err := p.a.Connect(network.WithForceDirectDial(p.t.Context(), "test"), *host.InfoFromHost(p.b)); err != nil {
		p.t.Error(err)
	}
}

func (p pair) await(what string, holds func() bool) {
	p.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			p.t.Fatal("waited in vain for", what)
		}
	}
}

func (p pair) freed() bool {
	return !slices.ContainsFunc(p.a.Network().ConnsToPeer(p.b.ID()), isRelayed)
}

func (p pair) open(name protocol.ID) network.Stream {
	return must(p.a.NewStream(p.t.Context(), p.b.ID(), "/absent", name))
}

func TestStreamsMoveWithNoByteLostWheneverTheyEnd(t *testing.T) {
	p := newPair(t)
	var streams []network.Stream
	for range 40 {
		streams = append(streams, p.open(echo))
	}
	var talking sync.WaitGroup
	for i, s := range streams {
		if s.Protocol() != echo || !isRelayed(s.Conn()) {
			t.Fatalf("the stream speaks %s on %s", s.Protocol(), s.Conn())
		}
		var sent bytes.Buffer
		written := make(chan struct{})
		talking.Go(func() {
			defer close(written)
			source := rand.NewChaCha8([32]byte{byte(i)})
			// Half end at about the time of the move, and half only after it.
			for n := 0; n < 5*i || i%2 == 0 && isRelayed(s.Conn()); n++ {
				if _, err := io.CopyN(io.MultiWriter(&sent, s), source, 700); err != nil {
					t.Error(err)
					break
				}
			}
			_ = s.CloseWrite()
		})
		talking.Go(func() {
			defer s.Close()
			got, err := io.ReadAll(s)
			if <-written; err != nil || !bytes.Equal(got, sent.Bytes()) {
				t.Errorf("stream %d: %d bytes of %d came back: %v", i, len(got), sent.Len(), err)
			}
		})
	}
	p.punch()
	talking.Wait()
}

func TestTheCircuitIsFreedUnderStreamsThatGoOn(t *testing.T) {
	p := newPair(t)
	heard := make(chan []byte)
	p.b.SetStreamHandler("/sink", func(s network.Stream) { all, _ := io.ReadAll(s); heard <- all })
	both, oneWay := p.open(echo), p.open("/sink")
	must(oneWay.Write([]byte("before ")))
	echoed := make(chan []byte)
	go func() { all, _ := io.ReadAll(both); echoed <- all }()
	p.punch()
	p.await("the circuit to be closed", p.freed)
	for _, s := range []network.Stream{both, oneWay} {
		must(s.Write([]byte("after")))
		_ = s.CloseWrite()
	}
	if one, other := <-heard, <-echoed; string(one) != "before after" || string(other) != "after" {
		t.Errorf("got %q and %q", one, other)
	}
}

func TestAResetAndADeadlineOutlastTheMove(t *testing.T) {
	p := newPair(t)
	ended := make(chan error)
	p.b.SetStreamHandler("/sink", func(s network.Stream) { _, err := io.ReadAll(s); ended <- err })
	s := p.open("/sink")
	_ = s.SetWriteDeadline(time.Now())
	p.punch()
	p.await("the move", func() bool { return !isRelayed(s.Conn()) })
	if _, err := s.Write([]byte("late")); err == nil {
		t.Error("a write passed its deadline")
	}
	if _ = s.Reset(); !errors.Is(<-ended, network.ErrReset) {
		t.Error("a reset passed for the end of the stream")
	}
}

func TestAnUnknownProtocolIsRefused(t *testing.T) {
	p := newPair(t)
	if _, err := p.a.NewStream(t.Context(), p.b.ID(), "/absent"); !errors.Is(err, multistream.ErrNotSupported[protocol.ID]{}) {
		t.Errorf("got %v", err)
	}
}

func FuzzHeader(f *testing.F) {
	for _, seed := range []string{"", "\x0012345678", "\x0112345678", "\x0212345678", "\x0012345678\x13/multistream/1.0.0\n\x06/echo\nhello"} {
		f.Add([]byte(seed))
	}
	p := newPair(f)
	f.Fuzz(func(t *testing.T, sent []byte) {
		s := must(p.a.Host.NewStream(t.Context(), p.b.ID(), Protocol))
		defer s.Close()
		go func() { _, _ = s.Write(sent); _ = s.CloseWrite() }()
		_, _ = io.ReadAll(s)
		pair{t, p.a, p.b}.await("the stream to be forgotten", func() bool {
			p.b.mu.Lock()
			defer p.b.mu.Unlock()
			return len(p.b.streams) == 0
		})
	})
}
