package assets

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/ipfs/boxo/blockservice"
	chunk "github.com/ipfs/boxo/chunker"
	"github.com/ipfs/boxo/ipld/merkledag"
	"github.com/ipfs/boxo/ipld/unixfs"
	"github.com/ipfs/boxo/ipld/unixfs/hamt"
	"github.com/ipfs/boxo/ipld/unixfs/importer/balanced"
	"github.com/ipfs/boxo/ipld/unixfs/importer/helpers"
	uio "github.com/ipfs/boxo/ipld/unixfs/io"
	ipld "github.com/ipfs/go-ipld-format"
	"golang.org/x/sync/errgroup"

	"paranode/assets/internal/packs"
)

// profile is passed by value throughout: applying it to boxo's globals would
// change them for the program that embeds us.
var profile = uio.UnixFS_v1_2025

// storedFile is a file of a folder, and what it became in the store.
type storedFile struct {
	node *node
	link *ipld.Link
	// stirred says that what was read may not be what was listed.
	stirred bool
}

// importer makes UnixFS blocks of files and folders.
type importer struct {
	disk  *os.Root
	dag   ipld.DAGService
	meter *meter
}

// newImporter writes through, which lets the store compare each block with its copy, and
// so replace a damaged one.
func newImporter(disk *os.Root, store *packs.Store, m *meter) importer {
	service := blockservice.New(packs.Blockstore{Store: store}, nil, blockservice.WriteThrough(true))
	return importer{disk: disk, dag: merkledag.NewDAGService(service), meter: m}
}

// addFiles stores files in parallel.
func (im importer) addFiles(ctx context.Context, files []*storedFile) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), maxImporters) {
		group.Go(func() error {
			for i := taken.Add(1) - 1; i < int64(len(files)); i = taken.Add(1) - 1 {
				if err := im.addFile(ctx, files[i]); err != nil {
					return fmt.Errorf("%v: %w", files[i].node, err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (im importer) addFile(ctx context.Context, f *storedFile) error {
	file, size, err := openRegular(im.disk, f.node.real)
	if err != nil {
		return err
	}
	defer file.Close()
	params := helpers.DagBuilderParams{
		Dagserv:    im.dag,
		Maxlinks:   profile.FileDAGWidth,
		RawLeaves:  profile.RawLeaves,
		CidBuilder: profile.CidBuilder(),
	}
	content := meteredReader{ctx, io.LimitReader(file, size), im.meter}
	builder, err := params.New(chunk.NewSizeSplitter(content, profile.ChunkSize))
	if err != nil {
		return err
	}
	top, err := balanced.Layout(builder)
	if err != nil {
		return err
	}
	f.stirred = stampOf(file) != f.node.stamp
	f.link, err = ipld.MakeLink(top)
	return err
}

// addFolder stores a folder whose files are stored. It applies the profile's
// rule, to shard a folder whose block is too large, in one step: boxo's own
// directory decides at each entry, in quadratic time.
func (im importer) addFolder(ctx context.Context, n *node, files map[*node]*ipld.Link) (_ *ipld.Link, err error) {
	links := make([]*ipld.Link, len(n.dir.children))
	for i, child := range n.dir.children {
		if links[i] = files[child]; child.dir != nil {
			if links[i], err = im.addFolder(ctx, child, files); err != nil {
				return nil, err
			}
		}
		links[i].Name = child.name()
	}
	plain := unixfs.EmptyDirNode()
	if err := plain.SetCidBuilder(profile.CidBuilder()); err != nil {
		return nil, err
	}
	if err := plain.SetLinks(links); err != nil {
		return nil, err
	}
	if len(plain.RawData()) > profile.HAMTShardingSize {
		return im.addSharded(ctx, links)
	}
	if err := im.dag.Add(ctx, plain); err != nil {
		return nil, err
	}
	return ipld.MakeLink(plain)
}

func (im importer) addSharded(ctx context.Context, links []*ipld.Link) (*ipld.Link, error) {
	shard, err := hamt.NewShard(im.dag, profile.HAMTShardWidth)
	if err != nil {
		return nil, err
	}
	shard.SetCidBuilder(profile.CidBuilder())
	for _, link := range links {
		if err := shard.SetLink(ctx, link.Name, link); err != nil {
			return nil, err
		}
	}
	top, err := shard.Node() // which stores every shard
	if err != nil {
		return nil, err
	}
	return ipld.MakeLink(top)
}

// meteredReader adds progress and cancellation to boxo's importer.
type meteredReader struct {
	ctx   context.Context
	r     io.Reader
	meter *meter
}

func (r meteredReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.r.Read(p)
	if n > 0 {
		r.meter.add(int64(n))
	}
	return n, err
}
