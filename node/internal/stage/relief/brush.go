package relief

import (
	"math"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

const (
	// sculptedCells is the most that a tile is cut into for brushes, which want a sample each metre.
	sculptedCells = 128
	// smoothShare is how far one dab of Smooth draws the ground at its middle.
	smoothShare = 0.5
)

// refined is the same surface as a tile's, or the plane's, in cells of about a metre.
func refined(key world.TileKey, under *world.Tile, size float64) *world.Tile {
	if under == nil {
		under = &world.Tile{X: key.X, Z: key.Z, Cells: 1, Heights: make([]float32, 4), Repeat: 1}
	}
	fine, parts := *under, max(1, int(min(size, sculptedCells))/under.Cells)
	fine.Cells *= parts
	side, row := fine.Cells+1, under.Cells+1
	if fine.Heights = make([]float32, side*side); len(under.Colors) > 0 {
		fine.Colors = make([][3]uint8, side*side)
	}
	for i := range fine.Heights {
		x, z := min(i%side/parts, under.Cells-1), min(i/side/parts, under.Cells-1)
		u, v := float64(i%side-x*parts)/float64(parts), float64(i/side-z*parts)/float64(parts)
		// The corners of the triangle that the sample is in.
		first, middle, last := z*row+x, z*row+x+1, (z+1)*row+x+1
		if v > u {
			middle, u, v = last-1, v, u
		}
		mix := func(a, b, c float64) float64 { return float64(a*(1-u)) + float64(b*(u-v)) + float64(c*v) }
		fine.Heights[i] = float32(mix(float64(under.Heights[first]), float64(under.Heights[middle]), float64(under.Heights[last])))
		for part := 0; part < 3 && len(under.Colors) > 0; part++ {
			fine.Colors[i][part] = uint8(math.Round(mix(float64(under.Colors[first][part]), float64(under.Colors[middle][part]), float64(under.Colors[last][part]))))
		}
	}
	return &fine
}

// press moves a tile's heights, and gives how many it looked at.
func (t touch) press(tile *world.Tile, size float64) (work int) {
	cells := tile.Cells
	reach := func(middle float64, tile int64) (first, last int) {
		sample := func(v float64) float64 { return (v/size - float64(tile)) * float64(cells) }
		return int(max(0, math.Floor(sample(middle-t.radius)))), int(min(float64(cells), math.Ceil(sample(middle+t.radius))))
	}
	left, right := reach(t.Dab[0], tile.X)
	top, bottom := reach(t.Dab[1], tile.Z)
	for z := top; z <= bottom; z++ {
		dz := At(tile.Z, z, cells, size) - t.Dab[1]
		for x := left; x <= right; x++ {
			dx := At(tile.X, x, cells, size) - t.Dab[0]
			if within := 1 - (float64(dx*dx)+float64(dz*dz))/float64(t.radius*t.radius); within > 0 {
				height := &tile.Heights[z*(cells+1)+x]
				*height = float32(valid.Heights.Clamp(t.moved(float64(*height), float64(within*within), dx, dz)))
			}
		}
		work += right - left + 1
	}
	return max(work, 1)
}

// moved takes the brush's weight at a sample, which is 1 at its middle and 0 at its rim.
func (t touch) moved(height, weight, dx, dz float64) float64 {
	switch t.brush {
	case edits.Raise:
		return height + float64(t.level*weight)
	case edits.Lower:
		return height - float64(t.level*weight)
	case edits.Flatten:
		return blend(height, t.level, min(1, 2*weight))
	}
	return blend(height, t.Dab[2]+float64(t.Dab[3]*dx)+float64(t.Dab[4]*dz), smoothShare*weight)
}
