package transport

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	mocknet "github.com/libp2p/go-libp2p/p2p/net/mock"
	"github.com/multiformats/go-multiaddr"
	"github.com/multiformats/go-multistream"
)

func TestAFullPoolTakesFromWhoeverHasMost(t *testing.T) {
	from := func(site, id int) borrower {
		return borrower{netip.PrefixFrom(netip.AddrFrom4([4]byte{198, 18, 0, byte(site)}), 32), peer.ID(fmt.Sprint(id))}
	}
	for name, flooder := range map[string]func(int) borrower{
		"one peer":             func(int) borrower { return from(1, 1) },
		"one at the same site": func(int) borrower { return from(0, 1) },
		"endless IDs":          func(i int) borrower { return from(1, i) },
		"many sites":           func(i int) borrower { return from(1+i%20, i) },
	} {
		p := newPool(100)
		var loans []*loan
		for i := range 1000 {
			loans = append(loans, p.lend(flooder(i), 1, func() {}))
			if i%300 == 0 {
				honest := p.lend(from(0, 0), 1, func() { t.Errorf("%s: an honest stream was ended", name) })
				if loans = append(loans, honest); honest == nil {
					t.Errorf("%s: an honest stream was refused", name)
				}
			}
		}
		if p.used != p.size {
			t.Errorf("%s: %d are lent", name, p.used)
		}
		for _, l := range slices.Concat(loans, loans) {
			l.repay()
		}
		if p.used+len(p.sites)+len(p.holders) != 0 {
			t.Errorf("%s: left over: %+v", name, p)
		}
	}
}

func FuzzFramesAreFollowedHoweverTheyAreCut(f *testing.F) {
	f.Add([]byte{0, 1, 200, 3}, uint8(0), true)
	f.Add([]byte{255, 0, 0, 9}, uint8(200), false)
	f.Fuzz(func(t *testing.T, sizes []byte, cut uint8, typed bool) {
		hostile := frames{}
		if size, _ := hostile.pass(sizes); size < 0 || size > largestFrame {
			t.Fatalf("a frame of %d bytes", size)
		}
		var follower frames
		var stream []byte
		under := map[int]int{} // the size of the frame that is under way after so many bytes
		for _, b := range sizes[:min(len(sizes), 20)] {
			if typed {
				follower.lead, stream = 1, append(stream, 0xff)
			}
			size := 3 * int(b)
			stream = binary.AppendUvarint(stream, uint64(size))
			for range size {
				under[len(stream)], stream = size, append(stream, b)
			}
		}
		passed, known := 0, 0
		for piece := range slices.Chunk(stream, int(cut)+1) {
			if size, other := follower.pass(piece); other {
				known = size
			}
			if passed += len(piece); known != under[passed] {
				t.Fatalf("after %d bytes it has %d, want %d", passed, known, under[passed])
			}
		}
	})
}

func TestTheAddressBookForgetsStrangersAndStaysOpen(t *testing.T) {
	key, _, _ := crypto.GenerateEd25519Key(nil)
	book, err := newAddressBook(key)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	book.spare(func(id peer.ID) bool { return id == "friend" })
	addrs := []multiaddr.Multiaddr{multiaddr.StringCast("/dns4/" + strings.Repeat("a", maxBookText)), multiaddr.StringCast(strings.Repeat("/tls", maxAddrParts+1))}
	for port := range 500 {
		addrs = append(addrs, multiaddr.StringCast(fmt.Sprint("/ip4/198.18.0.1/tcp/", port)))
	}
	book.AddAddrs("friend", addrs, time.Hour)
	for i := range 2 * maxBookPeers {
		book.AddAddr(peer.ID(fmt.Sprint(i)), addrs[2], time.Hour)
	}
	book.AddAddr("newcomer", addrs[2], time.Hour)
	if kept := len(book.PeersWithAddrs()); kept != maxBookPeers+1 || len(book.Addrs("newcomer")) != 1 {
		t.Errorf("it keeps %d peers, and the newcomer at %v", kept, book.Addrs("newcomer"))
	}
	if kept := book.Addrs("friend"); len(kept) != maxBookAddrs || slices.ContainsFunc(kept, addrs[0].Equal) || slices.ContainsFunc(kept, addrs[1].Equal) {
		t.Errorf("the friend is at %v", kept)
	}
	long := strings.Repeat("a", maxBookText+1)
	_, _ = book.SetProtocols("friend", "/short", protocol.ID(long)), book.Put("friend", "AgentVersion", long)
	protocols, _ := book.GetProtocols("friend")
	if agent, _ := book.Get("friend", "AgentVersion"); len(protocols) != 1 || agent != "" {
		t.Errorf("it keeps %q and %q", protocols, agent)
	}
}

func TestACarriedStreamKeepsToItsProtocolsPool(t *testing.T) {
	net, err := mocknet.FullMeshConnected(2)
	if err != nil {
		t.Fatal(err)
	}
	defer net.Close()
	caller, callee := net.Hosts()[0], net.Hosts()[1]
	carrier, seated := usheredHost{callee, newUsher(callee.Mux())}, make(chan bool, 1)
	const carried = "/paranode/record/1.0.0"
	callee.SetStreamHandler(carried, func(network.Stream) { seated <- true })
	callee.Network().SetStreamHandler(func(s network.Stream) {
		if id, handle, err := carrier.Mux().Negotiate(s); err == nil {
			_ = handle(id, s)
		}
	})
	for i := range maxBrief + 1 {
		s, err := caller.Network().NewStream(t.Context(), callee.ID())
		if err != nil {
			t.Fatal(err)
		}
		if _ = multistream.SelectProtoOrFail(carried, s); i < maxBrief {
			<-seated
		} else if _, err := s.Read(make([]byte, 1)); err == nil || len(seated) > 0 {
			t.Error("one too many was taken")
		}
	}
}
