package gallery

import (
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"

	"paranode/assets/model"
)

// Kind is what a file is to be decoded as.
type Kind string

// The kinds of asset.
const (
	Model   Kind = "model"
	Texture Kind = "texture"
)

// Asset is a model or a texture, which may still be on its way.
type Asset struct {
	key
	shown    atomic.Pointer[content]
	timedOut atomic.Bool
	reported map[string]bool // guarded by Gallery.reporting
}

// content is a decoded file: one of a model and a texture.
type content struct {
	model   *model.Model
	texture *model.Texture
	weight  weight
	// blurred says that a picture was reduced for want of room.
	blurred bool
}

// Model is nil until the asset has loaded or failed, and for a texture.
func (a *Asset) Model() *model.Model { return a.content().model }

// Texture is nil until the asset has loaded or failed, and for a model.
func (a *Asset) Texture() *model.Texture { return a.content().texture }

func (a *Asset) content() content {
	if c := a.shown.Load(); c != nil {
		return *c
	}
	return content{}
}

func standIn(kind Kind) content {
	if kind == Texture {
		return content{texture: model.Placeholder().Parts[0].Material.Texture}
	}
	return content{model: model.Placeholder()}
}

// attempt loads an asset once, and reports whether it is worth trying again.
func (g *Gallery) attempt(a *Asset) (again bool) {
	source := &source{cfg: &g.cfg, room: maxFileBytes}
	c, err := g.load(a, source)
	if g.ctx.Err() != nil {
		return false
	}
	switch {
	case source.timedOut:
		g.report(a, errors.New("it did not all arrive in time: still trying"))
	case errors.Is(err, fs.ErrNotExist) && source.path == "":
		g.report(a, errors.New("there is no such file: add it or correct the path"))
	case err != nil:
		g.report(a, err)
	case c.model != nil:
		for _, warning := range c.model.Warnings {
			g.report(a, fmt.Errorf("%w: %s", ErrWarning, warning))
		}
	}
	if c.blurred {
		g.report(a, errBlurred)
	}
	if err != nil {
		if a.shown.Load() != nil {
			return source.timedOut // what an earlier try gave is no worse
		}
		c = standIn(a.kind)
	}
	a.shown.Store(&c)
	g.version.Add(1)
	return source.timedOut
}

// take waits for one of a channel's places, unless the gallery closes.
func (g *Gallery) take(places chan struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	case <-g.ctx.Done():
		return false
	}
}

// load fetches and decodes an asset, and finds room for it.
func (g *Gallery) load(a *Asset, s *source) (content, error) {
	if isBuiltin(a.path) {
		// A script is waiting, so this must not queue behind the network.
		return builtin(a.key)
	}
	if !g.take(g.turns) {
		return content{}, g.ctx.Err()
	}
	defer func() { <-g.turns }()
	data, err := s.open(g.ctx, a.path)
	if err != nil {
		return content{}, err
	}
	if !g.take(g.decoding) {
		return content{}, g.ctx.Err()
	}
	defer func() { <-g.decoding }()
	defer collectSince(allocated())
	c, err := s.decode(g.ctx, a.kind, data)
	if err != nil {
		return content{}, err
	}
	return g.fit(c, a.content().weight)
}

// report passes on what it has not already said of this asset.
func (g *Gallery) report(a *Asset, cause error) {
	g.reporting.Lock()
	defer g.reporting.Unlock()
	if g.cfg.Report == nil || a.reported[cause.Error()] {
		return
	}
	if a.reported == nil {
		a.reported = map[string]bool{}
	}
	a.reported[cause.Error()] = true
	g.cfg.Report(fmt.Errorf("asset %.300q: %w", a.path, cause))
}
