// Package render turns scene snapshots into pictures, on the processor and with
// no display. It reads snapshots and models and changes neither.
//
// A frame goes through four stages. The terrain and objects in view are gathered,
// relative to the eye so that distance from the origin costs no precision. Their
// triangles are projected, for the camera and for the sun. The sun's view is
// rasterised into shadow maps. Then each tile of the picture is rasterised,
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
	"paranode/world/render/internal/terrain"
	"paranode/world/render/internal/texture"
)

// Layer is one scene in a frame. Its objects and terrain appear moved by Origin.
type Layer struct {
	Snapshot *world.Snapshot // nil shows nothing
	Origin   mgl64.Vec3
	// Previous, if not nil, is an earlier snapshot of the same scene. Objects are
	// drawn between their places in it, at a Blend of 0, and in Snapshot, at 1,
	// unless they have jumped. The camera is the caller's to blend.
	Previous *world.Snapshot
	Blend    float64
}

// Frame is all that one picture shows.
type Frame struct {
	Camera world.Camera
	Layers []Layer
	// Caption is plain text shown at the bottom, for hints and notices.
	Caption string
	// Overlay is lines of small plain text at the top left. Like Caption and
	// Progress it is the node's own, and is drawn over all that a world shows.
	Overlay string
	// Progress is a bar, for loading.
	Progress Progress
	// Time is in seconds on the scene's clock. Zero is that of the first layer's tick.
	Time float64
	// Resolution, from 0.25 to 1, is the share of each side at which the scene is
	// drawn before it is scaled up. Text is always drawn at full size. Zero is 1.
	Resolution float64
}

// Stats is what a frame had in view, with what is behind other things or faces away.
type Stats struct {
	// Triangles includes those of the terrain.
	Triangles, Objects int
}

// Stats tells of the last frame drawn.
func (r *Renderer) Stats() Stats { return r.stats }

// Renderer draws frames, keeping its buffers and caches from one to the next.
// It serves one caller at a time, and needs no closing.
type Renderer struct {
	view    view
	scene   raster.Pass
	shadows shadows
	land    land
	patches []patch
	// unmeshed indexes the patches that this frame is the first to need.
	unmeshed []int
	objects  []object
	// chosen points to the objects to draw, in the order in which they are.
	chosen  []*object
	items   []item
	tags    []tag
	unbuilt []unbuilt
	workers []*worker
	stats   Stats

	textures cache.Cache[model.Texture, *texture.Mips]
	labels   cache.Cache[label.Spec, *image.RGBA]
	surveys  cache.Cache[terrain.Patch, terrain.Survey]
	meshes   cache.Cache[meshKey, *litMesh]
}

// New returns a Renderer.
func New() *Renderer {
	r := &Renderer{}
	r.surveys.Idle, r.meshes.Idle = terrainIdleFrames, terrainIdleFrames
	return r
}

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
	r.view.sight = sight(f.Layers)
	r.land.reset(f.Layers, r.view.eye)
	r.scene.Reset(size.X, size.Y)
	r.shadows.aim(&r.view, r.land.clearance(r.view.eye))
	r.stats = Stats{}
	r.submitTerrain()
	r.gather(f.Layers)
	r.scene.Seal()

	r.parallel(len(r.unbuilt), func(_ *worker, i int) { *r.unbuilt[i].mips = *texture.New(r.unbuilt[i].source) })
	clear(r.unbuilt)
	r.unbuilt = r.unbuilt[:0]
	r.parallel(r.scene.Batches(), func(_ *worker, i int) { r.scene.Prepare(i) })
	r.scene.Ration(sceneEffort, min(max(sceneEffort/tileCount(size), minTileEffort), maxTileEffort))
	r.fillShadows(&r.shadows.near)
	r.fillShadows(&r.shadows.far)
	background := newBackground(&r.view, &r.shadows, &r.land)
	r.parallel(tileCount(size), func(w *worker, i int) { w.paint(dst, tileRect(size, i), r, background) })

	r.drawText(dst, f)
	r.textures.EndFrame()
	r.labels.EndFrame()
	r.surveys.EndFrame()
	r.meshes.EndFrame()
}

// fillShadows draws a map's pass into it.
func (r *Renderer) fillShadows(m *shadowMap) {
	if m.empty = m.pass.Batches() == 0; m.empty {
		return
	}
	if m.heights == nil {
		m.heights = make([]float32, shadowSide*shadowSide)
	}
	m.pass.Seal()
	r.parallel(m.pass.Batches(), func(_ *worker, i int) { m.pass.Prepare(i) })
	m.pass.Ration(shadowEffort, shadowEffort/shadowTiles)
	r.parallel(shadowTiles, func(w *worker, i int) { m.fill(&w.tile, i) })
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
