package assets

import (
	"context"
	"fmt"

	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"

	"paranode/assets/internal/packs"
)

// Reimport is Import of the files that [Folder.Files] last listed, or else of those that
// are there now. It does not read a file that is as an earlier import of that folder into
// this store found it, if the store still has its blocks. Those are taken on trust,
// unless verify, which may be nil, accepts the file's path.
func (s *Store) Reimport(ctx context.Context, folder *Folder, verify func(path string) bool, progress func(Progress)) (root cid.Cid, err error) {
	v := folder.view.Load()
	if v.listed.IsZero() {
		v, err = folder.scan(ctx)
	}
	if err == nil {
		known := s.imports.load(v.dir)
		root, err = s.importView(ctx, v, func(file *node) *ipld.Link {
			if link, ok := known[versionOf(file)]; ok && s.hasFile(link.Cid, verify != nil && verify(file.path)) {
				return &link
			}
			return nil
		}, progress)
	}
	if err != nil {
		return cid.Undef, fmt.Errorf("import %s: %w", folder.dir, err)
	}
	return root, nil
}

// hasFile reports whether none of an imported file's blocks has been collected since, or
// found to be damaged.
func (s *Store) hasFile(c cid.Cid, verify bool) bool {
	key, err := packs.KeyOf(c)
	if err != nil {
		return false
	}
	raw := c.Type() == cid.Raw
	if raw && !verify {
		_, ok := s.packs.Size(key)
		return ok
	}
	data, ok := s.packs.Get(key)
	if raw || !ok {
		return ok
	}
	links, _, err := decodeNode(data)
	for _, link := range links {
		if !s.hasFile(link.Cid, verify) {
			return false
		}
	}
	return err == nil
}
