package watch

import (
	"context"
	"encoding/binary"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"paranode/node/internal/pause"
)

// poll compares surveys until ctx ends.
func (w *Watcher) poll(ctx context.Context, seen uint64) {
	var took time.Duration
	// A second save may have left the size and time as they were, so each change is
	// followed by one more signal, when the clock must have moved on.
	echo := time.Now().Add(coarseTick)
	for {
		wait := max(auditInterval, auditShare*took)
		if w.deaf.Load() {
			wait = max(pollInterval, pollShare*took)
		}
		if !pause.For(ctx, wait) {
			return
		}
		began := time.Now()
		now := survey(w.dir)
		switch took = time.Since(began); {
		case now != seen:
			seen, echo = now, began.Add(coarseTick)
			w.signal()
		case w.deaf.Load() && !echo.IsZero() && began.After(echo):
			echo = time.Time{}
			w.signal()
		}
	}
}

// survey sums up the names, sizes, times and links of what is in a folder.
func survey(dir string) uint64 {
	sum := fnv.New64a()
	var line []byte
	_ = walk(dir, func(path string, entry fs.DirEntry) error {
		if !entry.IsDir() && Scratch(entry.Name()) {
			return nil
		}
		line = append(append(line[:0], path...), 0)
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			for _, number := range []int64{info.Size(), info.ModTime().UnixNano(), int64(info.Mode())} {
				line = binary.AppendVarint(line, number)
			}
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			target, _ := os.Readlink(path)
			line = append(line, target...)
		}
		_, err := sum.Write(line)
		return err
	})
	return sum.Sum64()
}

// walk visits all that can be read in a folder but dot-files, each folder before it is
// listed. It need not follow the links within: those that count lead to what it visits.
func walk(dir string, visit func(string, fs.DirEntry) error) error {
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil //nolint:nilerr // a folder that is not there holds nothing
	}
	count := 0
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, unread error) error {
		switch count++; {
		case count > maxEntries:
			return fs.SkipAll
		case unread == nil && (path == root || !strings.HasPrefix(entry.Name(), ".")):
			return visit(path, entry)
		case unread == nil && entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}
