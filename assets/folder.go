package assets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"paranode/assets/internal/oserr"
)

// Folder is the publishable view of a folder on disk. Dot-files and dot-folders
// are not in it, nor special files, nor what a symlink reaches outside the
// folder or in a dot-path; other symlinks are followed.
//
// A subfolder is listed when first needed, and the list kept until the next
// [Folder.Files] or [Store.Import]; contents are always read afresh. It is safe
// for concurrent use.
type Folder struct {
	// Omit, unless nil, leaves files out by their names, from the next Files or Import on.
	Omit func(name string) bool

	dir     string // absolute and free of symlinks
	view    atomic.Pointer[view]
	skipped atomic.Pointer[[]string]
}

// OpenFolder checks that dir is a folder, and reads nothing yet.
func OpenFolder(dir string) (*Folder, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	if err != nil {
		return nil, fmt.Errorf("open folder %s: %w: check the path", dir, oserr.WithoutPath(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("open folder %s: it is a file: give the folder that holds it", dir)
	}
	f := &Folder{dir: resolved}
	f.view.Store(newView(resolved))
	return f, nil
}

// Find returns a file's path as stored: the exact match, or else the only one
// that differs just in letter case or Unicode normalisation. A backslash is a
// slash. If there is none, the error wraps [fs.ErrNotExist].
func (f *Folder) Find(ctx context.Context, path string) (string, error) {
	return findPath(ctx, f.view.Load().root, path)
}

// ReadFile returns the file that Find finds, unless it has more than limit bytes.
func (f *Folder) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	n, file, size, err := f.open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := checkSize(n, size, limit); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("read %v: %w", n, oserr.WithoutPath(err))
	}
	return data, nil
}

func (f *Folder) open(ctx context.Context, path string) (n *node, file *os.File, size int64, err error) {
	if n, err = find(ctx, f.view.Load().root, path, isFile); err != nil {
		return nil, nil, 0, err
	}
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return nil, nil, 0, fmt.Errorf("read %v: %w", n, err)
	}
	defer root.Close()
	// The listing may be old, and the file a symlink by now.
	resolved, err := resolve(f.dir, filepath.FromSlash(n.path))
	if err != nil {
		return nil, nil, 0, fmt.Errorf("read %v: %w: %w", n, fs.ErrNotExist, err)
	}
	if file, size, err = openRegular(root, resolved); err != nil {
		return nil, nil, 0, fmt.Errorf("read %v: %w", n, err)
	}
	return n, file, size, nil
}

// Files lists the folder afresh and returns its files, sorted by path.
func (f *Folder) Files(ctx context.Context) ([]Entry, error) {
	v, err := f.scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", f.dir, err)
	}
	return v.root.entries(), nil
}

// Skipped returns what the last Import or Files left out, other than dot-files,
// each as "path: why".
func (f *Folder) Skipped() []string {
	if skipped := f.skipped.Load(); skipped != nil {
		return slices.Clone(*skipped)
	}
	return nil
}

// scan lists the whole folder into a new view, which Find then uses too.
func (f *Folder) scan(ctx context.Context) (*view, error) {
	v := newView(f.dir)
	v.omit, v.listed = f.Omit, time.Now()
	if err := v.listAll(ctx, v.root, &tally{}); err != nil {
		return nil, err
	}
	slices.Sort(v.skipped)
	f.skipped.Store(&v.skipped)
	f.view.Store(v)
	return v, nil
}

// openRegular neither leaves root nor waits on a pipe, even if the file has
// been replaced since it was listed.
func openRegular(root *os.Root, path string) (*os.File, int64, error) {
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, oserr.WithoutPath(err)
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errSpecial
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}
