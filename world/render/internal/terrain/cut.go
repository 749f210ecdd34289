package terrain

// Cut has a bit for each cell of a patch that is left out, row by row.
type Cut [patchCells]uint16

// Cut asks of each cell, given by two of its corners, whether it is left out.
func (p *Patch) Cut(out func(first, last [2]int) bool) (c Cut) {
	for row := range p.cells(1) {
		for column := range p.cells(0) {
			x0, z0 := p.sample(column, row)
			if x1, z1 := p.sample(column+1, row+1); out([2]int{x0, z0}, [2]int{x1, z1}) {
				c[row] |= 1 << column
			}
		}
	}
	return c
}

// Trim takes the cells of a cut out of the patch's mesh, with their skirts and walls.
func (p *Patch) Trim(m *Mesh, c Cut) {
	if c == (Cut{}) {
		return
	}
	kept, casting := m.Indices[:0], 0
	for i := 0; i < len(m.Indices); i += 3 {
		corners := m.Indices[i : i+3]
		var cell [2]int
		for axis := range cell {
			middle := (m.Positions[corners[0]][2*axis] + m.Positions[corners[1]][2*axis] + m.Positions[corners[2]][2*axis]) / 3
			cell[axis] = min(max((int(middle)-p.First[axis])/p.Stride, 0), p.cells(axis)-1)
		}
		if c[cell[1]]&(1<<cell[0]) != 0 {
			continue
		}
		if kept = append(kept, corners...); i < len(m.Caster.Indices) {
			casting = len(kept)
		}
	}
	m.Indices, m.Caster.Indices = kept, kept[:casting]
}
