package gallery

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/ipfs/go-cid"

	"paranode/assets"
)

var (
	// ErrWarning marks the report of an asset that is shown, but not in full.
	ErrWarning = errors.New("warning")
	errNoMesh  = errors.New("links need the mesh: play the world, or copy the file into it")
	errTooMany = fmt.Errorf("a world can use at most %d assets at a time", maxAssets)
)

// Files are the files of one version of a namespace.
type Files interface {
	// Find gives a file's path as it is stored, or fs.ErrNotExist. A script may
	// be waiting, so it should not use the network.
	Find(ctx context.Context, path string) (string, error)
	// ReadFile reads a file of at most limit bytes, which are then the caller's.
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
}

// Config says where a gallery finds assets. A load is tried again if it fails
// with assets.ErrUnavailable, or an error whose Timeout method returns true.
type Config struct {
	// Files are those that the scripts came from, until Switch.
	Files Files
	// Open gives the files that a link leads to, and the path within them. With
	// Background they are followed if they are an Edition.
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
	cfg  Config
	ctx  context.Context
	stop context.CancelFunc
	// A load that is decoding keeps its turn at fetching.
	fetching, decoding, decodingSound turns
	downloads                         downloads
	// reeling has a place for each action that may be read at a time.
	reeling chan struct{}

	loaders, followers sync.WaitGroup
	pending, version   atomic.Int64
	reports            reports
	rework             rework

	mu     sync.Mutex
	assets map[key]*Asset
	// spelt has the first asset of each folded key.
	spelt map[key]*Asset
	// unused lists the assets that have no holds, longest unused first.
	unused list.List
	age    int64
	// admitted counts the assets that there have ever been.
	admitted int64
	// Of the budget, used is taken, and spare of that by unused assets.
	budget, used, spare weight
	home                *origin
	linked              map[string]*origin
}

// Stats say what a gallery keeps.
type Stats struct {
	// Assets counts all, and Unused those of them that have no holds.
	Assets, Unused int
	// Colliders and scenes count as meshes, and height maps and fonts as pictures.
	MeshBytes, PictureBytes, SoundBytes int64
}

// New returns an empty gallery, which must be closed.
func New(cfg Config) *Gallery {
	ctx, stop := context.WithCancel(context.Background())
	return &Gallery{
		cfg: cfg, ctx: ctx, stop: stop,
		fetching:      turns{free: maxLoading},
		reeling:       make(chan struct{}, maxLoading),
		decoding:      turns{free: 1},
		decodingSound: turns{free: 1},
		downloads:     downloads{files: map[cid.Cid]assets.Progress{}},
		reports:       reports{to: cfg.Report, errors: map[digest]bool{}, warnings: map[digest]bool{}},
		rework:        rework{seen: map[digest]bool{}},
		assets:        map[key]*Asset{},
		spelt:         map[key]*Asset{},
		budget:        weight{meshes: maxMeshBytes, pictures: maxPictureBytes, sounds: maxSoundBytes},
		home:          &origin{files: cfg.Files},
		linked:        map[string]*origin{},
	}
}

// Load takes a hold on the asset at a path that Resolve gave, and starts to
// load it if it is new. It fails only when the gallery is full of held assets.
func (g *Gallery) Load(kind Kind, path string) (*Asset, error) {
	return g.request(key{kind, path}, false)
}

// Preload starts to load an asset that nothing uses yet, after all that are used.
// One that is already on its way keeps its place. A full gallery ignores it.
func (g *Gallery) Preload(kind Kind, path string) {
	a, _ := g.request(key{kind, path}, true)
	a.Release()
}

func (g *Gallery) request(k key, ahead bool) (*Asset, error) {
	a, loadNow, err := g.admit(g.respell(k), ahead)
	if loadNow {
		a.timedOut.Store(g.attempt(a))
	}
	return a, err
}

func (g *Gallery) admit(k key, ahead bool) (a *Asset, loadNow bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if a := g.assets[k]; a != nil && a.unused != nil && g.wouldNowFit(a) {
		g.free(a)
	}
	if a := g.assets[k]; a != nil {
		if g.hold(a); a.ahead && !ahead {
			a.ahead = false
			a.Want(0)
		}
		// With no goroutine to try again, the next request does.
		return a, a.timedOut.Swap(false), nil
	}
	if len(g.assets) == maxAssets {
		if g.unused.Len() == 0 {
			return nil, false, errTooMany
		}
		g.free(assetOf(g.unused.Front()))
	}
	g.admitted++
	a = &Asset{key: k, folded: k.fold(), gallery: g, holds: 1, serial: g.admitted, ahead: ahead}
	if ahead {
		a.Want(math.Inf(1))
	}
	a.ctx, a.stop = context.WithCancel(g.ctx)
	if !isLink(k.path) && !isBuiltin(k.path) {
		a.origin, a.within = g.home, k.path
	}
	if g.assets[k] = a; g.spelt[a.folded] == nil {
		g.spelt[a.folded] = a
	}
	if g.ctx.Err() != nil {
		return a, false, nil
	}
	if !g.cfg.Background || isBuiltin(k.path) {
		return a, true, nil
	}
	a.pending = true
	g.pending.Add(1)
	g.wake(a)
	return a, false, nil
}

// Pending counts the assets whose first attempt to load has not ended. One that
// timed out does not count while it waits for another, nor does a refresh.
func (g *Gallery) Pending() int { return int(g.pending.Load()) }

// Version grows whenever what an asset shows has changed. It does so before
// Pending falls.
func (g *Gallery) Version() int64 { return g.version.Load() }

// Stats counts what is kept now.
func (g *Gallery) Stats() Stats {
	g.mu.Lock()
	defer g.mu.Unlock()
	return Stats{
		Assets: len(g.assets), Unused: g.unused.Len(),
		MeshBytes: g.used.meshes, PictureBytes: g.used.pictures, SoundBytes: g.used.sounds,
	}
}

// Close stops the loading and waits for it. It can be called twice, and holds
// need not be released first.
func (g *Gallery) Close() {
	g.mu.Lock()
	g.stop()
	g.mu.Unlock()
	g.loaders.Wait()
	g.followers.Wait()
}
