package dht

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ipfs/go-cid"
	pb "github.com/libp2p/go-libp2p-kad-dht/pb"
	kbucket "github.com/libp2p/go-libp2p-kbucket"
	record "github.com/libp2p/go-libp2p-record"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	"github.com/multiformats/go-multihash"
)

func rootNumber(i int) cid.Cid {
	return cid.NewCidV1(cid.Raw, valueOf(multihash.Sum(fmt.Append(nil, i), multihash.SHA2_256, -1)))
}

// liar answers every request at once, as it is told to. It is in the victim's table.
func (c *crowd) liar(victim *member, lie func(*pb.Message)) {
	h := c.newHost("")
	h.SetStreamHandler(protocolID, func(s network.Stream) {
		defer s.Close()
		if m, err := readMessage(bufio.NewReader(s), maxRequest); err == nil {
			lie(m)
			_ = writeMessage(s, m)
		}
	})
	valueOf(victim.kad.RoutingTable().TryAddPeer(h.ID(), true, false))
}

func (c *crowd) silent() host.Host {
	gone := &member{}
	gone.vanished.Store(true)
	h := distantHost{c.newHost(""), c, gone}
	h.SetStreamHandler(protocolID, nil)
	return h
}

func TestLiesAboutNearerPeersOnlyDelayASearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(t, 3)
		var fakes []host.Host
		for range 120 {
			fakes = append(fakes, c.silent())
		}
		// The only copy is on a node that all but a few fakes are nearer than, and that
		// the victim must hear of from another.
		holder, r := c.nodes[2], c.newRecord(0)
		ids := slices.Concat(c.ids()[2:], idsOf(fakes))
		for slices.Index(kbucket.SortClosestPeers(ids, kbucket.ConvertKey(r.Name.routingKey())), holder.host.ID()) < 115 {
			r = c.newRecord(0)
		}
		holder.keep(r)
		victim := c.add(Client)
		time.Sleep(time.Minute)
		victim.kad.RoutingTable().RemovePeer(holder.host.ID())
		for some := range slices.Chunk(fakes, bucketSize) {
			c.liar(victim, func(m *pb.Message) { m.CloserPeers = pb.RawPeerInfosToPBPeers(addresses(some...)) })
		}
		// Asking each fake in turn would take 4.4 s.
		if took := victim.resolve(t.Context(), r.Name); took.seq != 1 || took.first > 2500*time.Millisecond {
			t.Errorf("%+v", took)
		}
	})
}

func idsOf(hosts []host.Host) (ids []peer.ID) {
	for _, h := range hosts {
		ids = append(ids, h.ID())
	}
	return ids
}

func TestAFalseAddressDoesNotHideAPeer(t *testing.T) {
	f, target := newFrontier("key", ""), newOwner(1).name.id
	at := func(port int) peer.AddrInfo {
		return peer.AddrInfo{ID: target, Addrs: []multiaddr.Multiaddr{multiaddr.StringCast(fmt.Sprint("/ip4/127.0.0.1/tcp/", port))}}
	}
	for port := range maxTries + 1 {
		f.hear(at(port), nil)
		ask := f.next()
		if (len(ask) == 1) != (port < maxTries) {
			t.Fatalf("at address %d it asks %d peers", port, len(ask))
		}
		for _, c := range ask {
			f.conclude(c, nil, false)
		}
		if f.hear(at(port), nil); len(f.next()) > 0 {
			t.Fatal("it asks again at the same address")
		}
	}
}

func TestAWalkThatIsLedOnEnds(t *testing.T) {
	f := newFrontier("key", "")
	var ids []peer.ID
	for i := range 1000 {
		ids = append(ids, peer.ID(fmt.Sprint(i)))
	}
	ids = kbucket.SortClosestPeers(ids, f.target)
	slices.Reverse(ids)
	f.hear(peer.AddrInfo{ID: ids[0]}, nil)
	for ask := f.next(); !f.finished(); ask = f.next() {
		f.conclude(ask[0], []*peer.AddrInfo{{ID: ids[f.requests]}}, true)
	}
	if f.requests != maxRequests {
		t.Errorf("it made %d requests", f.requests)
	}
}

