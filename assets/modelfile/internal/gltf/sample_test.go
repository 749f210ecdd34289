package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"paranode/assets/model"
)

// props are the top-level properties of a document, each as JSON.
type props map[string]string

// squareData holds four corners, then as bytes their UVs, indices and colours.
var squareData = pack([]float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},
	[]byte{0, 255, 255, 255, 0, 0, 255, 0}, []byte{0, 1, 2, 3}, []byte{255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 51, 51})

// square is a document of one textured triangle strip, with some properties replaced.
func square(changes props) []byte {
	doc := props{
		"asset":  `{"version": "2.0"}`,
		"scenes": `[{"nodes": [0]}]`,
		"nodes":  `[{"mesh": 0}]`,
		"meshes": `[{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 3}, "indices": 2, "mode": 5, "material": 0}]}]`,
		"accessors": `[{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
			{"bufferView": 0, "byteOffset": 48, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC2"},
			{"bufferView": 0, "byteOffset": 56, "componentType": 5121, "count": 4, "type": "SCALAR"},
			{"bufferView": 0, "byteOffset": 60, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"}]`,
		"bufferViews": `[{"buffer": 0, "byteLength": 72}]`,
		"buffers":     uriList(dataURI(squareData)),
		"materials":   `[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]`,
		"textures":    `[{"source": 0}]`,
		"images":      uriList(dataURI(blankPNG(2, 2))),
	}
	maps.Copy(doc, changes)
	var members []string
	for _, name := range slices.Sorted(maps.Keys(doc)) {
		members = append(members, fmt.Sprintf("%q: %s", name, doc[name]))
	}
	return []byte("{" + strings.Join(members, ",\n") + "}")
}

// positions makes the square a primitive with nothing but the given accessor.
func positions(accessor string) props {
	return props{"meshes": `[{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}]`, "accessors": "[" + accessor + "]"}
}

func squareGLB() []byte {
	text := append(square(props{"buffers": `[{"byteLength": 72}]`}), 0, 0)
	return pack([]byte(glbMagic), []uint32{2, uint32(28 + len(text) + len(squareData)), uint32(len(text))},
		[]byte("JSON"), text, uint32(len(squareData)), []byte("BIN\x00"), squareData)
}

func pack(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, le, value)
	}
	return data
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

func uriList(uri string) string { return fmt.Sprintf(`[{"uri": %q}]`, uri) }

// list is a JSON array of n items.
func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func blankPNG(width, height int) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height)))
	return data.Bytes()
}

func noFiles(string) ([]byte, error) { return nil, fs.ErrNotExist }

func mustDecode(t *testing.T, data []byte) *model.Model {
	t.Helper()
	m, err := Decode(data, noFiles)
	if err != nil {
		t.Fatal(err)
	}
	return m
}
