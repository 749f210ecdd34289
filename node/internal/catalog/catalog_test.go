package catalog

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/transport"
)

var root = cid.MustParse("bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newTransport(t *testing.T) *transport.Transport {
	tr := must(transport.New(transport.Config{Key: must(home.NewKey("")).Private, Local: true}))
	t.Cleanup(func() { _ = tr.Close() })
	return tr
}

// newCatalog connects a catalog to a peer, and has it announce nothing.
func newCatalog(t *testing.T, to *transport.Transport) *Catalog {
	h, tr := must(home.Open(t.TempDir())), newTransport(t)
	c := must(New(Config{Home: h, Transport: tr, Hosts: &hosting.Table{}, Quiet: true}, nil))
	t.Cleanup(func() { c.Close(); _ = h.Close() })
	if to != nil {
		must(tr.Join(t.Context(), to.Addrs()))
	}
	return c
}

func sign(key home.Key, seq uint64) dht.Record {
	return must(dht.Sign(key.Private, root, seq, nil, time.Now()))
}

// answering is a mock peer that gives the same record for any name.
func answering(t *testing.T, record []byte) *transport.Transport {
	mock := newTransport(t)
	mock.Host.SetStreamHandler(recordProtocol, func(s network.Stream) {
		defer s.Close()
		if asked, err := readRecordFrame(s); err == nil {
			_ = cbor.NewEncoder(s).Encode(recordFrame{Name: asked.Name, Record: record})
		}
	})
	return mock
}

func TestABadRecordIsNeverUsed(t *testing.T) {
	key, other := must(home.NewKey("")), must(home.NewKey(""))
	othersCharter := must(hosting.Issue(other.Private, 1, "", nil)).Bytes()
	for name, record := range map[string][]byte{
		"another key's":    sign(other, 1).Bytes(),
		"altered":          bytes.ReplaceAll(sign(key, 1).Bytes(), []byte("bafybeiczs"), []byte("bafybeiczt")),
		"expired":          must(dht.Sign(key.Private, root, 1, nil, time.Now().AddDate(-2, 0, 0))).Bytes(),
		"a stolen charter": must(dht.Sign(key.Private, root, 1, othersCharter, time.Now())).Bytes(),
		"oversized":        make([]byte, 1<<20),
		"sound":            sign(key, 1).Bytes(),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mock := answering(t, record)
			c := newCatalog(t, mock)
			_, err := c.resolve(t.Context(), key.Name, []peer.ID{mock.Host.ID()})
			if _, kept := c.Get(key.Name.String()); kept != (name == "sound") || (err == nil) != kept {
				t.Errorf("kept: %v; error: %v", kept, err)
			}
		})
	}
}

func TestANodeNeverGoesBack(t *testing.T) {
	key := must(home.NewKey(""))
	mock := answering(t, sign(key, 4).Bytes())
	c := newCatalog(t, mock)
	must(c.learn(sign(key, 5)))
	if got, err := c.resolve(t.Context(), key.Name, []peer.ID{mock.Host.ID()}); err != nil || got.Seq != 5 {
		t.Errorf("resolved to sequence %d, %v", got.Seq, err)
	}
}

func TestAPushSpreadsAmongThoseWhoKnowTheName(t *testing.T) {
	key := must(home.NewKey(""))
	publisher := newCatalog(t, nil)
	follower, stranger := newCatalog(t, publisher.cfg.Transport), newCatalog(t, publisher.cfg.Transport)
	must(follower.learn(sign(key, 1)))
	publisher.push(t.Context(), sign(key, 2))
	if ns, _ := follower.Get(key.Name.String()); ns.Record.Seq != 2 {
		t.Errorf("the follower is at sequence %d", ns.Record.Seq)
	}
	if known := stranger.All(); len(known) > 0 {
		t.Errorf("a push put %+v in a stranger's home", known)
	}
}

func FuzzRecordFrame(f *testing.F) {
	f.Add(must(cbor.Marshal(recordFrame{Name: "k51", Record: []byte{1}})))
	f.Add([]byte("\xa1\x02\x5b" + strings.Repeat("\x7f", 8)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if frame, err := readRecordFrame(bytes.NewReader(data)); err == nil && len(frame.Name)+len(frame.Record) > maxRecordFrame {
			t.Fatalf("took a frame of %d bytes", len(frame.Name)+len(frame.Record))
		}
	})
}
