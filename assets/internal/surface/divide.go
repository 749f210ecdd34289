package surface

import "paranode/assets/model"

// Divide deals a mesh's triangles into n meshes that share nothing: triangle i
// goes to owners[i]. One that gets no triangles is nil.
func Divide(m *model.Mesh, owners []int, n int) []*model.Mesh {
	triangles := make([][]int32, n)
	for i, owner := range owners {
		triangles[owner] = append(triangles[owner], int32(i))
	}
	type home struct {
		mesh   *model.Mesh
		vertex uint32
	}
	meshes, homes := make([]*model.Mesh, n), make([]home, len(m.Positions))
	for owner, list := range triangles {
		if len(list) == 0 {
			continue
		}
		mesh := &model.Mesh{Indices: make([]uint32, 0, 3*len(list))}
		for _, i := range list {
			for _, vertex := range m.Indices[3*i:][:3] {
				if homes[vertex].mesh != mesh {
					homes[vertex] = home{mesh, copyVertex(mesh, m, vertex)}
				}
				mesh.Indices = append(mesh.Indices, homes[vertex].vertex)
			}
		}
		meshes[owner] = mesh
	}
	return meshes
}

func copyVertex(to, from *model.Mesh, i uint32) uint32 {
	to.Positions, to.Normals = add(to.Positions, from.Positions, i), add(to.Normals, from.Normals, i)
	to.UVs, to.Colors = add(to.UVs, from.UVs, i), add(to.Colors, from.Colors, i)
	to.Joints, to.Weights = add(to.Joints, from.Joints, i), add(to.Weights, from.Weights, i)
	return uint32(len(to.Positions) - 1)
}

func add[T any](to, from []T, i uint32) []T {
	if len(from) == 0 {
		return to
	}
	return append(to, from[i])
}
