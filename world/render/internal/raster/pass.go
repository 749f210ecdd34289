package raster

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
)

// Draw is one use of a mesh in a pass.
type Draw struct {
	Mesh *model.Mesh
	// Matrix takes the mesh's points through the view.
	Matrix mgl64.Mat4
	// Mirrored says that the mesh's fronts wind clockwise.
	Mirrored    bool
	DoubleSided bool
	// Sifted leaves its pixels to the tile's Sifter.
	Sifted bool
	// Tag is the caller's name for the draw.
	Tag int
}

// Pass is a list of triangles seen through one view. After Reset, Add and Seal,
// call Prepare for every batch, Order, and then Fill for every tile. Batches and
// tiles may be done in parallel and in any order with the same result. It reuses
// its memory.
type Pass struct {
	// DepthOnly says that tiles need no IDs.
	DepthOnly bool

	screen   image.Rectangle
	draws    []Draw
	batches  []batch
	polygons []polygon
	// bounds are the polygons', apart so that a tile can scan them quickly.
	bounds []bounds
	// keys ends with the index of each batch that shows, from front to back, and
	// order holds their bounds.
	keys      []uint64
	order     []bounds
	effort    int // for each tile
	triangles int
}

// A batch is a range of one draw's triangles, and the slots for what is left
// of them after culling.
type batch struct {
	bounds             bounds
	draw, first, count int32
	slot, kept         int32
	nearest            float32
	demand             int64 // about the most effort that its polygons can take
}

// Reset empties the pass and sets its size in pixels, at most 32767 a side.
func (p *Pass) Reset(width, height int) {
	clear(p.draws) // lets go of the meshes
	p.screen = image.Rect(0, 0, width, height)
	p.draws, p.batches, p.polygons, p.order, p.triangles = p.draws[:0], p.batches[:0], p.polygons[:0], p.order[:0], 0
}

// Add appends a draw. Where two are at the same depth the later one shows.
func (p *Pass) Add(d Draw) {
	total := len(d.Mesh.Indices) / 3
	for first := 0; first < total; first += kernel.Batch {
		p.batches = append(p.batches, batch{
			draw: int32(len(p.draws)), first: int32(first), count: int32(min(kernel.Batch, total-first)),
			slot: int32(p.triangles + first),
		})
	}
	p.draws = append(p.draws, d)
	p.triangles += total
}

// Seal ends the adding.
func (p *Pass) Seal() {
	p.polygons = slices.Grow(p.polygons, p.triangles)[:p.triangles]
	p.bounds = slices.Grow(p.bounds[:0], p.triangles)[:p.triangles]
}

// Batches is the number of calls of Prepare that the pass needs.
func (p *Pass) Batches() int { return len(p.batches) }
