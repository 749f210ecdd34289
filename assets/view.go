package assets

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"paranode/assets/internal/oserr"
)

// Why something on disk is not part of a Folder.
var (
	errSpecial = errors.New("not a regular file or folder")
	errBroken  = errors.New("a symlink that leads nowhere")
	errOutside = errors.New("a symlink that leads outside the folder")
	errHidden  = errors.New("a symlink that leads to a dot-file or into a dot-folder")
	errLoop    = errors.New("a symlink loop")
)

// view is one reading of a folder on disk, made as its parts are needed.
type view struct {
	dir  string
	root *node
	// omit is nil, or the Folder's.
	omit func(name string) bool
	// listed is when listAll began, if it has.
	listed time.Time

	mu      sync.Mutex
	skipped []string
	badName error // the first name that cannot be published
}

func newView(dir string) *view {
	v := &view{dir: dir, root: &node{real: "."}}
	v.makeFolder(v.root, nil)
	return v
}

// makeFolder has n listed on first use. above holds the real paths of the
// folders that lead to it.
func (v *view) makeFolder(n *node, above []string) {
	n.dir = &directory{list: sync.OnceValue(func() error {
		return v.list(n, append(slices.Clip(above), n.real))
	})}
}

func (v *view) list(parent *node, above []string) error {
	entries, err := os.ReadDir(filepath.Join(v.dir, parent.real))
	if err != nil {
		return fmt.Errorf("read %v: %w", parent, oserr.WithoutPath(err))
	}
	for _, entry := range entries {
		if hidden(entry.Name()) || v.omit != nil && !entry.IsDir() && v.omit(entry.Name()) {
			continue
		}
		n := &node{path: parent.childPath(entry.Name()), real: filepath.Join(parent.real, entry.Name())}
		if err := v.classify(n, entry.Type(), above); err != nil {
			v.skip(n, err, false)
		} else if err := checkName(entry.Name()); err != nil {
			v.skip(n, err, true)
		} else {
			parent.dir.children = append(parent.dir.children, n)
		}
	}
	return nil
}

// classify makes n a file or a folder, or says why it is left out.
func (v *view) classify(n *node, mode fs.FileMode, above []string) (err error) {
	if mode&fs.ModeSymlink != 0 {
		if n.real, err = resolve(v.dir, n.real); err != nil {
			return err
		}
		info, err := os.Lstat(filepath.Join(v.dir, n.real))
		if err != nil {
			return errBroken
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsRegular():
	case !mode.IsDir():
		return errSpecial
	case slices.Contains(above, n.real):
		return errLoop
	default:
		v.makeFolder(n, above)
	}
	return nil
}

func (v *view) skip(n *node, why error, badName bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.skipped = append(v.skipped, fmt.Sprintf("%s: %v", n.path, why))
	if badName && v.badName == nil {
		v.badName = fmt.Errorf("%v: %w: rename it", n, why)
	}
}

// listAll lists all below n and learns the files' sizes. It must finish before
// the view is shared.
func (v *view) listAll(ctx context.Context, n *node, t *tally) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if n.dir == nil {
		stamp, err := stampAt(filepath.Join(v.dir, n.real))
		if err != nil {
			return fmt.Errorf("read %v: %w", n, oserr.WithoutPath(err))
		}
		n.size, n.stamp = stamp.size, stamp
		return t.addBytes(uint64(n.size))
	}
	if err := n.dir.load(); err != nil {
		return err
	}
	for _, child := range n.dir.children {
		if err := t.addEntry(child); err != nil {
			return err
		}
		if err := v.listAll(ctx, child, t); err != nil {
			return err
		}
	}
	return nil
}

// resolve follows the symlinks in a path from dir, and refuses one that ends
// outside dir or in a dot-path.
func resolve(dir, path string) (string, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(dir, path))
	if err != nil {
		return "", errBroken
	}
	inside, err := filepath.Rel(dir, target)
	if err != nil || !filepath.IsLocal(inside) {
		return "", errOutside
	}
	if inside != "." && slices.ContainsFunc(strings.Split(filepath.ToSlash(inside), "/"), hidden) {
		return "", errHidden
	}
	return inside, nil
}
