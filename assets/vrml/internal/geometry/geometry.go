// Package geometry turns geometry nodes into meshes.
package geometry

import (
	"cmp"
	"math"
	"slices"

	"paranode/assets/internal/surface"
	"paranode/assets/model"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/paint"
)

// Request says what mesh is wanted.
type Request struct {
	Geometry *graph.Node
	// Textured asks for texture coordinates, moved by Transform unless it is nil.
	Textured  bool
	Transform *graph.Node
}

// Build spends a triangle of the budget for each that it makes, and for each
// face that it has to leave out.
func Build(r Request, triangles *limit.Budget, warnings *limit.Warnings) (*model.Mesh, error) {
	n := r.Geometry
	b := &builder{
		mesh: &model.Mesh{}, triangles: triangles, warnings: warnings, textured: r.Textured,
		node: n, vertices: map[corner]uint32{}, clockwise: n.Type.Field("ccw") != nil && !n.Bool("ccw"),
	}
	if build := builders[n.Type.Name]; build != nil {
		build(b)
	}
	if b.err != nil {
		return nil, b.err
	}
	m := b.mesh
	if r.Textured {
		if len(m.UVs) == 0 {
			project(m)
		}
		transformUVs(m.UVs, r.Transform)
	}
	if crease := cmp.Or(b.crease, n.Number("creaseAngle")); len(m.Normals) == 0 && crease > 0 {
		surface.Smooth(m, crease)
	}
	return m, nil
}

var builders = map[string]func(*builder){
	"Box": (*builder).box, "Sphere": (*builder).sphere, "Cone": (*builder).cone, "Cylinder": (*builder).cylinder,
	"Rectangle2D": (*builder).rectangle, "Disk2D": (*builder).disk, "Text": (*builder).text,
	"IndexedFaceSet": (*builder).faceSet, "ElevationGrid": (*builder).grid, "Extrusion": (*builder).extrusion,
	"TriangleSet": set(3, (*builder).face), "IndexedTriangleSet": set(3, (*builder).face),
	"QuadSet": set(4, (*builder).face), "IndexedQuadSet": set(4, (*builder).face),
	"TriangleStripSet": set(0, (*builder).strip), "IndexedTriangleStripSet": set(0, (*builder).strip),
	"TriangleFanSet": set(0, (*builder).fan), "IndexedTriangleFanSet": set(0, (*builder).fan),
}

// corner is a place in each of a builder's lists.
type corner struct{ point, normal, color, uv int }

// builder gathers polygons. After an error it takes no more.
type builder struct {
	node      *graph.Node
	mesh      *model.Mesh
	triangles *limit.Budget
	warnings  *limit.Warnings
	err       error

	// What corners index. All but points may be empty.
	points, normals, colors, uvs []float64
	colorWidth                   int
	textured, clockwise          bool
	crease                       float64

	vertices map[corner]uint32
	faces    int // so far, counting those left out
	outline  [][3]float32
	cut      [][3]int
}

// afford reports whether so many triangles are left, and takes them if spend is set.
func (b *builder) afford(triangles float64, spend bool) bool {
	budget := *b.triangles
	if b.err = cmp.Or(b.err, budget.Spend(int(min(triangles, math.MaxInt32)))); spend {
		*b.triangles = budget
	}
	return b.err == nil
}

func has(list []float64, width, index int) bool { return index >= 0 && index < len(list)/width }

func (b *builder) polygon(corners ...corner) {
	if b.faces++; !b.afford(float64(max(len(corners)-2, 1)), true) || len(corners) < 3 {
		return
	}
	b.outline = b.outline[:0]
	for _, c := range corners {
		if !has(b.points, 3, c.point) {
			b.warnings.Add("faces of an %s are left out: they use points that it does not have", b.node.Type.Name)
			return
		}
		b.outline = append(b.outline, narrow(b.points[3*c.point:]))
	}
	b.cut = surface.Triangulate(b.cut[:0], b.outline)
	for _, triangle := range b.cut {
		if b.clockwise {
			slices.Reverse(triangle[:])
		}
		for _, i := range triangle {
			b.mesh.Indices = append(b.mesh.Indices, b.vertex(corners[i]))
		}
	}
}

func narrow(v []float64) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

func (b *builder) vertex(c corner) uint32 {
	if len(b.normals) == 0 {
		c.normal = 0
	}
	if len(b.colors) == 0 {
		c.color = 0
	}
	if len(b.uvs) == 0 || !b.textured {
		c.uv = 0
	}
	if at, ok := b.vertices[c]; ok {
		return at
	}
	m := b.mesh
	b.vertices[c] = uint32(len(m.Positions))
	m.Positions = append(m.Positions, narrow(b.points[3*c.point:]))
	if len(b.normals) > 0 {
		m.Normals = append(m.Normals, affine.UnitOr([3]float64(b.item(b.normals, 3, c.normal)), [3]float64{0, 1, 0}).Narrow())
	}
	if len(b.colors) > 0 {
		m.Colors = append(m.Colors, paint.Linear(b.item(b.colors, b.colorWidth, c.color)))
	}
	if len(b.uvs) > 0 && b.textured {
		uv := b.item(b.uvs, 2, c.uv)
		m.UVs = append(m.UVs, [2]float32{float32(uv[0]), float32(uv[1])})
	}
	return uint32(len(m.Positions) - 1)
}

// item gives the last for an index that the list lacks.
func (b *builder) item(list []float64, width, index int) []float64 {
	if !has(list, width, index) {
		b.warnings.Add("an %s has too few normals, colours or texture coordinates", b.node.Type.Name)
		index = len(list)/width - 1
	}
	return list[index*width:][:width]
}
