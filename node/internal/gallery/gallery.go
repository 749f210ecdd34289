package gallery

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

var (
	// ErrWarning marks the report of an asset that is shown, but not in full.
	ErrWarning = errors.New("warning")
	errTooMany = fmt.Errorf("a world can load at most %d assets", maxAssets)
)

// Files are the files of one version of a namespace.
type Files interface {
	// Find gives a file's path as it is stored, or fs.ErrNotExist.
	Find(ctx context.Context, path string) (string, error)
	// ReadFile reads a file of at most limit bytes.
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
}

// Config says where a gallery finds assets. A load is tried again if it fails
// with assets.ErrUnavailable, or an error whose Timeout method returns true.
type Config struct {
	Files Files
	// Open gives the files that a link leads to, and the path within them.
	// Without it, links do not load.
	Open func(ctx context.Context, link string) (Files, string, error)
	// Background loads on goroutines. Otherwise Load does the work before it
	// returns, which makes a run repeatable.
	Background bool
	// Report takes what went wrong with an asset, one call at a time.
	Report func(error)
}

// Gallery is safe for use by several goroutines.
type Gallery struct {
	cfg   Config
	ctx   context.Context
	stop  context.CancelFunc
	turns chan struct{}
	// decoding is held by the one load that decodes, and guards room.
	decoding chan struct{}
	room     weight

	loaders          sync.WaitGroup
	pending, version atomic.Int64

	reporting sync.Mutex

	mu     sync.Mutex
	assets map[key]*Asset
}

type key struct {
	kind Kind
	path string
}

// New returns an empty gallery.
func New(cfg Config) *Gallery {
	ctx, stop := context.WithCancel(context.Background())
	return &Gallery{
		cfg: cfg, ctx: ctx, stop: stop,
		turns:    make(chan struct{}, maxLoading),
		assets:   map[key]*Asset{},
		decoding: make(chan struct{}, 1),
		room:     weight{meshes: maxMeshBytes, pictures: maxPictureBytes},
	}
}

// Load returns the asset at a path that Resolve gave, and starts to load it if
// it is new. It fails only when the gallery is full.
func (g *Gallery) Load(kind Kind, path string) (*Asset, error) {
	a, loadNow, err := g.admit(key{kind, path})
	if loadNow {
		a.timedOut.Store(g.attempt(a))
	}
	return a, err
}

func (g *Gallery) admit(k key) (a *Asset, loadNow bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if a := g.assets[k]; a != nil {
		// With no goroutine to try again, the next request does.
		return a, a.timedOut.Swap(false), nil
	}
	if len(g.assets) == maxAssets {
		return nil, false, errTooMany
	}
	a = &Asset{key: k}
	g.assets[k] = a
	if g.ctx.Err() != nil {
		return a, false, nil
	}
	if !g.cfg.Background || isBuiltin(k.path) {
		return a, true, nil
	}
	g.pending.Add(1)
	g.loaders.Go(func() { g.persist(a) })
	return a, false, nil
}

// persist loads an asset, for as long as the network is the only obstacle.
func (g *Gallery) persist(a *Asset) {
	again := g.attempt(a)
	g.pending.Add(-1)
	for wait := firstRetry; again; wait = min(2*wait, lastRetry) {
		select {
		case <-time.After(wait):
			again = g.attempt(a)
		case <-g.ctx.Done():
			return
		}
	}
}

// Pending counts the assets that have nothing to show yet. One that timed out
// has its stand-in, and does not count while it waits for another try.
func (g *Gallery) Pending() int { return int(g.pending.Load()) }

// Version grows whenever what an asset shows has changed. It does so before
// Pending falls.
func (g *Gallery) Version() int64 { return g.version.Load() }

// Close stops the loading and waits for it. It can be called twice.
func (g *Gallery) Close() {
	g.mu.Lock()
	g.stop()
	g.mu.Unlock()
	g.loaders.Wait()
}
