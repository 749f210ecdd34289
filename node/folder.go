package node

import (
	"context"
	"fmt"
	"path/filepath"

	"paranode/assets"
	"paranode/npl"
)

// source is an author's folder.
type source struct {
	// dir is absolute, with symbolic links resolved.
	dir    string
	folder *assets.Folder
	ns     *npl.Namespace
}

func openSource(ctx context.Context, dir string) (*source, error) {
	folder, err := assets.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	s := &source{folder: folder}
	if s.dir, err = filepath.Abs(dir); err == nil {
		s.dir, err = filepath.EvalSymlinks(s.dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", dir, err)
	}
	s.ns, err = npl.OpenNamespace(ctx, "", folder)
	return s, err
}

// check compares the manifest with the folder, and lists the folder's paths.
func (s *source) check(ctx context.Context) ([]string, error) {
	entries, err := s.folder.Files(ctx)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths, s.ns.CheckManifest(ctx, paths)
}
