package dht

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	pb "github.com/libp2p/go-libp2p-kad-dht/pb"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
	"github.com/multiformats/go-multistream"
	"google.golang.org/protobuf/proto"
)

// readMessage takes memory as bytes come, so a length alone reserves nothing.
func readMessage(r *bufio.Reader, limit uint64) (*pb.Message, error) {
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d", size, limit)
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(size)))
	if err != nil {
		return nil, err
	}
	if uint64(len(data)) < size {
		return nil, io.ErrUnexpectedEOF
	}
	m := new(pb.Message)
	if err := pb.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.CloserPeers, m.ProviderPeers = trimPeers(m.CloserPeers, bucketSize+1), trimPeers(m.ProviderPeers, maxProviders)
	return m, nil
}

func writeMessage(w io.Writer, m *pb.Message) error {
	data, err := proto.MarshalOptions{}.MarshalAppend(binary.AppendUvarint(nil, uint64(proto.Size(m))), m)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func trimPeers(peers []*pb.Message_Peer, most int) []*pb.Message_Peer {
	peers = slices.DeleteFunc(peers[:min(len(peers), most)], func(p *pb.Message_Peer) bool {
		_, err := peer.IDFromBytes(p.GetId())
		return err != nil || len(p.GetId()) > maxPeerID
	})
	for _, p := range peers {
		p.Addrs = slices.DeleteFunc(p.Addrs, func(addr []byte) bool { return len(addr) > maxAddrSize })
		p.Addrs = p.Addrs[:min(len(p.Addrs), maxAddrs)]
	}
	return peers
}

// bestAddrs gives as many of a peer's addresses as others will take, public ones first.
func bestAddrs(addrs []multiaddr.Multiaddr) []multiaddr.Multiaddr {
	var public, other []multiaddr.Multiaddr
	for _, addr := range addrs {
		switch {
		case len(addr.Bytes()) > maxAddrSize:
		case manet.IsPublicAddr(addr):
			public = append(public, addr)
		default:
			other = append(other, addr)
		}
	}
	best := slices.Concat(public, other)
	return best[:min(len(best), maxAddrs)]
}

// messenger gives each request a stream of its own, so that none waits for another and
// no stream lies idle. kad-dht's own takes answers of 4 MiB, and waits 20 s for one.
type messenger struct {
	host     host.Host
	protocol protocol.ID
}

func newMessenger(h host.Host, protocols []protocol.ID) pb.MessageSenderWithDisconnect {
	return messenger{h, protocols[0]}
}

func (messenger) OnDisconnect(context.Context, peer.ID) {}

func (m messenger) SendRequest(ctx context.Context, p peer.ID, request *pb.Message) (*pb.Message, error) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	// The host would spend a round trip on identifying a new peer first.
	s, err := m.host.Network().NewStream(ctx, p)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	answer, err := m.exchange(s, request)
	if err != nil {
		_ = s.Reset()
		if ctx.Err() != nil {
			err = ctx.Err()
		} else if errors.Is(err, &network.StreamError{ErrorCode: network.StreamProtocolNegotiationFailed, Remote: true}) {
			// The peer's reset has overtaken its refusal.
			err = multistream.ErrNotSupported[protocol.ID]{Protos: []protocol.ID{m.protocol}}
		}
		return nil, err
	}
	_ = s.Close()
	return answer, nil
}

// SendMessage waits for the peer to close the stream, which shows that it has taken the
// message. One that refuses resets it.
func (m messenger) SendMessage(ctx context.Context, p peer.ID, message *pb.Message) error {
	if _, err := m.SendRequest(ctx, p, message); !errors.Is(err, errNoAnswer) {
		return err
	}
	return nil
}

var errNoAnswer = errors.New("it closed the stream without an answer")

func (m messenger) exchange(s network.Stream, request *pb.Message) (*pb.Message, error) {
	if err := s.SetProtocol(m.protocol); err != nil {
		return nil, err
	}
	lazy := multistream.NewMSSelect(s, m.protocol)
	if err := writeMessage(lazy, request); err != nil {
		return nil, err
	}
	_ = s.CloseWrite() // reading will tell what is wrong
	answer, err := readMessage(bufio.NewReaderSize(lazy, readBuffer), maxAnswer)
	if errors.Is(err, io.EOF) {
		err = errNoAnswer
	}
	return answer, err
}
