package gallery

import (
	"context"
	"sync"

	"github.com/ipfs/go-cid"

	"paranode/assets"
)

// remote is Files whose sizes are known before their contents are fetched.
type remote interface {
	Stat(ctx context.Context, path string) (id cid.Cid, size int64, err error)
	Download(ctx context.Context, path string, limit int64, progress func(assets.Progress)) ([]byte, error)
}

// downloads adds up the remote files that have been asked for, each once.
type downloads struct {
	mu    sync.Mutex
	files map[cid.Cid]assets.Progress
	sum   assets.Progress
}

// Downloaded is the bytes of the remote files asked for so far, and those that
// have come. A file that failed to come is left out until it is tried again.
func (g *Gallery) Downloaded() assets.Progress {
	g.downloads.mu.Lock()
	defer g.downloads.mu.Unlock()
	return g.downloads.sum
}

// expect counts an asset's own file while it still waits for a turn, and gives
// the function to call when its attempt is over.
func (g *Gallery) expect(a *Asset) (settle func()) {
	g.mu.Lock()
	var files Files
	path := a.within
	if a.origin != nil && a.pending {
		files = a.origin.files
	}
	g.mu.Unlock()
	if r, ok := files.(remote); ok {
		if id, size, err := r.Stat(a.ctx, path); err == nil && size <= a.kind.maxBytes() {
			g.downloads.advance(id, assets.Progress{Total: size})
			return func() { g.downloads.settle(id) }
		}
	}
	return func() {}
}

// read is files.ReadFile, counted.
func (d *downloads) read(ctx context.Context, files Files, path string, limit int64) ([]byte, error) {
	r, ok := files.(remote)
	if !ok {
		return files.ReadFile(ctx, path, limit)
	}
	id, _, err := r.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	defer d.settle(id)
	return r.Download(ctx, path, limit, func(p assets.Progress) { d.advance(id, p) })
}

func (d *downloads) advance(id cid.Cid, p assets.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	old, known := d.files[id]
	if !known && len(d.files) == maxDownloads {
		// Those that are whole stay in the sum, and count again if read again.
		for other, q := range d.files {
			if q.Done == q.Total {
				delete(d.files, other)
			}
		}
	}
	p.Done = max(p.Done, old.Done)
	d.files[id] = p
	d.sum.Done += p.Done - old.Done
	d.sum.Total += p.Total - old.Total
}

// settle forgets a file that has not all come.
func (d *downloads) settle(id cid.Cid) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p := d.files[id]; p.Done < p.Total {
		delete(d.files, id)
		d.sum.Done -= p.Done
		d.sum.Total -= p.Total
	}
}
