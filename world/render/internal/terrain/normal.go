package terrain

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// normal is the same at every level of detail, and for both tiles on a seam.
func (s *Site) normal(x, z int) [3]float32 {
	at := [2]int{x, z}
	own := slope(s.Tile, x, z)
	rise := own
	for axis := range rise {
		// At a corner, the neighbour that lies along the axis knows best.
		for _, across := range [2]int{axis, 1 - axis} {
			side := 2*across + at[across]/s.Tile.Cells
			if neighbour := s.Neighbours[side]; neighbour != nil && at[across]%s.Tile.Cells == 0 {
				rise[axis] = (own[axis] + slopeOnSide(neighbour, side^1, at[1-across], s.Tile.Cells)[axis]) / 2
				break
			}
		}
	}
	n := mgl64.Vec3{-rise[0], s.Size, -rise[1]}.Normalize()
	return [3]float32{float32(n[0]), float32(n[1]), float32(n[2])}
}

// slope is the rise along X and Z at a sample, in metres per tile.
func slope(t *world.Tile, x, z int) mgl64.Vec2 {
	x0, x1, z0, z1 := max(x-1, 0), min(x+1, t.Cells), max(z-1, 0), min(z+1, t.Cells)
	return mgl64.Vec2{
		float64(height(t, x1, z)-height(t, x0, z)) / float64(x1-x0),
		float64(height(t, x, z1)-height(t, x, z0)) / float64(z1-z0),
	}.Mul(float64(t.Cells))
}

// slopeOnSide is the slope at part/whole of the way along a side.
func slopeOnSide(t *world.Tile, side, part, whole int) mgl64.Vec2 {
	i, share := part*t.Cells/whole, float64(part*t.Cells%whole)/float64(whole)
	x0, z0 := onSide(side, i, t.Cells, t.Cells)
	x1, z1 := onSide(side, min(i+1, t.Cells), t.Cells, t.Cells)
	return slope(t, x0, z0).Mul(1 - share).Add(slope(t, x1, z1).Mul(share))
}
