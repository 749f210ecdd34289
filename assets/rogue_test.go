package assets

import (
	"bytes"
	"cmp"
	"io"
	"log/slog"
	"math"
	"net"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ipfs/boxo/bitswap/message"
	pb "github.com/ipfs/boxo/bitswap/message/pb"
	"github.com/ipfs/boxo/bitswap/network/bsnet"
	blocks "github.com/ipfs/go-block-format"
	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	quic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/libp2p/go-msgio"
	"github.com/marcopolo/simnet"
	"github.com/multiformats/go-multihash"

	"paranode/assets/internal/packs"
)

// simulation is a mesh for virtual time, in which a round trip takes 20 ms.
type simulation struct {
	*mesh
	t     *testing.T
	net   simnet.Simnet
	hosts int
}

func simulate(t *testing.T) *simulation {
	s := &simulation{mesh: newMesh(), t: t}
	s.net.LatencyFunc, s.net.Logger = simnet.StaticLatency(10*time.Millisecond), slog.New(slog.DiscardHandler)
	s.net.Start()
	t.Cleanup(s.net.Close)
	return s
}

type place struct{ *net.UDPAddr }

func (p place) PreferredSourceIPForDestination(*net.UDPAddr) (net.IP, error) { return p.IP, nil }

func (s *simulation) host() host.Host {
	s.hosts++
	way := simnet.LinkSettings{BitsPerSecond: math.MaxInt}
	addr := place{&net.UDPAddr{IP: net.IPv4(198, 18, byte(s.hosts), 1), Port: 4001}}
	manager, err := quicreuse.NewConnManager([32]byte{}, [32]byte{},
		quicreuse.OverrideSourceIPSelector(func() (quicreuse.SourceIPSelector, error) { return addr, nil }),
		quicreuse.OverrideListenUDP(func(string, *net.UDPAddr) (net.PacketConn, error) {
			return s.net.NewEndpoint(addr.UDPAddr, simnet.NodeBiDiLinkSettings{Uplink: way, Downlink: way}), nil
		}))
	check(s.t, err)
	s.t.Cleanup(func() { _ = manager.Close() })
	h, err := libp2p.New(
		libp2p.ListenAddrStrings("/ip4/"+addr.IP.String()+"/udp/4001/quic-v1"),
		libp2p.QUICReuse(func() *quicreuse.ConnManager { return manager }),
		libp2p.Transport(quic.NewTransport), libp2p.ResourceManager(&network.NullResourceManager{}),
		libp2p.DisableRelay(), libp2p.DisableMetrics(), libp2p.DisableIdentifyAddressDiscovery())
	check(s.t, err)
	s.t.Cleanup(func() { _ = h.Close() })
	return h
}

func (s *simulation) node() *testNode { return s.nodeOn(s.t, s.host()) }

// rogue speaks Bitswap in boxo's encoding, and otherwise as a test says.
type rogue struct {
	host.Host
	t      *testing.T
	victim peer.ID
	work   sync.WaitGroup
}

func (s *simulation) rogue(victim *testNode, handle func(*rogue, network.Stream)) *rogue {
	r := &rogue{Host: s.host(), t: s.t, victim: victim.host.ID()}
	r.SetStreamHandler(bsnet.ProtocolBitswap, func(in network.Stream) { handle(r, in) })
	check(s.t, r.Connect(s.t.Context(), *host.InfoFromHost(victim.host)))
	s.t.Cleanup(func() { _ = r.Close(); r.work.Wait() })
	return r
}

// pause is false once the test has ended.
func (r *rogue) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-r.t.Context().Done():
		return false
	}
}

// send writes a message at so many bytes a second, or at once for 0. The victim may refuse it.
func (r *rogue) send(rate int, compose func(message.BitSwapMessage)) {
	m, encoded := message.New(false), &bytes.Buffer{}
	compose(m)
	if m.ToNetV1(encoded) == nil {
		r.write(rate, encoded.Bytes())
	}
}

func (r *rogue) write(rate int, encoded []byte) {
	out, err := r.NewStream(r.t.Context(), r.victim, bsnet.ProtocolBitswap)
	if err != nil {
		return
	}
	defer out.Close()
	for piece := range slices.Chunk(encoded, cmp.Or(rate, math.MaxInt32)) {
		if _, err := out.Write(piece); err != nil || rate > 0 && !r.pause(time.Second) {
			return
		}
	}
}

// boasting says that it has every block, and leaves a want of the block itself to serve.
func boasting(serve func(*rogue, cid.Cid)) func(*rogue, network.Stream) {
	return func(r *rogue, in network.Stream) {
		defer in.Close()
		for reader := msgio.NewVarintReader(in); ; {
			wants, _, err := message.FromMsgReader(reader)
			if err != nil {
				return
			}
			for _, want := range wants.Wantlist() {
				if !want.Cancel && want.WantType == pb.Message_Wantlist_Have {
					r.send(0, func(m message.BitSwapMessage) { m.AddHave(want.Cid) })
				} else if !want.Cancel {
					r.work.Go(func() { serve(r, want.Cid) })
				}
			}
		}
	}
}

func deaf(_ *rogue, in network.Stream) { _, _ = io.Copy(io.Discard, in) }

func blockOf(data string) blocks.Block {
	c, _ := cid.V1Builder{Codec: cid.Raw, MhType: multihash.SHA2_256}.Sum([]byte(data))
	block, _ := blocks.NewBlockWithCid([]byte(data), c)
	return block
}

func (n *testNode) block(c cid.Cid) blocks.Block {
	block, _ := packs.Blockstore{Store: n.store.packs}.Get(n.tb.Context(), c)
	return block
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
