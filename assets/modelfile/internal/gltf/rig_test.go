package gltf

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"paranode/assets/model"
)

// puppet is a triangle whose every corner follows five joints, of which the last is
// the strongest and is moved 10 along X in a second. A morph, half on, lifts it by 2.
func puppet(changes props) []byte {
	data := pack([]float32{0, 0, 0, 1, 0, 0, 0, 1, 0}, []float32{0, 2, 0, 0, 2, 0, 0, 2, 0}, []float32{0, 1}, []float32{0, 0, 0, 10, 0, 0},
		[]byte{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}, []byte{40, 15, 40, 40, 40, 15, 40, 40, 40, 15, 40, 40},
		[]byte{4, 9, 9, 9, 4, 9, 9, 9, 4, 9, 9, 9}, []byte{120, 0, 0, 0, 120, 0, 0, 0, 120, 0, 0, 0})
	floats := func(offset, count int, kind string) string {
		return fmt.Sprintf(`{"bufferView": 0, "byteOffset": %d, "componentType": 5126, "count": %d, "type": %q}`, offset, count, kind)
	}
	bytes := func(offset int, normalized bool) string {
		return fmt.Sprintf(`{"bufferView": 0, "byteOffset": %d, "componentType": 5121, "normalized": %v, "count": 3, "type": "VEC4"}`, offset, normalized)
	}
	doc := props{
		"scenes": `[{"nodes": [5, 6]}]`,
		"nodes": `[{}, {}, {}, {}, {}, {"mesh": 0, "skin": 0, "translation": [0, 0, 7]},
			{"children": [0, 1, 2, 3, 4], "matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]`,
		"meshes": `[{"weights": [0.5], "primitives": [{"targets": [{"POSITION": 1}],
			"attributes": {"POSITION": 0, "JOINTS_0": 4, "WEIGHTS_0": 5, "JOINTS_1": 6, "WEIGHTS_1": 7}}]}]`,
		"skins":      `[{"joints": [0, 1, 2, 3, 4]}]`,
		"animations": oneChannel("translation", `"input": 2, "output": 3`),
		"accessors": "[" + strings.Join([]string{floats(0, 3, "VEC3"), floats(36, 3, "VEC3"), floats(72, 2, "SCALAR"), floats(80, 2, "VEC3"),
			bytes(104, false), bytes(116, true), bytes(128, false), bytes(140, true), floats(76, 2, "SCALAR"), floats(0, 1, "MAT4")}, ",") + "]",
		"bufferViews": fmt.Sprintf(`[{"buffer": 0, "byteLength": %d}]`, len(data)),
		"buffers":     uriList(dataURI(data)),
	}
	maps.Copy(doc, changes)
	return square(doc)
}

func oneChannel(path, sampler string) string {
	return fmt.Sprintf(`[{"channels": [{"target": {"node": 4, "path": %q}}], "samplers": [{%s}]}]`, path, sampler)
}

func TestASkinFollowsItsStrongestJointsAndNotItsNode(t *testing.T) {
	m := mustDecode(t, puppet(nil))
	if clip := m.Rig.Clips[0]; m.Min != [3]float64{0, 0, 7} || clip.Name != "animation0" || clip.Duration != 1 {
		t.Errorf("it starts at %v, with the clip %+v", m.Min, clip)
	}
	// Half of 10 along X, and 1 up, all turned a quarter about Z.
	posed := model.New(new(model.Poser).Pose(m, []model.Playing{{Time: 1, Weight: 1}})...)
	if (vec{-2, 5, 0}).Sub(posed.Min).Len()+(vec{-1, 6, 0}).Sub(posed.Max).Len() > 1e-5 {
		t.Errorf("it spans %v to %v", posed.Min, posed.Max)
	}
}

func TestOnlyWhatMovesIsInTheRig(t *testing.T) {
	m := mustDecode(t, puppet(props{
		"meshes": `[{"primitives": [{"attributes": {"POSITION": 0}}]}]`,
		"scenes": `[{"nodes": [0, 1, 4]}]`,
		"nodes":  `[{"mesh": 0, "translation": [0, 0, -3]}, {}, {}, {"mesh": 0, "scale": [2, 2, 2]}, {"children": [2, 3]}]`,
	}))
	posed := model.New(new(model.Poser).Pose(m, []model.Playing{{Time: 1, Weight: 1}})...)
	if len(m.Rig.Nodes) != 2 || posed.Min != [3]float64{0, 0, -3} || posed.Max != [3]float64{12, 2, 0} {
		t.Errorf("%d nodes span %v to %v", len(m.Rig.Nodes), posed.Min, posed.Max)
	}
}

func TestABrokenRigIsNamedAndTheModelLoads(t *testing.T) {
	for want, c := range map[string]struct {
		changes props
		rigged  bool
	}{
		"back in time":            {props{"animations": oneChannel("scale", `"input": 8, "output": 3`)}, true},
		"3 values where":          {props{"animations": oneChannel("scale", `"input": 2, "output": 0`)}, true},
		"keys need 6":             {props{"animations": oneChannel("scale", `"input": 2, "output": 3, "interpolation": "CUBICSPLINE"`)}, true},
		`"BEZIER" is unknown`:     {props{"animations": oneChannel("scale", `"input": 2, "output": 3, "interpolation": "BEZIER"`)}, true},
		`"pointer" is not`:        {props{"animations": oneChannel("pointer", `"input": 2, "output": 3`)}, true},
		"joint 4 of a skin":       {props{"skins": `[{"joints": [0, 1, 2, 3]}]`}, false},
		"no node 50":              {props{"skins": `[{"joints": [50]}]`}, false},
		"there are 1 for 2":       {props{"skins": `[{"joints": [0, 1], "inverseBindMatrices": 9}]`}, false},
		"limit of 4096 joints":    {props{"skins": `[{"joints": ` + list(model.MaxJoints+1, func(int) string { return "0" }) + `}]`}, false},
		"its own ancestor":        {props{"scenes": `[{"nodes": [1]}]`, "nodes": `[{"children": [0]}, {"mesh": 0, "skin": 0}]`}, false},
		"is in the scene twice":   {props{"scenes": `[{"nodes": [5, 5]}]`}, false},
		"they move no triangles":  {props{"meshes": `[{"primitives": [{"attributes": {"POSITION": 0}}]}]`}, false},
		"weights are not in pair": {props{"meshes": `[{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 4}}]}]`}, false},
	} {
		m := mustDecode(t, puppet(c.changes))
		if m.Triangles() == 0 || (m.Rig != nil) != c.rigged || !strings.Contains(strings.Join(m.Warnings, "\n"), want) {
			t.Errorf("rig %v and warnings %q, want %q", m.Rig != nil, m.Warnings, want)
		}
	}
}
