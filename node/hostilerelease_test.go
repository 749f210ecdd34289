package node_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/ipfs/boxo/bitswap"
	"github.com/ipfs/boxo/bitswap/network/bsnet"
	"github.com/ipfs/boxo/blockstore"
	"github.com/ipfs/boxo/ipld/merkledag"
	"github.com/ipfs/boxo/ipld/unixfs"
	"github.com/ipfs/go-datastore"
	dssync "github.com/ipfs/go-datastore/sync"
	ipld "github.com/ipfs/go-ipld-format"
	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"

	"paranode/node"
)

func TestHostileReleasesAreRefusedByPlayGetAndPin(t *testing.T) {
	h := must(libp2p.New(libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"),
		libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()), libp2p.DisableRelay(), libp2p.DisableMetrics()))
	defer h.Close()
	store := blockstore.NewBlockstore(dssync.MutexWrap(datastore.NewMapDatastore()))
	defer bitswap.New(t.Context(), bsnet.NewFromIpfsHost(h), nil, store).Close()
	put := func(n ipld.Node) ipld.Link {
		if err := store.Put(t.Context(), n); err != nil {
			t.Fatal(err)
		}
		return ipld.Link{Cid: n.Cid(), Size: uint64(len(n.RawData()))}
	}
	// dir holds the same entry so many times, first as main.npl.
	dir := func(times int, entry ipld.Link) ipld.Link {
		n := unixfs.EmptyDirNode()
		err := errors.Join(n.SetCidBuilder(merkledag.V1CidPrefix()), n.AddRawLink("main.npl", &entry))
		for i := 1; i < times && err == nil; i++ {
			err = n.AddRawLink(fmt.Sprint(i), &entry)
		}
		return put(must(n, err))
	}
	script := put(merkledag.NewRawNode([]byte("print()")))
	deep, bomb := script, script
	for range 70 {
		deep = dir(1, deep)
	}
	for range 4 {
		bomb = dir(1000, bomb)
	}

	m := newMesh(t)
	p := m.add()
	own := p.publish(folder(t, "print()\n-- note.txt --\nstill served")).Link
	for why, root := range map[string]ipld.Link{
		"folders deep":      deep,
		"files and folders": bomb,
		"larger than":       dir(1, ipld.Link{Cid: script.Cid, Size: 1 << 50}),
		"limit":             dir(1, ipld.Link{Cid: script.Cid, Size: 9 << 30}),
		"size is not":       dir(1, ipld.Link{Cid: script.Cid, Size: 1}),
	} {
		link := fmt.Sprintf("para://%s?peer=%s/p2p/%s", root.Cid, h.Addrs()[0], h.ID())
		_, err := p.Play(t.Context(), link, node.PlayOptions{})
		expectError(t, err, why)
		_, err = p.Get(t.Context(), link, filepath.Join(t.TempDir(), "out"), nil)
		expectError(t, err, why)
		_, err = p.Pin(t.Context(), link, nil)
		expectError(t, err, why)
	}
	m.add().expectNote(own, "still served")
}
