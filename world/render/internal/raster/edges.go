package raster

// Boundary finds where the surface changes between the pixel at (x, y) of a
// filled tile and its neighbour to the right (axis 0) or below (axis 1), from 0
// at the one's centre to 1 at the other's. An edge is reported only along the
// axis that it crosses more squarely, so that it is smoothed once.
func (p *Pass) Boundary(t *Tile, x, y, axis int) (float32, bool) {
	here := t.Offset(x, y)
	there := here + 1 + axis*(Stride-1)
	front := t.IDs[here]
	if front == 0 || t.IDs[there] != 0 && t.Depth[there] > t.Depth[here] {
		front = t.IDs[there]
	}
	if front == 0 {
		return 0, false
	}
	poly := &p.polygons[front-1]
	along, across, start, line := &poly.x, &poly.y, float32(x)+0.5, float32(y)+0.5
	if axis == 1 {
		along, across, start, line = across, along, line, start
	}
	for a := range 4 {
		b := (a + 1) & 3
		run, rise := along[b]-along[a], across[b]-across[a]
		if (across[a] > line) == (across[b] > line) || run*run > rise*rise {
			continue
		}
		if at := along[a] + (line-across[a])*run/rise - start; at >= 0 && at <= 1 {
			return at, true
		}
	}
	if t.IDs[here] == 0 || t.IDs[there] == 0 {
		return 0, false
	}
	// No outline passes here, so the two surfaces may cut through each other.
	a, b := &p.polygons[t.IDs[here]-1], &p.polygons[t.IDs[there]-1]
	slopes := [2]float32{a.depthX - b.depthX, a.depthY - b.depthY}
	at := (b.depthAt(x, y) - t.Depth[here]) / slopes[axis]
	return at, at >= 0 && at <= 1 && slopes[axis]*slopes[axis] >= slopes[1-axis]*slopes[1-axis]
}
