package assets

import (
	"context"
	"fmt"

	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"

	"paranode/assets/internal/packs"
)

// Reimport is Import of the files that [Folder.Files] last listed. It does not read
// again those that have not changed since its last call for that Folder.
func (s *Store) Reimport(ctx context.Context, folder *Folder, progress func(Progress)) (cid.Cid, error) {
	v := folder.view.Load()
	if v.listed.IsZero() {
		return s.Import(ctx, folder, progress)
	}
	folder.importing.Lock()
	defer folder.importing.Unlock()
	root, err := s.importView(ctx, v, &folder.imported, progress)
	if err != nil {
		return cid.Undef, fmt.Errorf("import %s: %w", folder.dir, err)
	}
	return root, nil
}

// imported has what files held when they were read, by their paths on disk.
type imported map[string]importedFile

type importedFile struct {
	stamp stamp
	link  ipld.Link
}

// recall gives a link to each file that need not be read, and lists the others.
func (s *Store) recall(known imported, files []*node) (links map[*node]*ipld.Link, unread []*node, bytes int64) {
	links = make(map[*node]*ipld.Link, len(files))
	for _, file := range files {
		if last, ok := known[file.real]; ok && last.stamp == file.stamp && s.hasFile(last.link.Cid) {
			links[file] = &last.link
		} else {
			unread, bytes = append(unread, file), bytes+file.size
		}
	}
	return links, unread, bytes
}

// remember leaves out a file that was saved so shortly before it was listed that
// another save could go unseen.
func remember(v *view, links map[*node]*ipld.Link) imported {
	known := make(imported, len(links))
	for file, link := range links {
		if file.stamp.settledBy(v.listed) {
			known[file.real] = importedFile{file.stamp, *link}
		}
	}
	return known
}

// hasFile reports whether none of an imported file's blocks has been collected since.
func (s *Store) hasFile(c cid.Cid) bool {
	key, err := packs.KeyOf(c)
	if err != nil {
		return false
	}
	if c.Type() == cid.Raw {
		_, ok := s.packs.Size(key)
		return ok
	}
	data, ok := s.packs.Get(key)
	if !ok {
		return false
	}
	links, _, err := decodeNode(data)
	for _, link := range links {
		if !s.hasFile(link.Cid) {
			return false
		}
	}
	return err == nil
}
