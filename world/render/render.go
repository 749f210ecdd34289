// Package render turns scene snapshots into pictures, on the processor and with
// no display. It reads snapshots and models and changes neither.
//
// A frame goes through four stages. The terrain and objects in view are gathered,
// relative to the eye so that distance from the origin costs no precision, and
// posed. Their triangles are projected, for the camera and for the sun. The sun's
// view is rasterised into shadow maps. Then each tile of the picture is rasterised,
// shaded and smoothed, and what is transparent is laid over it. Every unit of
// parallel work writes only its own part, so the pixels do not depend on the number
// of cores. Only the trails of particles depend on earlier frames.
package render

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render/internal/cache"
	"paranode/world/render/internal/label"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/terrain"
	"paranode/world/render/internal/texture"
	"paranode/world/ui"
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
	// Plot, if not nil, is the layer's land, in the frame's coordinates. Each layer's
	// ground and objects then show on its own land alone. An earlier plot has what it
	// shares with a later, and the first layer with none has the rest.
	Plot *world.Plot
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
	// Menu, unless nil, is an interface of the node's own.
	Menu *ui.Screen
	// Progress is a bar, for loading.
	Progress Progress
	// Chat is what has been said lately.
	Chat Chat
	// Time is in seconds on the clock of the snapshots' ticks. Zero is that of the first layer's tick.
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
	crew crew
	view view
	sky  sky
	// now is the frame's Time.
	now float64
	// scene holds what is opaque, and glass what is not.
	scene, glass raster.Pass
	shadows      shadows
	background   background
	land         land
	patches      []patch
	// unmeshed indexes the patches that this frame is the first to need.
	unmeshed []int
	motion   motion
	objects  []object
	// crowded says that some have been dropped, and the first maxParts are in order.
	crowded bool
	// chosen points to the objects to draw, in the order in which they are, and
	// posed to those of them that are put in a pose.
	chosen, posed []*object
	items         []item
	lamps         []lamp
	particles     particles
	tags          []tag
	unbuilt       []unbuilt
	// target is what the tiles are drawn in: dst, or small at a lower resolution.
	dst, target *image.RGBA
	small       image.RGBA
	stats       Stats
	// named is the name of the last texture made.
	named int32

	textures cache.Cache[model.Texture, *texture.Mips]
	labels   cache.Cache[label.Spec, *image.RGBA]
	surveys  cache.Cache[terrain.Patch, terrain.Survey]
	solids   cache.Cache[*model.Mesh, bool]
	meshes   cache.Cache[meshKey, *groundMesh]
}

// New returns a Renderer.
func New() *Renderer {
	r := &Renderer{}
	r.surveys.Idle, r.meshes.Idle, r.particles.trails.Idle = terrainIdleFrames, terrainIdleFrames, trailIdleFrames
	return r
}

// Draw paints the frame over the whole of dst, using every core.
func (r *Renderer) Draw(dst *image.RGBA, f Frame) {
	if dst.Rect.Empty() {
		return
	}
	r.crew.hire(r)
	size := r.aim(dst, f.Resolution)
	r.view, r.sky, r.now, r.stats = newView(f.Camera, size), newSky(f.Layers), f.now(), Stats{}
	r.view.sight = sight(f.Layers)
	r.land.reset(f.Layers, r.view.eye)
	r.scene.Reset(size.X, size.Y)
	r.glass.Reset(size.X, size.Y)
	r.shadows.aim(&r.view, &r.sky, r.land.clearance(r.view.eye))
	r.background.reset(&r.view, &r.land)
	r.submitTerrain()
	r.gather(f.Layers)

	units := len(r.unbuilt)
	for _, pass := range r.passes() {
		pass.Seal()
		units += (pass.Batches() + batchesAtOnce - 1) / batchesAtOnce
	}
	r.crew.run(units, (*worker).prepare)
	clear(r.unbuilt)
	r.unbuilt = r.unbuilt[:0]
	r.crew.run(len(r.passes()), (*worker).order)
	r.fillShadows()
	r.crew.run(tileCount(size), (*worker).paint)
	r.enlarge()

	r.drawText(dst, f)
	r.dst, r.target = nil, nil
	r.textures.EndFrame()
	r.labels.EndFrame()
	r.surveys.EndFrame()
	r.meshes.EndFrame()
	r.solids.EndFrame()
	r.particles.trails.EndFrame()
}

func (f *Frame) now() float64 {
	if f.Time == 0 && len(f.Layers) > 0 && f.Layers[0].Snapshot != nil {
		return float64(f.Layers[0].Snapshot.Tick) / world.TickRate
	}
	return f.Time
}

func (r *Renderer) passes() [4]*raster.Pass {
	return [...]*raster.Pass{&r.scene, &r.glass, &r.shadows.near.pass, &r.shadows.far.pass}
}

// prepare builds a texture, or projects some batches of one of the passes.
func (w *worker) prepare(i int) {
	r := w.r
	if i < len(r.unbuilt) {
		*r.unbuilt[i].mips = *texture.New(r.unbuilt[i].source, r.unbuilt[i].mips.Name)
		return
	}
	i -= len(r.unbuilt)
	for _, pass := range r.passes() {
		for batch := i * batchesAtOnce; batch < min((i+1)*batchesAtOnce, pass.Batches()); batch++ {
			pass.Prepare(batch, &w.projector)
		}
		if i -= (pass.Batches() + batchesAtOnce - 1) / batchesAtOnce; i < 0 {
			return
		}
	}
}

func (w *worker) order(i int) {
	if pass := w.r.passes()[i]; pass.DepthOnly {
		pass.Order(shadowEffort, shadowEffort/shadowTiles)
	} else {
		pass.Order(sceneEffort, min(max(sceneEffort/tileCount(w.r.view.size), minTileEffort), maxTileEffort))
	}
}
