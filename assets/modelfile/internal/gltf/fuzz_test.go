package gltf

import (
	"math"
	"testing"

	"paranode/assets/model"
)

// FuzzDecode checks that whatever is accepted keeps the promises of model.Mesh,
// has the shape that DecodeShape gives, and can be posed.
func FuzzDecode(f *testing.F) {
	f.Add(square(nil))
	f.Add(squareGLB())
	f.Add(square(props{"buffers": uriList("a.bin"), "images": "[]"}))
	f.Add(square(positions(`{"componentType": 5122, "count": 4, "type": "VEC3", "sparse": {"count": 2,
		"indices": {"byteOffset": 56, "componentType": 5121}, "values": {}}}`)))
	f.Add(square(lit(`{"type": "spot", "intensity": 3, "spot": {"outerConeAngle": 1}}`)))
	f.Add(puppet(nil))
	f.Add(puppet(props{"skins": `[{"joints": [4], "inverseBindMatrices": 9}]`}))
	f.Add(puppet(props{"animations": `[{"channels": [{"target": {"node": 5, "path": "weights"}}], "samplers": [{"input": 2, "output": 8}]}]`}))
	open := func(string) ([]byte, error) { return squareData, nil }
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data, open)
		if err != nil {
			return
		}
		checkParts(t, m)
		if shape, err := DecodeShape(data, open); err != nil || shape.Min != m.Min || shape.Triangles() != m.Triangles() {
			t.Fatalf("its shape is %+v, %v", shape, err)
		}
		playing := []model.Playing{{Clip: 0, Time: 0.4, Weight: 0.7}, {Clip: 1, Time: 2, Weight: 0.7}}
		checkParts(t, model.New(new(model.Poser).Pose(m, playing)...))
	})
}

func checkParts(t *testing.T, m *model.Model) {
	if size := vec(m.Max).Sub(m.Min).Len(); m.Triangles() > maxTriangles || !(size < math.MaxFloat32) {
		t.Fatalf("%d triangles from %v to %v", m.Triangles(), m.Min, m.Max)
	}
	for _, part := range m.Parts {
		mesh := part.Mesh
		for _, n := range []int{len(mesh.Normals), len(mesh.UVs), len(mesh.Colors), len(mesh.Joints), len(mesh.Weights)} {
			if n != 0 && n != len(mesh.Positions) || len(mesh.Indices)%3 != 0 || part.Material == nil {
				t.Fatalf("inconsistent part %+v", part)
			}
		}
	}
}
