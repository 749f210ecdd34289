package directx

import (
	"math"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/surface"
	"paranode/assets/model"
)

// creaseAngle shades a mesh that has no normals: boxes sharp, and curves smooth.
const creaseAngle = 50 * math.Pi / 180

// mesh is a decoded Mesh object, with a part for each material.
type mesh struct {
	parts []model.Part
	skin  *model.Skin
}

// polygons is a Mesh object as the file has it. Its attributes go by position,
// except for normals where normalFaces is set.
type polygons struct {
	model.Mesh
	faces, normalFaces [][]int
}

func (d *decoder) readMesh(u use) (*mesh, error) {
	o := u.mesh
	p, v := &polygons{}, o.values()
	p.Positions = make([][3]float32, v.count(3, "vertices"))
	for i := range p.Positions {
		p.Positions[i] = mirrored(v.coordinate).Narrow()
	}
	p.faces = readFaces(v, len(p.Positions), "vertex")
	triangles := d.triangles
	for _, face := range p.faces {
		if triangles += max(len(face)-2, 0); len(face) < 3 {
			d.Warn("points and lines are not supported")
		}
	}
	if triangles > intake.MaxTriangles {
		v.fail(intake.OverLimit(intake.MaxTriangles, "triangles"))
	}
	if v.err != nil {
		return nil, d.blame(o, v.err)
	}

	m, materials, owners := &mesh{skin: d.readSkin(o, p)}, []*model.Material{plain()}, make([]int, len(p.faces))
	d.readAttributes(o, p)
	if !d.shapeOnly {
		materials = d.readMaterials(o, owners)
	}
	whole, owners := p.triangulate(owners)
	if d.mirrors && insideOut(whole, u.transform.Mirrors()) {
		reverseWinding(whole)
	}
	mendNormals(whole)
	if d.shapeOnly {
		whole.Normals, whole.UVs, whole.Colors = nil, nil, nil
	} else if len(whole.Normals) == 0 {
		surface.Smooth(whole, creaseAngle)
	}
	for i, piece := range surface.Divide(whole, owners, len(materials)) {
		if piece != nil {
			m.parts = append(m.parts, intake.Part(piece, withVertexAlpha(materials[i], piece)))
		}
	}
	return m, nil
}

func readFaces(v *values, limit int, of string) [][]int {
	faces := make([][]int, v.count(2, "faces"))
	indices := make([]int, 0, len(v.rest))
	for i := range faces {
		start := len(indices)
		for range v.count(1, "corners in a face") {
			indices = append(indices, v.index(limit, of))
		}
		faces[i] = indices[start:]
	}
	return faces
}

// triangulate makes a vertex of each pair of position and normal, and turns each
// face's owner into its triangles'.
func (p *polygons) triangulate(faceOwners []int) (m *model.Mesh, owners []int) {
	m = &model.Mesh{}
	var (
		known     = map[[2]int]uint32{}
		positions []int
		normals   []int
		outline   [][3]float32
		indices   []uint32
		triangles [][3]int
	)
	for f, face := range p.faces {
		outline, indices = outline[:0], indices[:0]
		for i, position := range face {
			pair := [2]int{position, position}
			if p.normalFaces != nil {
				pair[1] = p.normalFaces[f][i]
			}
			if _, ok := known[pair]; !ok {
				known[pair] = uint32(len(positions))
				positions, normals = append(positions, pair[0]), append(normals, pair[1])
			}
			outline, indices = append(outline, p.Positions[position]), append(indices, known[pair])
		}
		triangles = surface.Triangulate(triangles[:0], outline)
		for _, t := range triangles {
			// Direct3D's front faces wind clockwise.
			m.Indices, owners = append(m.Indices, indices[t[0]], indices[t[2]], indices[t[1]]), append(owners, faceOwners[f])
		}
	}
	m.Positions, m.Normals = pick(p.Positions, positions), pick(p.Normals, normals)
	m.UVs, m.Colors = pick(p.UVs, positions), pick(p.Colors, positions)
	m.Joints, m.Weights = pick(p.Joints, positions), pick(p.Weights, positions)
	return m, owners
}

func pick[T any](from []T, indices []int) []T {
	if len(from) == 0 {
		return nil
	}
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = from[index]
	}
	return picked
}
