package raster

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

// Draw is one use of a mesh in a pass.
type Draw struct {
	Mesh *model.Mesh
	// Matrix takes the mesh's points through the view.
	Matrix mgl64.Mat4
	// Mirrored says that the mesh's fronts wind clockwise.
	Mirrored    bool
	DoubleSided bool
	// Cutout, if not nil, hides parts of the mesh.
	Cutout Cutout
	// Tag is the caller's name for the draw.
	Tag int
}

// Cutout decides which pixels of a triangle exist.
type Cutout interface {
	// Mask sets to zero the hidden pixels, and only those, of a run that starts at (x, y).
	Mask(run []uint32, x, y, triangle int, basis *Basis)
}

// Pass is a list of triangles seen through one view. After Reset, Add and Seal,
// call Prepare for every batch, Ration, and then Fill for every tile. Batches and
// tiles may be done in parallel and in any order with the same result. It reuses
// its memory.
type Pass struct {
	screen   image.Rectangle
	draws    []Draw
	batches  []batch
	polygons []polygon
	// bounds are the polygons', apart so that a tile can scan them quickly.
	bounds    []bounds
	effort    int // for each tile
	triangles int
}

// A batch is a range of one draw's triangles, and the slots for what is left
// of them after culling.
type batch struct {
	bounds             bounds
	draw, first, count int32
	slot, kept         int32
	demand             int64 // about the most effort that its polygons can take
}

// Reset empties the pass and sets its size in pixels, at most 32767 a side.
func (p *Pass) Reset(width, height int) {
	clear(p.draws) // lets go of the meshes
	p.screen = image.Rect(0, 0, width, height)
	p.draws, p.batches, p.polygons, p.triangles = p.draws[:0], p.batches[:0], p.polygons[:0], 0
}

// Sees reports whether any of a box may be in view, and is false for a matrix
// that holds NaN. The matrix takes the box through the view.
func (p *Pass) Sees(matrix *mgl64.Mat4, low, high mgl64.Vec3) bool {
	x, y, w := matrix.Row(0), matrix.Row(1), matrix.Row(3)
	for _, side := range [...]mgl64.Vec4{
		w.Sub(mgl64.Vec4{3: Near}),
		x, w.Mul(float64(p.screen.Max.X)).Sub(x),
		y, w.Mul(float64(p.screen.Max.Y)).Sub(y),
	} {
		reach := side[3]
		for axis := range 3 {
			reach += max(side[axis]*low[axis], side[axis]*high[axis])
		}
		if math.IsNaN(reach) || reach < 0 {
			return false
		}
	}
	return true
}

// Add appends a draw. Where two are at the same depth the later one shows.
func (p *Pass) Add(d Draw) {
	total := len(d.Mesh.Indices) / 3
	for first := 0; first < total; first += batchSize {
		p.batches = append(p.batches, batch{
			draw: int32(len(p.draws)), first: int32(first), count: int32(min(batchSize, total-first)),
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

// Prepare projects, culls and clips one batch of triangles.
func (p *Pass) Prepare(index int) {
	b := &p.batches[index]
	d := &p.draws[b.draw]
	all, slot := nowhere, b.slot
	b.demand = 0
	var t triangle
	for i := b.first; i < b.first+b.count; i++ {
		t.project(d.Mesh, &d.Matrix, int(i))
		winding := t.winding()
		if winding == 0 || !d.DoubleSided && (winding > 0) != d.Mirrored {
			continue
		}
		poly := &p.polygons[slot]
		area, shows := poly.outline(&t, p.screen.Max)
		if !shows {
			continue
		}
		var basis Basis
		t.basis(&basis, winding)
		poly.depth = basis.Plane(t[0].d, t[1].d, t[2].d)
		poly.draw, poly.triangle = b.draw, i
		p.bounds[slot], all = area, all.union(area)
		b.demand += area.demand(d.Cutout != nil)
		slot++
	}
	b.bounds, b.kept = all, slot-b.slot
}

// Triangle tells what a non-zero ID in a tile stands for: the draw, the index
// of the triangle in its mesh, and whether its back is showing.
func (p *Pass) Triangle(id uint32, basis *Basis) (d *Draw, index int, back bool) {
	poly := &p.polygons[id-1]
	d, index = &p.draws[poly.draw], int(poly.triangle)
	var t triangle
	t.project(d.Mesh, &d.Matrix, index)
	winding := t.winding()
	t.basis(basis, winding)
	return d, index, (winding > 0) != d.Mirrored
}
