package terrain

import (
	"math"

	"paranode/world/internal/geom"
)

// Trek follows the ground along a line to the first facet that cannot be stood
// on or stepped onto, or that is more than maxDrop below the last. The stop has
// no Normal.
func (v *View) Trek(from, direction geom.Vec2, length float64, c Climber, maxDrop float64) Stop {
	stop, height := Stop{Distance: math.Inf(1)}, 0.0
	for gone := 0.0; !v.level; {
		ahead := min(gone+nudge, length)
		f := v.At(from.Add(direction.Mul(ahead)))
		stop.Facets++
		if f.Unknown || c.Steep(f.Slope) || gone > 0 && (f.Height > height+c.Step+seam || f.Height < height-maxDrop-seam) {
			stop.Distance, stop.Unknown = max(0, gone-2*nudge), f.Unknown
			break
		}
		span, _ := f.exit(direction)
		if span >= length-ahead {
			break
		}
		gone, height = ahead+span, f.Height+geom.Mul(f.Slope.Dot(direction), span)
	}
	return stop
}

// Relief is what the ground is like over an area.
type Relief struct {
	// Gentle says that all of it is loaded and can be walked in any direction.
	// Only then are Low and High bounds on its height.
	Gentle    bool
	Low, High float64
	// Facets counts those that were looked at.
	Facets int
}

// Relief looks at every cell that touches an area.
func (v *View) Relief(area geom.Rect, c Climber) Relief {
	if v.level {
		return Relief{Gentle: true}
	}
	r := Relief{Gentle: true, Low: math.Inf(1), High: math.Inf(-1)}
	area = area.Moved(v.offset).Grown(nudge)
	first, last := v.field.KeyAt(area.Min), v.field.KeyAt(area.Max)
	for key := first; key.Z <= last.Z && r.Gentle; key.Z++ {
		for key.X = first.X; key.X <= last.X && r.Gentle; key.X++ {
			r.Facets += 2
			corner := v.field.Area(key).Min
			if grid := v.field.Tiles[Key{v.home.X + key.X, v.home.Z + key.Z}]; grid != nil {
				r.Gentle = v.gentle(&r, grid, corner.Sub(v.offset), area.Moved(corner.Mul(-1)), c)
			} else {
				r.Gentle, r.Low, r.High = !v.field.Paged, min(r.Low, 0), max(r.High, 0)
			}
		}
	}
	return r
}

// gentle adds to a relief the part of an area, given from a grid's corner, that
// is on the grid.
func (v *View) gentle(r *Relief, grid *Grid, corner geom.Vec2, area geom.Rect, c Climber) bool {
	size := v.field.TileSize
	side := size / float64(grid.Cells)
	cell := func(at float64) int { return int(geom.Clamp(at/side, 0, float64(grid.Cells-1))) }
	breaks := func(x, z, height float64) bool {
		r.Facets += 4
		return math.Abs(v.At(corner.Add(geom.Vec2{X: x, Z: z})).Height-height) > c.Step
	}
	left, right, front, back := cell(area.Min.X), cell(area.Max.X)+1, cell(area.Min.Z), cell(area.Max.Z)+1
	for row := front; row <= back; row++ {
		line, z := grid.Heights[row*(grid.Cells+1):], geom.Clamp(geom.Mul(float64(row), side), nudge, size-nudge)
		r.Facets += right - left + 1
		for column := left; column <= right; column++ {
			height, x := float64(line[column]), geom.Clamp(geom.Mul(float64(column), side), nudge, size-nudge)
			r.Low, r.High = min(r.Low, height), max(r.High, height)
			if column == 0 && area.Min.X < 0 && breaks(-nudge, z, height) || column == grid.Cells && area.Max.X >= size && breaks(size+nudge, z, height) ||
				row == 0 && area.Min.Z < 0 && breaks(x, -nudge, height) || row == grid.Cells && area.Max.Z >= size && breaks(x, size+nudge, height) {
				return false
			}
			if row == back || column == right {
				continue
			}
			beside, behind, across := float64(line[column+1]), float64(line[column+grid.Cells+1]), float64(line[column+grid.Cells+2])
			if c.Steep(geom.Vec2{X: (beside - height) / side, Z: (across - beside) / side}) || c.Steep(geom.Vec2{X: (across - behind) / side, Z: (behind - height) / side}) {
				return false
			}
		}
	}
	return true
}
