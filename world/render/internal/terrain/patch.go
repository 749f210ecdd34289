// Package terrain cuts tiles of heights into patches at every level of detail,
// and makes their meshes. It knows nothing of the camera or of colour.
//
// A tile is a tree of patches. The root is a single cell, each level halves the
// stride between the samples that it uses, and the leaves use them all.
// Positions count samples along X and Z and metres along Y, so they are exact.
package terrain

import (
	"iter"
	"math/bits"

	"paranode/world"
)

const (
	// patchCells bounds a patch's side: small enough to be made in some tens of
	// microseconds, and large enough that its skirts are a fifth of it.
	patchCells = 16
	// maxCells bounds a tile's side, and so the depth of its tree.
	maxCells = 256
	// surveySide bounds the samples read each way to judge a patch, so that a
	// fine tile in the distance costs no more than a coarse one.
	surveySide = 64
)

// Sides are the steps in X and Z to a tile's neighbours. Side i^1 faces side i.
var Sides = [4][2]int64{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

// Sound reports whether a tile can be drawn.
func Sound(t *world.Tile) bool {
	return t != nil && t.Cells >= 1 && t.Cells <= maxCells && len(t.Heights) == (t.Cells+1)*(t.Cells+1)
}

// Site is a sound tile and all round it that its meshes depend on.
type Site struct {
	Tile       *world.Tile
	Neighbours [len(Sides)]*world.Tile // nil where there is none
	Size       float64                 // of its side, in metres
	// Walled joins each side that has no neighbour to a plane at the height Floor.
	Walled bool
	Floor  float32
}

// Patch is a rectangle of a tile at one level of detail. Equal patches have
// equal meshes.
type Patch struct {
	Site
	// First is its sample of least X and Z, and Stride the samples to a cell.
	First  [2]int
	Stride int
}

// Root is the whole tile as one cell.
func (s Site) Root() Patch { return Patch{Site: s, Stride: 1 << bits.Len(uint(s.Tile.Cells-1))} }

// Last is the sample of greatest X and Z. The cells before it may be narrow.
func (p *Patch) Last() [2]int {
	span := patchCells * p.Stride
	return [2]int{min(p.First[0]+span, p.Tile.Cells), min(p.First[1]+span, p.Tile.Cells)}
}

// Children cover the patch at half its stride, which must be more than 1.
func (p *Patch) Children() iter.Seq[Patch] {
	return func(yield func(Patch) bool) {
		last, span := p.Last(), patchCells*p.Stride/2
		for z := p.First[1]; z < last[1]; z += span {
			for x := p.First[0]; x < last[0]; x += span {
				if !yield(Patch{p.Site, [2]int{x, z}, p.Stride / 2}) {
					return
				}
			}
		}
	}
}

// Triangles is about the number in the patch's mesh, skirts included.
func (p *Patch) Triangles() int {
	across, down := p.cells(0), p.cells(1)
	return 2*across*down + 4*(across+down)
}

func (p *Patch) cells(axis int) int {
	return (p.Last()[axis] - p.First[axis] + p.Stride - 1) / p.Stride
}

// sample is the one at a corner of the patch's cells.
func (p *Patch) sample(column, row int) (x, z int) {
	return min(p.First[0]+column*p.Stride, p.Tile.Cells), min(p.First[1]+row*p.Stride, p.Tile.Cells)
}

// borders reports whether a side of the patch is on that side of its tile.
func (p *Patch) borders(side int) bool {
	if side&1 == 0 {
		return p.First[side/2] == 0
	}
	return p.Last()[side/2] == p.Tile.Cells
}

func (p *Patch) walled(side int) bool {
	return p.Walled && p.Neighbours[side] == nil && p.borders(side)
}

func height(t *world.Tile, x, z int) float32 { return t.Heights[z*(t.Cells+1)+x] }

// onSide is the i-th point along a side of a grid whose last point is given.
func onSide(side, i, lastX, lastZ int) (x, z int) {
	if side < 2 {
		return side * lastX, i
	}
	return i, (side - 2) * lastZ
}
