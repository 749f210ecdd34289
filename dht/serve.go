package dht

import (
	"bufio"
	"errors"
	"io"
	"net/netip"
	"slices"
	"time"

	pb "github.com/libp2p/go-libp2p-kad-dht/pb"
	kbucket "github.com/libp2p/go-libp2p-kbucket"
	record "github.com/libp2p/go-libp2p-record"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

var errBadRequest = errors.New("the request is malformed")

// serve stands in for kad-dht's handler, whose stores have no bounds and cannot tell who
// fills them.
func (d *DHT) serve(s network.Stream) {
	select {
	case <-d.ready:
	default:
		_ = s.Reset()
		return
	}
	from, in := sourceOf(s.Conn()), bufio.NewReaderSize(s, readBuffer)
	for {
		_ = s.SetDeadline(time.Now().Add(searchTimeout))
		request, err := readMessage(in, maxRequest)
		if errors.Is(err, io.EOF) {
			_ = s.Close()
			return
		}
		var answer *pb.Message
		if err == nil {
			answer, err = d.answer(from, request)
		}
		if err == nil && answer != nil {
			err = writeMessage(s, answer)
		}
		if err != nil {
			_ = s.Reset()
			return
		}
	}
}

// sourceOf takes a site to be what one subscriber has: an IPv4 address, or a /48.
func sourceOf(conn network.Conn) source {
	from := source{conn.RemotePeer(), string(conn.RemotePeer())}
	if ip, err := manet.ToIP(conn.RemoteMultiaddr()); err == nil && !ip.IsLoopback() {
		addr, _ := netip.AddrFromSlice(ip)
		addr = addr.Unmap()
		site, _ := addr.Prefix(min(addr.BitLen(), 48))
		from.site = site.String()
	}
	return from
}

// answer gives nil for an announcement, which has none.
func (d *DHT) answer(from source, request *pb.Message) (*pb.Message, error) {
	kind, key := request.GetType(), request.GetKey()
	if len(key) > maxKey || len(key) == 0 && kind != pb.Message_PING {
		return nil, errBadRequest
	}
	answer := pb.NewMessage(kind, key, request.GetClusterLevel())
	closer := func() []peer.ID {
		near := d.kad.RoutingTable().NearestPeers(kbucket.ConvertKey(string(key)), bucketSize+1)
		near = slices.DeleteFunc(near, func(p peer.ID) bool { return p == from.peer })
		return near[:min(len(near), bucketSize)]
	}
	switch kind {
	case pb.Message_PING:
	case pb.Message_FIND_NODE:
		near := closer()
		if !slices.Contains(near, peer.ID(key)) {
			near = slices.Insert(near, 0, peer.ID(key)) // a client is in no table
		}
		answer.CloserPeers = d.introduce(near)
	case pb.Message_GET_VALUE:
		if held := d.records.get(string(key)); held != nil {
			answer.Record = record.MakePutRecord(string(key), held)
		}
		answer.CloserPeers = d.introduce(closer())
	case pb.Message_PUT_VALUE:
		answer.Record = record.MakePutRecord(string(key), request.GetRecord().GetValue())
		return answer, d.records.put(from, string(key), request.GetRecord().GetValue())
	case pb.Message_GET_PROVIDERS:
		answer.ProviderPeers, answer.CloserPeers = pb.RawPeerInfosToPBPeers(d.providersHere(string(key))), d.introduce(closer())
	case pb.Message_ADD_PROVIDER:
		for _, p := range request.GetProviderPeers() {
			if peer.ID(p.GetId()) == from.peer { // nobody announces another
				return nil, d.providers.put(from, string(key), p.GetAddrs())
			}
		}
		return nil, errBadRequest
	default:
		return nil, errBadRequest
	}
	return answer, nil
}

// introduce describes those of the peers that have addresses.
func (d *DHT) introduce(ids []peer.ID) []*pb.Message_Peer {
	peers := make([]peer.AddrInfo, 0, len(ids))
	for _, id := range ids {
		if addrs := d.addrsOf(id); len(addrs) > 0 {
			peers = append(peers, peer.AddrInfo{ID: id, Addrs: addrs})
		}
	}
	return pb.RawPeerInfosToPBPeers(peers)
}

func (d *DHT) addrsOf(id peer.ID) []multiaddr.Multiaddr {
	if id == d.host.ID() {
		return bestAddrs(d.host.Addrs())
	}
	return bestAddrs(d.host.Peerstore().Addrs(id))
}
