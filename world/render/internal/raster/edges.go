package raster

import "math"

// Boundary finds where the surface changes between the pixel at (x, y) of a
// filled tile and its neighbour to the right (axis 0) or below (axis 1), from 0
// at the one's centre to 1 at the other's. An edge is reported only along the
// axis that it crosses more squarely, so that it is smoothed once.
func (p *Pass) Boundary(t *Tile, x, y, axis int) (float32, bool) {
	here := t.Offset(x, y)
	there := here + 1 + axis*(TileSide-1)
	front := t.IDs[here]
	if front == 0 || t.IDs[there] != 0 && t.Depth[there] > t.Depth[here] {
		front = t.IDs[there]
	}
	if front == 0 {
		return 0, false
	}
	poly := &p.polygons[front-1]
	centre, across := [2]float32{float32(x) + 0.5, float32(y) + 0.5}, 1-axis
	for i := range poly.count {
		a, b := poly.edge(i)
		run, rise := b[axis]-a[axis], b[across]-a[across]
		if (a[across] > centre[across]) == (b[across] > centre[across]) || math.Abs(float64(run)) > math.Abs(float64(rise)) {
			continue
		}
		if at := a[axis] + (centre[across]-a[across])*run/rise - centre[axis]; at >= 0 && at <= 1 {
			return at, true
		}
	}
	if t.IDs[here] == 0 || t.IDs[there] == 0 {
		return 0, false
	}
	// No outline passes here, so the two surfaces may cut through each other.
	gap := p.polygons[t.IDs[here]-1].depth.Plus(-1, p.polygons[t.IDs[there]-1].depth)
	slopes := [2]float64{gap.DX, gap.DY}
	at := -gap.At(x, y) / slopes[axis]
	return float32(at), at >= 0 && at <= 1 && math.Abs(slopes[axis]) >= math.Abs(slopes[across])
}
