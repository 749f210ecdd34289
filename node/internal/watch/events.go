package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// subscription is to the events of the folders as they were at one time.
type subscription struct {
	*fsnotify.Watcher
	root    os.FileInfo
	folders map[string]bool
}

// subscribe gives nil if the system has no more watches.
func (w *Watcher) subscribe() *subscription {
	s := &subscription{folders: map[string]bool{}}
	s.root, _ = os.Stat(w.dir) // listen notices when it comes
	sameFolder(s.root, s.root) // Windows reads a file's identity only when first asked
	var err error
	if s.Watcher, err = w.notify(); err == nil {
		if err = walk(w.dir, s.add); err != nil {
			_ = s.Close()
		}
	}
	if err != nil {
		close(w.deaf)
		w.warn(err)
		return nil
	}
	return s
}

func (s *subscription) add(path string, entry fs.DirEntry) error {
	if !entry.IsDir() {
		return nil
	}
	s.folders[path] = true
	if err := s.Add(path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// listen subscribes afresh whenever the set of folders has changed, since a watch that
// has been moved goes on under its old path.
func (w *Watcher) listen(ctx context.Context, s *subscription) {
	look := time.NewTicker(rootInterval)
	defer look.Stop()
	for s != nil {
		w.relay(ctx, s, look.C)
		if _ = s.Close(); ctx.Err() != nil {
			return
		}
		s = w.subscribe()
		w.signal() // for whatever happened between the two
	}
}

// relay returns when the subscription is out of date.
func (w *Watcher) relay(ctx context.Context, s *subscription, look <-chan time.Time) {
	for {
		select {
		case event := <-s.Events:
			if s.outdatedBy(event) {
				return
			}
			if name := filepath.Base(event.Name); !strings.HasPrefix(name, ".") && !Scratch(name) {
				w.heard.Store(true)
				w.signal()
			}
		case <-look:
			if now, _ := os.Stat(w.dir); !sameFolder(s.root, now) {
				return
			}
		case <-s.Errors: // events were lost
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *subscription) outdatedBy(event fsnotify.Event) bool {
	if s.folders[event.Name] {
		return event.Op != fsnotify.Write // which Windows says of a folder whose files change
	}
	if !event.Has(fsnotify.Create) || strings.HasPrefix(filepath.Base(event.Name), ".") {
		return false
	}
	info, err := os.Lstat(event.Name)
	return err == nil && info.IsDir()
}
