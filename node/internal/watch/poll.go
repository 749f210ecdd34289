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
)

// poll compares surveys until ctx ends.
func (w *Watcher) poll(ctx context.Context, seen uint64, audit time.Duration) {
	interval, share, deaf := audit, time.Duration(auditShare), w.deaf
	var took time.Duration
	// With no events, a second save may have left the size and time as they were. So each
	// change is followed by one more signal, when the clock must have moved on.
	echo := time.Now().Add(coarseTick)
	for {
		select {
		case <-time.After(max(interval, share*took)):
		case <-deaf:
			interval, share, deaf = pollInterval, pollShare, nil
		case <-ctx.Done():
			return
		}
		// An audit would find the saves that events have told of, and its signal would
		// spoil the reading of the latest. So it waits for a lull.
		if deaf != nil && w.heard.Swap(false) {
			continue
		}
		began := time.Now()
		now := survey(w.dir)
		switch took = time.Since(began); {
		case now != seen:
			seen, echo = now, began.Add(coarseTick)
			w.signal()
		case deaf == nil && !echo.IsZero() && began.After(echo):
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
