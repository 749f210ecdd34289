package assets

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ipfs/boxo/ipld/merkledag"
	"github.com/ipfs/boxo/ipld/unixfs"
	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"

	"paranode/assets/internal/packs"
	"paranode/assets/internal/swap"
)

// walker visits blocks, and all that they lead to.
type walker interface {
	Walk(context.Context, []swap.Want) error
}

// listRelease reads a release's tree. Boxo's own readers fetch one block after
// another and take no limits, so the walk is ours and only the decoding theirs.
func listRelease(ctx context.Context, source walker, root cid.Cid) (*node, int64, error) {
	errNoFolder := errors.New("it is not a folder: give the CID of a whole release")
	if !root.Defined() || root.Type() != cid.DagProtobuf {
		return nil, 0, errNoFolder
	}
	top, l := &node{cid: root}, &listing{}
	if err := source.Walk(ctx, []swap.Want{&listingWant{l, top, root, 0}}); err != nil {
		return nil, 0, err
	}
	if top.dir == nil {
		return nil, 0, errNoFolder
	}
	var err error
	top.each(func(n *node) {
		if n.dir == nil {
			return
		}
		children := n.dir.children
		slices.SortFunc(children, byPath)
		for i := 1; i < len(children); i++ {
			if children[i].path == children[i-1].path {
				err = fmt.Errorf("it holds %v twice", children[i])
			}
		}
	})
	return top, l.bytes, err
}

// listing is the state of one listRelease.
type listing struct {
	tally
	blockBytes, shards int
}

// listingWant is the top block of a node, or a shard of a large folder.
type listingWant struct {
	*listing
	node  *node
	cid   cid.Cid
	depth int // below the folder's top shard
}

func (w *listingWant) Block() (cid.Cid, int64) { return w.cid, listingGuess }
func (w *listingWant) String() string          { return w.node.String() }

func (w *listingWant) Visit(data []byte) ([]swap.Want, error) {
	if w.blockBytes += len(data); w.blockBytes > maxListingBytes {
		return nil, fmt.Errorf("its folders come to more than %d MiB", maxListingBytes>>20)
	}
	links, meta, err := decodeNode(data)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", w.node, err)
	}
	kind := meta.Type()
	if w.depth > 0 && kind != unixfs.THAMTShard {
		return nil, fmt.Errorf("%v: one of its shards is something else", w.node)
	}
	switch kind {
	case unixfs.TFile, unixfs.TRaw:
		return nil, w.setSize(w.node, meta.FileSize())
	case unixfs.TDirectory:
		return w.addLinks(links, 0)
	case unixfs.THAMTShard:
		if w.depth > maxShardDepth || meta.Fanout() < 2 {
			return nil, fmt.Errorf("%v: its shards are malformed or too deep", w.node)
		}
		return w.addLinks(links, slotDigits(meta))
	case unixfs.TSymlink:
		return nil, fmt.Errorf("%v is a symlink, which a release may not hold", w.node)
	default:
		return nil, fmt.Errorf("%v is neither a file nor a folder", w.node)
	}
}

func slotDigits(shard *unixfs.FSNode) int { return len(fmt.Sprintf("%X", shard.Fanout()-1)) }

// addLinks adds a folder's entries. In a shard each name follows a slot number
// of slotDigits, and a link with only that number leads to a deeper shard.
func (w *listingWant) addLinks(links []*ipld.Link, slotDigits int) (next []swap.Want, err error) {
	if w.node.dir == nil {
		w.node.dir = &directory{}
	}
	for _, link := range links {
		if slotDigits > 0 && len(link.Name) <= slotDigits {
			if w.shards++; w.shards > maxShards || link.Cid.Type() != cid.DagProtobuf {
				return nil, fmt.Errorf("%v: its shards are malformed or too many", w.node)
			}
			next = append(next, &listingWant{w.listing, w.node, link.Cid, w.depth + 1})
			continue
		}
		child, err := w.addChild(link.Name[slotDigits:], link)
		if err != nil {
			return nil, err
		}
		if child != nil && link.Cid.Type() == cid.DagProtobuf {
			next = append(next, &listingWant{w.listing, child, link.Cid, 0})
		}
	}
	return next, nil
}

// addChild returns nil for an entry that is left out.
func (w *listingWant) addChild(name string, link *ipld.Link) (*node, error) {
	child := &node{path: w.node.childPath(name), cid: link.Cid}
	if err := checkName(name); err != nil {
		return nil, fmt.Errorf("%v holds %.300q, which is unsafe: %w", w.node, name, err)
	}
	if err := w.addEntry(child); err != nil || hidden(name) {
		return nil, err
	}
	if err := checkBlockName(link.Cid); err != nil {
		return nil, fmt.Errorf("%v: %w", child, err)
	}
	w.node.dir.children = append(w.node.dir.children, child)
	if link.Cid.Type() == cid.Raw {
		// The link gives the size without a fetch; reading the file checks it.
		return child, w.setSize(child, link.Size)
	}
	return child, nil
}

func (l *listing) setSize(n *node, size uint64) error {
	n.size = int64(size)
	return l.addBytes(size)
}

// checkBlockName refuses a CID with a weak hash or a codec foreign to UnixFS.
func checkBlockName(c cid.Cid) error {
	if c.Type() != cid.Raw && c.Type() != cid.DagProtobuf {
		return fmt.Errorf("block %.100s is not UnixFS", c)
	}
	_, err := packs.KeyOf(c)
	return err
}

func decodeNode(data []byte) ([]*ipld.Link, *unixfs.FSNode, error) {
	block, err := merkledag.DecodeProtobuf(data)
	if err != nil {
		return nil, nil, fmt.Errorf("a block is not UnixFS: %w", err)
	}
	meta, err := unixfs.FSNodeFromBytes(block.Data())
	if err != nil {
		return nil, nil, fmt.Errorf("a block is not UnixFS: %w", err)
	}
	return block.Links(), meta, nil
}
