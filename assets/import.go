package assets

import (
	"context"
	"fmt"
	"os"

	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"
)

// Import stores the folder as it now is and returns the release's CID, which
// depends only on names and contents. The release is durable on return.
func (s *Store) Import(ctx context.Context, folder *Folder, progress func(Progress)) (root cid.Cid, err error) {
	v, err := folder.scan(ctx)
	if err == nil {
		root, err = s.importView(ctx, v, func(*node) *ipld.Link { return nil }, progress)
	}
	if err != nil {
		return cid.Undef, fmt.Errorf("import %s: %w", folder.dir, err)
	}
	return root, nil
}

// importView reads the files to which recall gives no link, and notes all for next time.
func (s *Store) importView(ctx context.Context, v *view, recall func(*node) *ipld.Link, progress func(Progress)) (cid.Cid, error) {
	defer s.Guard()()
	commit := s.packs.Begin()
	if v.badName != nil {
		return cid.Undef, v.badName
	}
	disk, err := os.OpenRoot(v.dir)
	if err != nil {
		return cid.Undef, err
	}
	defer disk.Close()

	files, _ := v.root.files()
	stored, total := make([]storedFile, len(files)), int64(0)
	var unread []*storedFile
	for i, file := range files {
		if stored[i] = (storedFile{node: file, link: recall(file)}); stored[i].link == nil {
			unread, total = append(unread, &stored[i]), total+file.size
		}
	}
	im := newImporter(disk, s.packs, newMeter(total, progress))
	if err := im.addFiles(ctx, unread); err != nil {
		return cid.Undef, err
	}
	links, known := make(map[*node]*ipld.Link, len(files)), make(imported, len(files))
	for _, file := range stored {
		// Another save could go unseen in a file that was saved just before it was listed.
		if links[file.node] = file.link; !file.stirred && file.node.stamp.settledBy(v.listed) {
			known[versionOf(file.node)] = *file.link
		}
	}
	s.imports.save(v.dir, known)
	root, err := im.addFolder(ctx, v.root, links)
	if err != nil {
		return cid.Undef, err
	}
	return root.Cid, commit()
}
