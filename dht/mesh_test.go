package dht

import (
	"testing"

	"github.com/libp2p/go-libp2p"
	pb "github.com/libp2p/go-libp2p-kad-dht/pb"
	record "github.com/libp2p/go-libp2p-record"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/libp2p/go-msgio/pbio"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func loopbackHost(t *testing.T, options ...libp2p.Option) host.Host {
	if options == nil {
		options = append(options, libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"))
	}
	options = append(options, libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()), libp2p.DisableMetrics())
	h := valueOf(libp2p.New(options...))
	t.Cleanup(func() { _ = h.Close() })
	return h
}

func start(t *testing.T, h host.Host, cfg Config) *DHT {
	d := valueOf(New(h, cfg))
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

func addresses(hosts ...host.Host) (peers []peer.AddrInfo) {
	for _, h := range hosts {
		peers = append(peers, *host.InfoFromHost(h))
	}
	return peers
}

// joined starts a node that has joined through each of the hosts.
func joined(t *testing.T, mode Mode, through ...host.Host) *DHT {
	t.Helper()
	d := start(t, loopbackHost(t), Config{Mode: mode})
	for _, h := range through {
		if err := d.Join(t.Context(), addresses(h)); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

// newMesh starts n servers that all joined through the first, which knows all.
func newMesh(t *testing.T, n int) []*DHT {
	nodes := []*DHT{joined(t, Auto)}
	for len(nodes) < n {
		nodes = append(nodes, joined(t, Auto, nodes[0].host))
		awaitSize(nodes[0], len(nodes)-1)
	}
	return nodes
}

func awaitSize(d *DHT, size int) {
	for d.Size() < size {
		<-d.Grown()
	}
}

func searchAll(t *testing.T, d *DHT, name Name) (seqs []uint64) {
	for r := range d.Search(t.Context(), name) {
		if len(seqs) > 0 && r.Seq == seqs[len(seqs)-1] && r.Settled {
			continue
		}
		if len(seqs) > 0 && r.Seq <= seqs[len(seqs)-1] {
			t.Errorf("sequence %d came after %v", r.Seq, seqs)
		}
		seqs = append(seqs, r.Seq)
	}
	return seqs
}

// mockServer gives value for every name and stores nothing.
func mockServer(t *testing.T, value []byte) host.Host {
	h := loopbackHost(t)
	h.SetStreamHandler(protocolID, func(s network.Stream) {
		defer s.Close()
		in, out := pbio.NewDelimitedReader(s, network.MessageSizeMax), pbio.NewDelimitedWriter(s)
		for {
			var m pb.Message
			if in.ReadMsg(&m) != nil || m.Type == pb.Message_PUT_VALUE {
				return
			}
			m.Record = record.MakePutRecord(string(m.Key), value)
			if out.WriteMsg(&m) != nil {
				return
			}
		}
	})
	return h
}

// silentServer accepts queries and never answers.
func silentServer(t *testing.T) host.Host {
	h := loopbackHost(t)
	h.SetStreamHandler(protocolID, func(s network.Stream) {
		defer s.Close()
		<-t.Context().Done()
	})
	return h
}
