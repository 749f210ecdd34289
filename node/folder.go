package node

import (
	"cmp"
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
	// ns is nil unless openSource has read the manifest.
	ns       *npl.Namespace
	reviewer reviewer
}

func openSource(ctx context.Context, dir string) (*source, error) {
	s, err := openFolder(dir)
	if err == nil {
		s.ns, err = npl.OpenNamespace(ctx, "", s.folder)
	}
	return s, err
}

func openFolder(dir string) (*source, error) {
	folder, err := assets.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	s := &source{folder: folder}
	if s.dir, err = realDir(dir); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", dir, err)
	}
	return s, nil
}

func realDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// label picks the folder's key in the home.
func (s *source) label() string { return labelOf(s.ns, s.dir) }

func labelOf(ns *npl.Namespace, dir string) string {
	return cmp.Or(ns.Manifest.Name, filepath.Base(dir))
}

// ownLabel is what this home calls a world that it publishes or develops, or else "".
// Other homes cannot know it, since a release does not hold its folder's name.
func (n *Node) ownLabel(name string) string {
	key, own := n.keyOf(name)
	if own && isDevKey(key) {
		return filepath.Base(key.Folder)
	}
	return key.Label
}

// paths lists the folder afresh.
func (s *source) paths(ctx context.Context) ([]string, error) { return s.folder.Paths(ctx) }

// check compares the manifest with the folder, and lists the folder's paths.
func (s *source) check(ctx context.Context) ([]string, error) {
	paths, err := s.paths(ctx)
	if err != nil {
		return nil, err
	}
	return paths, s.ns.CheckManifest(ctx, paths)
}
