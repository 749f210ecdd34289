package assets

import (
	"context"
	"path"
	"slices"

	"github.com/ipfs/boxo/ipld/unixfs"
	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"

	"paranode/assets/internal/packs"
)

// Health is what [Store.Verify] found.
type Health struct {
	// Blocks are sound, and hold Bytes.
	Blocks int   `json:"blocks"`
	Bytes  int64 `json:"bytes"`
	// Damaged blocks failed their hash, and have been removed.
	Damaged int `json:"damaged"`
	// Reindexed says that the index was wrong, and has been mended from the packs.
	Reindexed bool `json:"reindexed"`
}

// Verify reads every block, and leaves only the sound ones in the store. The next
// [Store.Reimport] of each folder reads all of its files.
func (s *Store) Verify(ctx context.Context) (Health, error) {
	s.imports.forget()
	health, err := s.packs.Verify(ctx)
	return Health(health), err
}

// Missing names the files of a release that the store lacks any block of, sorted.
// Where a folder's list is lacking it names the folder, and "." for the top one.
// The release must have been opened before, which checks its limits.
func (s *Store) Missing(ctx context.Context, root cid.Cid) ([]string, error) {
	type part struct {
		cid  cid.Cid
		path string
	}
	var missing []string
	for stack := []part{{root, "."}}; len(stack) > 0 && ctx.Err() == nil; {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		data, ok := s.linkBlock(p.cid)
		if !ok {
			missing = append(missing, p.path)
		}
		for _, link := range linksOf(data) {
			stack = append(stack, part{link.Cid, path.Join(p.path, link.Name)})
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing), ctx.Err()
}

// linkBlock reports whether the store has a block, and reads it if it holds links.
func (s *Store) linkBlock(c cid.Cid) (data []byte, ok bool) {
	key, err := packs.KeyOf(c)
	if err != nil {
		return nil, false
	}
	if c.Type() == cid.DagProtobuf {
		return s.packs.Get(key)
	}
	_, ok = s.packs.Size(key)
	return nil, ok
}

// linksOf gives what a block of a release leads to, less dot-files. A link has a name
// only if it is to an entry of a folder. What cannot be decoded leads nowhere.
func linksOf(block []byte) (next []ipld.Link) {
	if block == nil {
		return nil
	}
	links, meta, _ := decodeNode(block)
	for _, link := range links {
		var name string
		switch meta.Type() {
		case unixfs.TDirectory:
			name = link.Name
		case unixfs.THAMTShard:
			name = link.Name[min(len(link.Name), slotDigits(meta)):]
		}
		if !hidden(name) {
			next = append(next, ipld.Link{Name: name, Cid: link.Cid})
		}
	}
	return next
}
