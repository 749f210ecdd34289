package terrain

import "paranode/assets/model"

// Mesh is a patch's surface, with a skirt or a wall on each side.
type Mesh struct {
	model.Mesh
	// Caster is the mesh without its skirts.
	Caster model.Mesh
	// Samples holds each vertex's index in the tile's Heights, or Wall.
	Samples []int32
}

// Wall stands for the sample of a vertex that is on a wall.
const Wall = -1

// Mesh makes the patch's mesh. Its skirts hide the cracks between it and its
// neighbours if their errors add up to no more than drop.
func (p *Patch) Mesh(drop float32) Mesh {
	columns, rows := p.cells(0), p.cells(1)
	vertices := (columns+3)*(rows+3) - 4
	m := Mesh{Samples: make([]int32, 0, vertices), Mesh: model.Mesh{
		Positions: make([][3]float32, 0, vertices), Normals: make([][3]float32, 0, vertices),
		Indices: make([]uint32, 0, 3*p.Triangles()),
	}}
	for row := range rows + 1 {
		for column := range columns + 1 {
			x, z := p.sample(column, row)
			last := m.vertex([3]float32{float32(x), height(p.Tile, x, z), float32(z)}, p.normal(x, z), int32(z*(p.Tile.Cells+1)+x))
			if above := last - uint32(columns+1); row > 0 && column > 0 {
				m.Indices = append(m.Indices, above-1, last, above, above-1, last-1, last)
			}
		}
	}
	for side := range Sides {
		if p.walled(side) {
			m.addWall(p.edge(side), side, p.Floor)
		}
	}
	casting := len(m.Indices)
	for side := range Sides {
		if !p.walled(side) {
			m.addSkirt(p, side, drop)
		}
	}
	m.Caster = model.Mesh{Positions: m.Positions, Indices: m.Indices[:casting]}
	return m
}

func (m *Mesh) vertex(position, normal [3]float32, sample int32) uint32 {
	m.Positions, m.Normals, m.Samples = append(m.Positions, position), append(m.Normals, normal), append(m.Samples, sample)
	return uint32(len(m.Positions) - 1)
}
