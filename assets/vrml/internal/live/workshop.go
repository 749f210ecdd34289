package live

import (
	"paranode/assets/model"
	"paranode/assets/vrml/internal/geometry"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
)

// meshKey is a geometry.Request by IDs, which a graph shares with its clones.
type meshKey struct {
	geometry, transform int
	textured            bool
}

type builtMesh struct {
	*model.Mesh
	// version is the sum of those of the nodes that it was made from.
	version int
}

// workshop builds each mesh once, and again when one of its nodes has changed.
type workshop struct {
	// decoded are a Scene's, and nil while that is being made.
	decoded, meshes map[meshKey]builtMesh
	triangles       limit.Budget
	warnings        *limit.Warnings
	bytes, work     int64
}

func newWorkshop(decoded map[meshKey]builtMesh, triangles int, warnings *limit.Warnings) *workshop {
	return &workshop{
		decoded: decoded, meshes: map[meshKey]builtMesh{}, warnings: warnings,
		triangles: limit.Budget{Limit: triangles, Of: "triangles"},
	}
}

// meshNodes lists what a shape's mesh is made from. Some may be nil.
func meshNodes(shape *graph.Node) [7]*graph.Node {
	g := shape.Child("geometry")
	return [...]*graph.Node{g, shape.Child("appearance").Child("textureTransform"),
		g.Child("coord"), g.Child("normal"), g.Child("color"), g.Child("texCoord"), g.Child("fontStyle")}
}

// mesh takes a shape that has a geometry.
func (w *workshop) mesh(shape *graph.Node) (*model.Mesh, error) {
	nodes, version := meshNodes(shape), 0
	for _, n := range nodes {
		if n != nil {
			version += n.Version
		}
	}
	request := geometry.Request{Geometry: nodes[0], Transform: nodes[1], Textured: shape.Child("appearance").Child("texture") != nil}
	key := meshKey{request.Geometry.ID, -1, request.Textured}
	if request.Transform != nil {
		key.transform = request.Transform.ID
	}
	for _, built := range [...]builtMesh{w.decoded[key], w.meshes[key]} {
		if built.Mesh != nil && built.version == version {
			return built.Mesh, nil
		}
	}
	if first := w.decoded[key]; first.Mesh != nil {
		w.triangles.Used, w.triangles.Limit = 0, rebuildTriangles+len(first.Indices)/3
	}
	before := w.triangles.Used
	m, err := geometry.Build(request, &w.triangles, w.warnings)
	if w.work += partWork + triangleWork*int64(w.triangles.Used-before); err != nil {
		m = &model.Mesh{}
		for _, s := range request.Geometry.Settings {
			w.work += int64(len(s.Numbers)) // it may have read them all to find that they are too many
		}
	}
	w.bytes += weigh(m) - weigh(w.meshes[key].Mesh)
	w.meshes[key] = builtMesh{m, version}
	return m, err
}

func weigh(m *model.Mesh) int64 {
	if m == nil {
		return 0
	}
	return int64(pieceBytes + 12*cap(m.Positions) + 12*cap(m.Normals) + 8*cap(m.UVs) + 16*cap(m.Colors) + 4*cap(m.Indices))
}
