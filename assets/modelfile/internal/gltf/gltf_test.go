package gltf

import (
	"bytes"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paranode/assets/model"
)

func TestEverySpellingOfAFileGivesTheSameMesh(t *testing.T) {
	want := &model.Mesh{
		Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {0, 0}, {1, 0}},
		Colors:    [][4]float32{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {0.2, 0.2, 0.2, 1}},
		Indices:   []uint32{0, 1, 2, 2, 1, 3},
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(square(nil))
	for name, data := range map[string][]byte{
		"JSON":               square(nil),
		"GLB":                squareGLB(),
		"GLB with a tail":    append(squareGLB(), "\r\n"...),
		"byte order mark":    append([]byte("\xef\xbb\xbf\r\n"), square(nil)...),
		"UTF-16":             utf16,
		"integers as floats": bytes.ReplaceAll(square(nil), []byte(`"count": 4`), []byte(`"count": 4.0`)),
		"no scenes":          square(props{"scenes": "[]", "nodes": `[{"mesh": 0}, {"children": [0]}]`}),
		"second scene":       square(props{"scene": "1", "scenes": `[{}, {"nodes": [0]}]`}),
	} {
		t.Run(name, func(t *testing.T) {
			m := mustDecode(t, data)
			if !Sniff(data) || (len(m.Warnings) > 0) != (name == "second scene") || len(m.Parts) != 1 || !reflect.DeepEqual(m.Parts[0].Mesh, want) {
				t.Errorf("sniffed %v, decoded %+v", Sniff(data), m)
			}
		})
	}
	for _, other := range []string{"", `{"name": "x"}`, `say "asset"`, string(blankPNG(1, 1))} {
		if Sniff([]byte(other)) {
			t.Errorf("%q was taken for glTF", other)
		}
	}
}

func TestSparseAccessorMayStartAsZeros(t *testing.T) {
	m := mustDecode(t, square(positions(`{"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
		"indices": {"bufferView": 0, "byteOffset": 58, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 36}}}`)))
	if got := m.Parts[0].Mesh.Positions; !slices.Equal(got, [][3]float32{{}, {}, {1, 1, 0}}) {
		t.Errorf("positions are %v", got)
	}
}

func TestQuantisedPositionsKeepTheirSign(t *testing.T) {
	changes := positions(`{"bufferView": 0, "byteOffset": 60, "componentType": 5120, "count": 3, "type": "VEC3"}`)
	changes["extensionsRequired"] = `["KHR_mesh_quantization"]`
	if m := mustDecode(t, square(changes)); m.Min != [3]float64{-1, -1, -1} {
		t.Errorf("box starts at %v", m.Min)
	}
}

func TestMaterial(t *testing.T) {
	part := mustDecode(t, square(props{
		"materials": `[{"doubleSided": true, "alphaMode": "MASK", "extensions": {"KHR_materials_unlit": {}},
			"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0,
				"extensions": {"KHR_texture_transform": {"offset": [1, 0], "scale": [2, 3]}}}}}]`,
		"textures": `[{"source": 0, "sampler": 0}]`,
		"samplers": `[{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}]`,
	})).Parts[0]
	texture := part.Material.Texture
	want := model.Material{Color: [4]float32{1, 0.5, 0, 1}, Texture: texture, DoubleSided: true, Unlit: true, AlphaCutoff: 0.5}
	if *part.Material != want || *texture != (model.Texture{Image: texture.Image, WrapU: model.Clamp, WrapV: model.Mirror, Nearest: true}) {
		t.Errorf("material is %+v with %+v", part.Material, texture)
	}
	if got := part.Mesh.UVs[1]; got != [2]float32{3, 3} {
		t.Errorf("transformed UV is %v", got)
	}
}

func TestReferencesAreTriedDecodedAndThenAsWritten(t *testing.T) {
	for uri, want := range map[string][]string{
		`..\data\a.bin`:     {`..\data\a.bin`},
		"my%20file.bin":     {"my file.bin", "my%20file.bin"},
		"100%.bin":          {"100%.bin"},
		`C:\Users\me\a.bin`: {`C:\Users\me\a.bin`},
		"/home/me/a+b.bin":  {"/home/me/a+b.bin"},
	} {
		var asked []string
		_, err := Decode(square(props{"buffers": uriList(uri)}), func(name string) ([]byte, error) {
			asked = append(asked, name)
			return noFiles(name)
		})
		if !slices.Equal(asked, want) || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: asked for %q, want %q; error %v", uri, asked, want, err)
		}
	}
}

func TestWhatIsLeftOutIsNamedAndTheModelLoads(t *testing.T) {
	for want, changes := range map[string]props{
		`image "wood.png"`: {"images": uriList("wood.png")},
		"image 0: ":        {"images": uriList(dataURI([]byte("text")))},
		"no image 7":       {"textures": `[{"source": 7}]`},
		`"directional"`:    lit(`{"type": "directional"}`),
		"cameras":          {"cameras": "[{}]"},
		"normal,":          {"materials": `[{"normalTexture": {"index": 0}}]`},
		"emissive":         {"materials": `[{"emissiveTexture": {"index": 0, "texCoord": 1}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]`},
		"no texture coord": {"materials": `[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}}]`},
		`"ACME_fur"`:       {"extensionsUsed": `["ACME_fur", "KHR_materials_unlit"]`},
		"points and lines": {"meshes": `[{"primitives": [{"mode": 0}, {"mode": 1}, {"attributes": {"POSITION": 0}, "mode": 6}]}]`},
	} {
		m := mustDecode(t, square(changes))
		if m.Triangles() != 2 || len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], want) {
			t.Errorf("%d triangles and warnings %q, want 2 and %q", m.Triangles(), m.Warnings, want)
		}
	}
}

func TestAShapeOpensNoPictures(t *testing.T) {
	m, err := DecodeShape(square(props{"images": uriList("wood.png")}), func(name string) ([]byte, error) {
		t.Errorf("it opened %s", name)
		return noFiles(name)
	})
	if err != nil || m.Triangles() != 2 || len(m.Warnings) > 0 {
		t.Errorf("got %+v, %v", m, err)
	}
}
