package ledger

import (
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
)

// memDisk is one folder in memory that knows what has been synced.
type memDisk struct {
	mu sync.Mutex
	// names is what a process sees, and syncedNames what a power cut is sure to leave.
	names, syncedNames map[string]*inode
	// before is called, with mu held, at each change, and may refuse it.
	before func(op string) error
	// gate, unless nil, holds up each sync until it can receive.
	gate           chan struct{}
	syncs, written int
	openFiles      int
}

type inode struct{ data, synced []byte }

func newMemDisk() *memDisk {
	return &memDisk{names: map[string]*inode{}, syncedNames: map[string]*inode{}}
}

func (d *memDisk) locked(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

func (d *memDisk) change(op string, do func()) (err error) {
	d.locked(func() {
		if d.before != nil {
			err = d.before(op)
		}
		if err == nil {
			do()
		}
	})
	return err
}

func (d *memDisk) setFull(full bool) {
	d.locked(func() {
		d.before = func(op string) error {
			if full && op == "write" {
				return &fs.PathError{Op: op, Path: "a file", Err: syscall.ENOSPC}
			}
			return nil
		}
	})
}

// killed is what a killed process leaves: all is there, and no more of it is synced.
func (d *memDisk) killed() *memDisk {
	after, copies := newMemDisk(), map[*inode]*inode{}
	clone := func(n *inode) *inode {
		if copies[n] == nil {
			copies[n] = &inode{slices.Clone(n.data), slices.Clone(n.synced)}
		}
		return copies[n]
	}
	for name, n := range d.names {
		after.names[name] = clone(n)
	}
	for name, n := range d.syncedNames {
		after.syncedNames[name] = clone(n)
	}
	return after
}

// powerCut keeps what was synced, and of the rest any names and any 16-byte pieces.
func (d *memDisk) powerCut(rng *rand.Rand) *memDisk {
	after, either := newMemDisk(), maps.Clone(d.names)
	maps.Copy(either, d.syncedNames)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		n := []*inode{d.names[name], d.syncedNames[name]}[rng.IntN(2)]
		if n == nil {
			continue
		}
		short, long := min(len(n.data), len(n.synced)), max(len(n.data), len(n.synced))
		data := make([]byte, short+rng.IntN(long-short+1))
		copy(data, n.synced)
		for at := 0; at < min(len(data), len(n.data)); at += 16 {
			if rng.IntN(4) > 0 {
				copy(data[at:], n.data[at:min(at+16, len(n.data))])
			}
		}
		after.names[name] = &inode{data, slices.Clone(data)}
	}
	after.syncedNames = maps.Clone(after.names)
	return after
}

func (d *memDisk) open(path string, flag int) (file, error) {
	name := filepath.Base(path)
	if flag&os.O_CREATE != 0 {
		if err := d.change("create", func() { d.names[name] = &inode{} }); err != nil {
			return nil, err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.names[name] == nil {
		return nil, fs.ErrNotExist
	}
	d.openFiles++
	return &memFile{disk: d, inode: d.names[name]}, nil
}

func (d *memDisk) list(string) (names []string, _ error) {
	d.locked(func() { names = slices.Sorted(maps.Keys(d.names)) })
	return names, nil
}

func (d *memDisk) rename(from, to string) error {
	return d.change("rename", func() {
		d.names[filepath.Base(to)] = d.names[filepath.Base(from)]
		delete(d.names, filepath.Base(from))
	})
}

func (d *memDisk) remove(path string) error {
	return d.change("remove", func() { delete(d.names, filepath.Base(path)) })
}

func (d *memDisk) makeDir(string) error { return nil }

func (d *memDisk) syncDir(string) error {
	return d.change("syncDir", func() { d.syncedNames = maps.Clone(d.names) })
}

type memFile struct {
	disk *memDisk
	*inode
	closed bool
}

func (f *memFile) ReadAt(p []byte, offset int64) (n int, err error) {
	f.disk.locked(func() {
		if n = copy(p, f.data[min(int(offset), len(f.data)):]); n < len(p) {
			err = io.EOF
		}
		if f.closed {
			n, err = 0, fs.ErrClosed
		}
	})
	return n, err
}

// WriteAt writes in two halves, so that a write can be cut off.
func (f *memFile) WriteAt(p []byte, offset int64) (n int, err error) {
	for _, half := range [][]byte{p[:len(p)/2], p[len(p)/2:]} {
		err := f.disk.change("write", func() {
			at := int(offset) + n
			f.data = append(f.data, make([]byte, max(0, at+len(half)-len(f.data)))...)
			n += copy(f.data[at:], half)
			f.disk.written += len(half)
		})
		if err != nil {
			return n, err
		}
	}
	return n, nil
}

func (f *memFile) Seek(int64, int) (size int64, _ error) {
	f.disk.locked(func() { size = int64(len(f.data)) })
	return size, nil
}

func (f *memFile) Sync() error {
	var gate chan struct{}
	if f.disk.locked(func() { gate = f.disk.gate }); gate != nil {
		<-gate
	}
	return f.disk.change("sync", func() {
		f.synced = append(f.synced[:0], f.data...)
		f.disk.syncs++
	})
}

func (f *memFile) Truncate(size int64) error {
	return f.disk.change("truncate", func() { f.data = f.data[:size] })
}

func (f *memFile) Close() error {
	f.disk.locked(func() {
		f.closed = true
		f.disk.openFiles--
	})
	return nil
}
