package assets

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ipfs/go-cid"
)

// Entry is a file of a folder or a release.
type Entry struct {
	Path string // from the root, with slashes
	Size int64
}

// node is a file or a folder in the tree that Folder and Release share.
type node struct {
	path string // "" for the root
	size int64
	dir  *directory // nil for a file

	cid   cid.Cid // in a Release
	real  string  // in a Folder: the path on disk from its root, free of symlinks
	stamp stamp   // in a Folder that has been listed whole
}

func (n *node) name() string { return n.path[strings.LastIndexByte(n.path, '/')+1:] }

func (n *node) childPath(name string) string {
	if n.path == "" {
		return name
	}
	return n.path + "/" + name
}

// String names a node in errors.
func (n *node) String() string {
	if n.path == "" {
		return "the top folder"
	}
	return fmt.Sprintf("%q", n.path)
}

// each calls visit for n and all below it, a folder before its contents. The
// folders must have been listed.
func (n *node) each(visit func(*node)) {
	visit(n)
	if n.dir != nil {
		for _, child := range n.dir.children {
			child.each(visit)
		}
	}
}

// files returns the files at or below n, sorted by path, and their total size.
func (n *node) files() (files []*node, size int64) { return n.filesWhere(nil) }

// filesWhere is files for those that want accepts, or all if it is nil.
func (n *node) filesWhere(want func(path string) bool) (files []*node, size int64) {
	n.each(func(n *node) {
		if n.dir == nil && (want == nil || want(n.path)) {
			files, size = append(files, n), size+n.size
		}
	})
	slices.SortFunc(files, byPath)
	return files, size
}

func (n *node) entries() []Entry {
	files, _ := n.files()
	entries := make([]Entry, len(files))
	for i, f := range files {
		entries[i] = Entry{f.path, f.size}
	}
	return entries
}

func byPath(a, b *node) int { return strings.Compare(a.path, b.path) }

// directory is what a folder holds.
type directory struct {
	children []*node            // sorted
	list     func() error       // fills children on first use; nil if they are there
	folded   map[string][]*node // by folded name, built on the first inexact lookup
	foldOnce sync.Once
}

func (d *directory) load() error {
	if d.list == nil {
		return nil
	}
	return d.list()
}

func (d *directory) exact(name string) []*node {
	i, ok := slices.BinarySearchFunc(d.children, name, func(n *node, name string) int {
		return strings.Compare(n.name(), name)
	})
	if !ok {
		return nil
	}
	return d.children[i : i+1]
}

func (d *directory) similar(name string) []*node {
	d.foldOnce.Do(func() {
		d.folded = make(map[string][]*node, len(d.children))
		for _, n := range d.children {
			key := Fold(n.name())
			d.folded[key] = append(d.folded[key], n)
		}
	})
	return d.folded[Fold(name)]
}

// tally applies the limits on a release as its tree is discovered.
type tally struct {
	entries, pathBytes int
	bytes              int64
}

func (t *tally) addEntry(n *node) error {
	t.entries++
	t.pathBytes += len(n.path)
	switch {
	case len(n.path) > maxPathBytes:
		return fmt.Errorf("path %.80q… is longer than %d bytes", n.path, maxPathBytes)
	case strings.Count(n.path, "/") >= maxDepth:
		return fmt.Errorf("%v is more than %d folders deep", n, maxDepth)
	case t.entries > maxEntries:
		return fmt.Errorf("it has more than %d files and folders", maxEntries)
	case t.pathBytes > maxAllPathBytes:
		return fmt.Errorf("its paths come to more than %d MiB", maxAllPathBytes>>20)
	}
	return nil
}

func (t *tally) addBytes(size uint64) error {
	if size > uint64(maxReleaseBytes-t.bytes) {
		return fmt.Errorf("it is larger than %d GiB", maxReleaseBytes>>30)
	}
	t.bytes += int64(size)
	return nil
}
