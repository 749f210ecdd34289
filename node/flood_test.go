package node_test

import (
	"encoding/binary"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ipfs/go-cid"
	pb "github.com/libp2p/go-libp2p-kad-dht/pb"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-msgio/pbio"
	"github.com/multiformats/go-multihash"

	"paranode/dht"
	"paranode/node"
	"paranode/testnet"
)

// floodMemory is what a flood here may add to the heap and stacks, the flooders' own included.
const floodMemory = 160 << 20

// siege is a host, and peers that misbehave towards it, in virtual time.
type siege struct {
	*mesh
	host     *peer
	world    node.Publication
	flooders []*node.Node
}

func newSiege(t *testing.T, flooders int) *siege {
	m := &mesh{must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 20 * time.Millisecond})), t}
	t.Cleanup(func() { _ = m.Close() })
	s := &siege{mesh: m, host: m.add()}
	_ = m.Nodes()[0].Close() // so that all depends on the host
	s.world = s.host.publish(folder(t, strings.Replace(counterWorld, "-- note.txt --", `ParaWorld.onjoin = function() print("joined " .. msg.nid) end`+"\n-- note.txt --", 1)))
	for range flooders {
		s.flooders = append(s.flooders, s.visitor().Node)
	}
	return s
}

func (s *siege) visitor() *peer {
	cfg := node.Config{Transient: true, Bootstrap: s.host.Addrs(), Log: slog.New(slog.DiscardHandler)}
	return &peer{Node: must(s.Add(s.t.Context(), cfg)), t: s.t}
}

// expectService has a newcomer connect, resolve, fetch, send mail and be seen, before any
// stream of a flood has timed out.
func (s *siege) expectService(during string) {
	s.t.Helper()
	began, honest := time.Now(), s.visitor()
	defer honest.stop()
	_, printed := honest.play(s.world.Name)
	printed.awaitText("asked ")
	s.host.log.awaitText("joined " + honest.ID())
	if took := time.Since(began); took > time.Second {
		s.t.Errorf("%s: a newcomer took %v", during, took)
	}
}

func memoryInUse() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // pools let go at the second
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc + m.StackInuse)
}

// open starts streams that send a beginning and then stall. The first flooder opens all that
// its connection allows.
func (s *siege) open(id protocol.ID, beginning []byte) (streams []network.Stream) {
	for i, flooder := range s.flooders {
		count := 54
		if i == 0 {
			count = 240
		}
		for range count {
			stream := must(node.TransportOf(flooder).Host.Network().NewStream(s.t.Context(), node.TransportOf(s.host.Node).Host.ID()))
			_ = stream.SetProtocol("/flood")
			data := []byte("\x13/multistream/1.0.0\n")
			if id != "" {
				data = fmt.Appendf(data, "%c%s\n%s", len(id)+1, id, beginning)
			}
			_, _ = stream.Write(data)
			streams = append(streams, stream)
		}
	}
	time.Sleep(500 * time.Millisecond)
	return streams
}

// incoming counts the host's streams of a protocol.
func (s *siege) incoming(id protocol.ID) (count int) {
	for _, conn := range node.TransportOf(s.host.Node).Host.Network().Conns() {
		for _, stream := range conn.GetStreams() {
			if stream.Protocol() == id && stream.Stat().Direction == network.DirInbound {
				count++
			}
		}
	}
	return count
}

func TestAFloodOfStreamsShutsNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSiege(t, 20)
		s.expectService("at peace")
		before := memoryInUse()
		for _, flood := range []struct {
			id        protocol.ID
			beginning []byte
			// least and most of its 1,266 streams stay open.
			least, most int
		}{
			{"", nil, 512, 512},
			{"/ipfs/id/1.0.0", nil, 0, 0},
			{"/ipfs/id/push/1.0.0", []byte{100}, 200, 256},
			{"/paranode/kad/1.0.0", []byte{100}, 256, 256},
			{"/paranode/record/1.0.0", []byte{0xa2}, 256, 256},
			{"/paranode/claim/1.0.0", []byte{0x30, 0}, 256, 256},
			{"/paranode/standby/1.0.0", []byte{0x30, 0}, 1266, 1266},
			{"/paranode/presence/1.0.0", []byte{100}, 1024, 1024 + 20},
			{"/paranode/mail/1.0.0", binary.AppendUvarint([]byte{2}, 5<<20), 1, 19},
			{"/ipfs/bitswap/1.2.0", binary.AppendUvarint(nil, 4<<20), 24, 24 + 20},
		} {
			streams := s.open(flood.id, flood.beginning)
			open, grown := s.incoming(flood.id), memoryInUse()-before
			t.Logf("%-25q %4d streams, %3d MiB", flood.id, open, grown>>20)
			if open < flood.least || open > flood.most || grown > floodMemory {
				t.Errorf("%q: %d streams are open, and take %d MiB", flood.id, open, grown>>20)
			}
			s.expectService(string(flood.id))
			for _, stream := range streams {
				_ = stream.Reset()
			}
			time.Sleep(200 * time.Millisecond)
		}
	})
}

func TestAFloodOfNamesLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSiege(t, 1)
		flooder, release := node.TransportOf(s.flooders[0]).DHT, cid.MustParse(s.world.Release)
		newName := func(charter int) dht.Record {
			key, _, _ := crypto.GenerateEd25519Key(nil)
			return must(dht.Sign(key, release, 1, make([]byte, charter), time.Now()))
		}
		copies := func(through *dht.DHT, r dht.Record) int { return must(through.Put(t.Context(), r)) }
		taken := 0
		for ; copies(flooder, newName(6<<10)) > 0; taken++ {
			if taken > (2<<20)/(6<<10) {
				t.Fatalf("the host has taken %d records", taken)
			}
		}
		s.floodProviders()
		if taken < 250 || copies(node.TransportOf(s.visitor().Node).DHT, newName(6<<10)) != 1 {
			t.Errorf("the host took %d of the flood, or refused another's record", taken)
		}
		honest := node.TransportOf(s.visitor().Node)
		must(0, honest.DHT.Provide(t.Context(), rootNumber(-1)))
		if found := <-flooder.FindProvidersAsync(t.Context(), rootNumber(-1), 1); found.ID != honest.Host.ID() {
			t.Error("the host refused another's announcement")
		}
		s.expectService("a flood of names")
	})
}

func rootNumber(i int) cid.Cid {
	return cid.NewCidV1(cid.Raw, must(multihash.Sum(fmt.Append(nil, i), multihash.SHA2_256, -1)))
}

// floodProviders announces endless keys with 4 KiB of addresses each, until the host has had enough.
func (s *siege) floodProviders() {
	from := node.TransportOf(s.flooders[0]).Host
	stream := must(from.NewStream(s.t.Context(), node.TransportOf(s.host.Node).Host.ID(), "/paranode/kad/1.0.0"))
	defer func() { _ = stream.Reset() }()
	self := []*pb.Message_Peer{{Id: []byte(from.ID()), Addrs: slices.Repeat([][]byte{make([]byte, 256)}, 16)}}
	out := pbio.NewDelimitedWriter(stream)
	for i := 0; out.WriteMsg(&pb.Message{Type: pb.Message_ADD_PROVIDER, Key: rootNumber(i).Hash(), ProviderPeers: self}) == nil; i++ {
		if i > 2000 { // its share, and what is on the way
			s.t.Fatalf("the host has taken %d announcements", i)
		}
	}
}
