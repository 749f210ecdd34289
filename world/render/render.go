// Package render turns scene snapshots into pictures, on the processor and with
// no display. It reads snapshots and models and changes neither.
//
// A frame goes through four stages. The objects in view are gathered, relative
// to the eye so that distance from the origin costs no precision. Their
// triangles are projected, for the camera and for the sun. The sun's view is
// rasterised into a shadow map. Then each tile of the picture is rasterised,
// shaded and smoothed. Every unit of parallel work writes only its own part,
// so the pixels do not depend on the number of cores.
package render

import (
	"image"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render/internal/cache"
	"paranode/world/render/internal/label"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// Layer is one scene in a frame. Its objects appear moved by Origin.
type Layer struct {
	Snapshot *world.Snapshot // nil shows nothing
	Origin   mgl64.Vec3
}

// Frame is all that one picture shows.
type Frame struct {
	Camera world.Camera
	Layers []Layer
	// Caption is plain text shown at the bottom, for hints and notices.
	Caption string
}

// Renderer draws frames, keeping its buffers and caches from one to the next.
// It serves one caller at a time, and needs no closing.
type Renderer struct {
	view    view
	scene   raster.Pass
	shadows shadowMap
	objects []object
	items   []item
	tags    []tag
	unbuilt []unbuilt
	workers []*worker

	textures cache.Cache[model.Texture, *texture.Mips]
	labels   cache.Cache[label.Spec, *image.RGBA]
}

// New returns a Renderer.
func New() *Renderer { return &Renderer{} }

// Draw paints the frame over the whole of dst, using every core.
func (r *Renderer) Draw(dst *image.RGBA, f Frame) {
	size := image.Pt(min(dst.Rect.Dx(), maxSide), min(dst.Rect.Dy(), maxSide))
	if size.X <= 0 || size.Y <= 0 {
		return
	}
	for len(r.workers) < runtime.GOMAXPROCS(0) {
		r.workers = append(r.workers, &worker{})
	}
	r.view = newView(f.Camera, size)
	r.scene.Reset(size.X, size.Y)
	r.shadows.aim(&r.view)
	r.gather(f.Layers)
	r.scene.Seal()
	r.shadows.pass.Seal()

	r.parallel(len(r.unbuilt), func(_ *worker, i int) { *r.unbuilt[i].mips = *texture.New(r.unbuilt[i].source) })
	clear(r.unbuilt)
	r.unbuilt = r.unbuilt[:0]
	r.parallel(r.scene.Batches(), func(_ *worker, i int) { r.scene.Prepare(i) })
	r.parallel(r.shadows.pass.Batches(), func(_ *worker, i int) { r.shadows.pass.Prepare(i) })
	r.scene.Ration(sceneEffort, min(max(sceneEffort/tileCount(size), minTileEffort), maxTileEffort))
	r.shadows.pass.Ration(shadowEffort, shadowEffort/shadowTiles)
	r.parallel(shadowTiles, func(w *worker, i int) { r.shadows.fill(&w.tile, i) })
	background := newBackground(&r.view, &r.shadows)
	r.parallel(tileCount(size), func(w *worker, i int) { w.paint(dst, tileRect(size, i), r, background) })

	r.drawText(dst, f.Caption)
	r.textures.EndFrame()
	r.labels.EndFrame()
}

// parallel calls do for each index below n, and returns when all are done.
func (r *Renderer) parallel(n int, do func(w *worker, i int)) {
	var next atomic.Int64
	work := func(w *worker) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(w, i)
		}
	}
	var helpers sync.WaitGroup
	for _, w := range r.workers[1:max(1, min(n, len(r.workers), runtime.GOMAXPROCS(0)))] {
		helpers.Go(func() { work(w) })
	}
	work(r.workers[0])
	helpers.Wait()
}
