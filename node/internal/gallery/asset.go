package gallery

import (
	"context"
	"errors"
	"fmt"
	"image"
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

var errNoRoom = fmt.Errorf("the world's assets are over the limit of %d MiB when decoded: use fewer or smaller ones", maxDecodedBytes>>20)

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
	bytes   int64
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
	select {
	case g.turns <- struct{}{}:
		defer func() { <-g.turns }()
	case <-g.ctx.Done():
		return false
	}
	ctx, cancel := context.WithTimeout(g.ctx, loadTimeout)
	defer cancel()
	source := &source{cfg: &g.cfg, room: maxFileBytes}
	c, err := source.decode(ctx, a.key)
	if g.ctx.Err() != nil {
		return false
	}
	if err == nil {
		c.bytes = weigh(c)
		err = g.reserve(c.bytes - a.content().bytes)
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

func (g *Gallery) reserve(bytes int64) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if bytes > g.room {
		return errNoRoom
	}
	g.room -= bytes
	return nil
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

// weigh estimates the memory that decoded content holds.
func weigh(c content) (bytes int64) {
	if c.texture != nil {
		return int64(len(c.texture.Image.Pix))
	}
	const partBytes = 256
	meshes, images := map[*model.Mesh]bool{}, map[*image.NRGBA]bool{}
	for _, part := range c.model.Parts {
		bytes += partBytes
		if m := part.Mesh; !meshes[m] {
			meshes[m] = true
			bytes += 4 * int64(3*len(m.Positions)+3*len(m.Normals)+2*len(m.UVs)+4*len(m.Colors)+len(m.Indices))
		}
		if t := part.Material.Texture; t != nil && !images[t.Image] {
			images[t.Image] = true
			bytes += int64(len(t.Image.Pix))
		}
	}
	return bytes
}
