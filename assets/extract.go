package assets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"paranode/assets/internal/stage"
)

// Extract fetches what path names and writes it to disk: "" is the whole
// release. A folder's contents go into out. A file goes to out, or inside it if
// out is a folder or ends in a separator. Files in the way are replaced, but
// only when everything has arrived: after a failure out is as it was.
func (r *Release) Extract(ctx context.Context, path, out string, progress func(Progress)) (files int, bytes int64, err error) {
	top, err := find(ctx, r.root, path, func(*node) bool { return true })
	if err != nil {
		return 0, 0, fmt.Errorf("release %s: %w", r.Root(), err)
	}
	if out == "" {
		return 0, 0, errors.New("extract: no target was given: name a file or folder to write")
	}
	list, bytes := top.files()
	if err := r.quota.admit(bytes); err != nil {
		return 0, 0, fmt.Errorf("release %s: %w", r.Root(), err)
	}
	dir, rename := destination(top, out)
	area, err := stage.New(dir)
	if err != nil {
		return 0, 0, fmt.Errorf("write %s: %w", out, err)
	}
	defer func() { err = errors.Join(err, area.Close()) }()

	top.each(func(n *node) {
		if n.dir != nil && n != top && err == nil {
			err = area.Mkdir(rename(n))
		}
	})
	if err != nil {
		return 0, 0, fmt.Errorf("write %s: %w", out, err)
	}
	err = r.stream(ctx, list, progress, func(n *node, offset int64, data []byte) error {
		return area.Write(rename(n), n.size, offset, data)
	})
	if err != nil {
		return 0, 0, err
	}
	if err := area.Commit(); err != nil {
		return 0, 0, fmt.Errorf("write %s: %w", out, err)
	}
	return len(list), bytes, nil
}

// destination returns the folder to write in, and each node's path within it.
func destination(top *node, out string) (dir string, rename func(*node) string) {
	if top.dir != nil {
		prefix := top.childPath("")
		return out, func(n *node) string { return filepath.FromSlash(strings.TrimPrefix(n.path, prefix)) }
	}
	if info, err := os.Stat(out); (err == nil && info.IsDir()) || os.IsPathSeparator(out[len(out)-1]) {
		return out, (*node).name
	}
	return filepath.Dir(out), func(*node) string { return filepath.Base(out) }
}