func TestAQuickStaleAnswerDoesNotSettleASearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, o := newCrowd(t, 2), newOwner(1)
		stale, victim := o.sign(releaseB, 1), c.add(Client)
		put(t, c.nodes[0].DHT, o.sign(releaseA, 2), 1)
		for range quorum - 1 {
			c.liar(victim, func(m *pb.Message) { m.Record = record.MakePutRecord(string(m.Key), stale.data) })
		}
		var last Finding
		for last = range victim.Search(t.Context(), o.name) {
			if last.Settled && last.Seq != 2 {
				t.Errorf("settled on sequence %d", last.Seq)
			}
		}
		if !last.Settled {
			t.Error("it never settled")
		}
	})
}

func TestASearchRestoresMissingCopies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(t, 4)
		r := c.newRecord(0)
		c.nodes[0].keep(r)
		c.add(Client).resolve(t.Context(), r.Name)
		time.Sleep(time.Second)
		for i, m := range c.nodes {
			if m.records.get(r.Name.routingKey()) == nil {
				t.Errorf("node %d has no copy", i)
			}
		}
	})
}

func TestOneLiarCannotNameAllTheProviders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(t, 2)
		victim := c.add(Client)
		if err := c.nodes[1].Provide(t.Context(), releaseA); err != nil {
			t.Fatal(err)
		}
		var fakes []peer.AddrInfo
		for range 100 {
			fakes = append(fakes, peer.AddrInfo{ID: valueOf(peer.IDFromPrivateKey(c.newKey()))})
		}
		c.liar(victim, func(m *pb.Message) { m.ProviderPeers = pb.RawPeerInfosToPBPeers(fakes) })
		var found []peer.ID
		for p := range victim.FindProvidersAsync(t.Context(), releaseA, 8) {
			found = append(found, p.ID)
		}
		if len(found) != 8 || !slices.Contains(found, c.nodes[1].host.ID()) {
			t.Errorf("found %v", found)
		}
	})
}

func TestASilentPeerLeavesTheTable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(t, 3)
		time.Sleep(time.Minute)
		c.nodes[2].vanish()
		c.nodes[0].resolve(t.Context(), newOwner(1).name)
		if time.Sleep(searchTimeout); c.nodes[0].Size() != 1 {
			t.Errorf("the table has %d peers", c.nodes[0].Size())
		}
	})
}

func TestAServerRefusesWhatIsOversizedOrAnothers(t *testing.T) {
	server, other := joined(t, Server), loopbackHost(t)
	client, hash := joined(t, Client, server.host), releaseA.Hash()
	for name, err := range map[string]error{
		"another provider": client.rpc.PutProviderAddrs(t.Context(), server.host.ID(), hash, addresses(other)[0]),
		"a long key":       client.rpc.PutProviderAddrs(t.Context(), server.host.ID(), make([]byte, maxKey+1), addresses(client.host)[0]),
		"a long record":    client.rpc.PutValue(t.Context(), server.host.ID(), record.MakePutRecord("k", make([]byte, 1<<20))),
	} {
		if !errors.Is(err, network.ErrReset) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if len(server.providers.held)+len(server.records.held) > 0 {
		t.Error("it stored something")
	}
}

func FuzzMessage(f *testing.F) {
	crowded := &pb.Message{}
	for range 2 * maxProviders {
		p := &pb.Message_Peer{Id: []byte(newOwner(1).name.id), Addrs: slices.Repeat([][]byte{[]byte("address")}, 2*maxAddrs)}
		p.Addrs[0] = []byte(strings.Repeat("a", maxAddrSize+1))
		crowded.CloserPeers, crowded.ProviderPeers = append(crowded.CloserPeers, p), append(crowded.ProviderPeers, p)
	}
	var seed bytes.Buffer
	_ = writeMessage(&seed, crowded)
	f.Add(seed.Bytes())
	f.Add(binary.AppendUvarint(nil, 1<<62))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, _ := readMessage(bufio.NewReader(bytes.NewReader(data)), maxAnswer)
		if len(m.GetCloserPeers()) > bucketSize+1 || len(m.GetProviderPeers()) > maxProviders {
			t.Fatal("too many peers")
		}
		for _, p := range slices.Concat(m.GetCloserPeers(), m.GetProviderPeers()) {
			if len(p.Addrs) > maxAddrs || slices.ContainsFunc(p.Addrs, func(a []byte) bool { return len(a) > maxAddrSize }) {
				t.Fatal("too many addresses, or too long")
			}
		}
	})
}
