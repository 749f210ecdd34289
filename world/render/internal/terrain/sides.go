package terrain

import (
	"slices"

	"paranode/world"
)

// edge lists the vertices on a side, from right to left as seen from outside.
func (p *Patch) edge(side int) []uint32 {
	columns, rows := p.cells(0), p.cells(1)
	edge := make([]uint32, p.cells(1-side/2)+1)
	for i := range edge {
		column, row := onSide(side, i, columns, rows)
		edge[i] = uint32(row*(columns+1) + column)
	}
	if side == 0 || side == 3 {
		slices.Reverse(edge)
	}
	return edge
}

// addSkirt hangs a strip from a side, lit as the ground above it is. It reaches
// below the next tile, whose samples may be other than this one's.
func (m *Mesh) addSkirt(p *Patch, side int, drop float32) {
	edge := p.edge(side)
	for i, top := range edge {
		foot := m.Positions[top]
		if neighbour := p.Neighbours[side]; neighbour != nil && p.borders(side) {
			along := int(foot[2-side/2*2])
			foot[1] = min(foot[1], lowestOnSide(neighbour, side^1, along-p.Stride, along+p.Stride, p.Tile.Cells))
		}
		foot[1] -= drop
		if bottom := m.vertex(foot, m.Normals[top], m.Samples[top]); i > 0 {
			m.Indices = append(m.Indices, edge[i-1], top, bottom, edge[i-1], bottom, bottom-1)
		}
	}
}

// lowestOnSide is the least height between two fractions of the way along a side.
func lowestOnSide(t *world.Tile, side, from, to, whole int) float32 {
	lowest := t.High
	for i := max(from, 0) * t.Cells / whole; i <= (min(to, whole)*t.Cells+whole-1)/whole; i++ {
		x, z := onSide(side, i, t.Cells, t.Cells)
		lowest = min(lowest, height(t, x, z))
	}
	return lowest
}

// addWall joins an edge to the floor. It faces out where the edge is higher,
// and in where it is lower.
func (m *Mesh) addWall(edge []uint32, side int, floor float32) {
	panel := func(a, b [3]float32) {
		rise := (a[1] - floor) + (b[1] - floor)
		if rise == 0 {
			return
		}
		normal := [3]float32{float32(Sides[side][0]), 0, float32(Sides[side][1])}
		if rise < 0 {
			normal[0], normal[2] = -normal[0], -normal[2]
		}
		first := uint32(len(m.Positions))
		for _, corner := range [4][3]float32{a, b, {b[0], floor, b[2]}, {a[0], floor, a[2]}} {
			m.vertex(corner, normal, Wall)
		}
		m.Indices = append(m.Indices, first, first+1, first+2, first, first+2, first+3)
	}
	for i := 1; i < len(edge); i++ {
		a, b := m.Positions[edge[i-1]], m.Positions[edge[i]]
		if (a[1]-floor)*(b[1]-floor) < 0 {
			k := (floor - a[1]) / (b[1] - a[1])
			crossing := [3]float32{a[0] + k*(b[0]-a[0]), floor, a[2] + k*(b[2]-a[2])}
			panel(a, crossing)
			a = crossing
		}
		panel(a, b)
	}
}
