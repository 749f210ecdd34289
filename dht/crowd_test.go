package dht

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	mocknet "github.com/libp2p/go-libp2p/p2p/net/mock"
	"github.com/multiformats/go-multiaddr"
)

const roundTrip = 50 * time.Millisecond

// crowd is DHT nodes on libp2p's mock network, for a synctest bubble. Connections cost
// nothing, as if established, and each request takes one round trip. The delay is added
// here because mocknet's own is skipped when a stream closes.
type crowd struct {
	t     *testing.T
	net   mocknet.Mocknet
	luck  *rand.ChaCha8
	hosts int
	nodes []*member
	// requests and bytes count what all have been asked and have answered.
	requests, bytes atomic.Int64
}

type member struct {
	*DHT
	// vanished nodes take requests and never answer, and make none.
	vanished atomic.Bool
}

func newCrowd(t *testing.T, n int) *crowd {
	c := &crowd{t: t, net: mocknet.New(), luck: rand.NewChaCha8([32]byte{1})}
	t.Cleanup(func() {
		time.Sleep(roundTrip) // handlers that are under way
		_ = c.net.Close()
	})
	for range n {
		c.nodes = append(c.nodes, c.add(Server))
	}
	return c
}

func (c *crowd) pick(n int) int { return rand.New(c.luck).IntN(n) }

func (c *crowd) newKey() crypto.PrivKey {
	key, _, _ := crypto.GenerateEd25519Key(c.luck)
	return key
}

// newHost is at an address of its own, unless it is given one.
func (c *crowd) newHost(ip string) host.Host {
	if c.hosts++; ip == "" {
		ip = fmt.Sprintf("198.18.%d.%d", c.hosts>>8, c.hosts&255)
	}
	others := c.net.Peers()
	h := valueOf(c.net.AddPeer(c.newKey(), multiaddr.StringCast(fmt.Sprintf("/ip4/%s/tcp/%d", ip, c.hosts))))
	for _, other := range others {
		valueOf(c.net.LinkPeers(h.ID(), other))
	}
	return h
}

// add starts a node, which joins through any of the first.
func (c *crowd) add(mode Mode) *member {
	m := &member{}
	m.DHT = start(c.t, distantHost{c.newHost(""), c, m}, Config{Mode: mode})
	if len(c.nodes) > 0 {
		if err := m.Join(c.t.Context(), addresses(c.nodes[c.pick(len(c.nodes))].host)); err != nil {
			c.t.Fatal(err)
		}
	}
	return m
}

func (c *crowd) newRecord(charter int) Record {
	return valueOf(Sign(c.newKey(), releaseA, 1, make([]byte, charter), time.Now()))
}

func (m *member) vanish() {
	m.vanished.Store(true)
	_ = m.kad.Close() // its upkeep ends, while its connections and handler stay
}

type distantHost struct {
	host.Host
	crowd  *crowd
	member *member
}

func (h distantHost) SetStreamHandler(id protocol.ID, handle network.StreamHandler) {
	h.Host.SetStreamHandler(id, func(s network.Stream) {
		h.crowd.requests.Add(1)
		if h.member.vanished.Load() {
			_, _ = io.Copy(io.Discard, s)
			return
		}
		time.Sleep(roundTrip)
		handle(countedStream{s, &h.crowd.bytes})
	})
}

type countedStream struct {
	network.Stream
	bytes *atomic.Int64
}

func (s countedStream) Read(p []byte) (int, error) {
	n, err := s.Stream.Read(p)
	s.bytes.Add(int64(n))
	return n, err
}

func (s countedStream) Write(p []byte) (int, error) {
	s.bytes.Add(int64(len(p)))
	return s.Stream.Write(p)
}

// timing says when a search had its first record, settled and ended.
type timing struct {
	seq                   uint64
	first, settled, ended time.Duration
}

// resolve allows as long as a command does.
func (m *member) resolve(ctx context.Context, name Name) (took timing) {
	ctx, cancel := context.WithTimeout(ctx, 6*time.Second)
	defer cancel()
	began := time.Now()
	for f := range m.Search(ctx, name) {
		if took.seq == 0 {
			took.first = time.Since(began)
		}
		if took.seq = f.Seq; f.Settled && took.settled == 0 {
			took.settled = time.Since(began)
		}
	}
	took.ended = time.Since(began)
	return took
}

func (c *crowd) ids() (ids []peer.ID) {
	for _, m := range c.nodes {
		ids = append(ids, m.host.ID())
	}
	return ids
}
