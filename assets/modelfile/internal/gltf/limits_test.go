package gltf

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"strings"
	"testing"
)

func TestRefusalsNameTheCause(t *testing.T) {
	const vec3 = `"componentType": 5126, "type": "VEC3"`
	doubling := list(40, func(i int) string {
		if i == 39 {
			return "{}"
		}
		return fmt.Sprintf(`{"children": [%d, %d]}`, i+1, i+1)
	})
	instanced := positions(`{"count": 3000, ` + vec3 + `}`)
	instanced["scenes"] = `[{"nodes": ` + list(400, func(int) string { return "0" }) + `}]`
	nan := pack(float32(math.NaN()), squareData[4:])

	for want, data := range map[string][]byte{
		"is empty":               nil,
		"line 2":                 []byte("{\n\"asset\": oops}"),
		`asset.version is ""`:    []byte("{}"),
		`asset.version is "1.0"`: []byte(`{"asset": {"version": "1.0"}, "scene": "default"}`),
		"GLB is cut short":       squareGLB()[:100],
		"GLB is version 1":       bytes.Replace(squareGLB(), []byte("glTF\x02"), []byte("glTF\x01"), 1),
		"no JSON chunk":          bytes.Replace(squareGLB(), []byte("JSON"), []byte("NONE"), 1),
		`"KHR_draco_mesh_compression" is not supported: export the model with Draco`: square(props{"extensionsRequired": `["KHR_draco_mesh_compression"]`}),
		`Mesh" cannot be`:          square(props{"nodes": `[{"mesh": -1}]`}),
		"no mesh 3":                square(props{"nodes": `[{"mesh": 3}]`}),
		"its own ancestor":         square(props{"nodes": `[{"children": [0]}]`}),
		"nodes and uses of meshes": square(props{"nodes": doubling}),
		"1048576 triangles":        square(instanced),
		"vertex attributes":        square(positions(`{"count": 2000000000, ` + vec3 + `}`)),
		"do not fit buffer view 0": square(positions(`{"bufferView": 0, "count": 7, ` + vec3 + `}`)),
		"buffer 0 has 72":          square(props{"bufferViews": `[{"byteOffset": 70, "byteLength": 72}]`}),
		"holds NaN":                square(props{"buffers": uriList(dataURI(nan))}),
		"units from its origin":    square(props{"nodes": `[{"mesh": 0, "scale": [1e308, 1, 1]}]`}),
		"no vertex 255":            bytes.Replace(square(nil), []byte(`"byteOffset": 56`), []byte(`"byteOffset": 60`), 1),
		"for 3 positions":          bytes.Replace(square(nil), []byte(`"count": 4`), []byte(`"count": 3`), 1),
		"1048576 values":           square(props{"extras": "[" + strings.Repeat("0,", maxJSONValues) + "0]"}),
		"no separate files":        square(props{"buffers": uriList("a.bin")}),
		"sparse index 255": square(positions(`{"count": 3, ` + vec3 + `, "sparse": {"count": 1,
			"indices": {"byteOffset": 60, "componentType": 5121}, "values": {}}}`)),
	} {
		if _, err := Decode(data, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// manyTextures gives the square n primitives, each with its own image.
func manyTextures(n int, uri func(i int) string) []byte {
	numbered := func(format string) string { return list(n, func(i int) string { return fmt.Sprintf(format, i) }) }
	return square(props{
		"meshes":    `[{"primitives": ` + numbered(`{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": %d}`) + `}]`,
		"materials": numbered(`{"pbrMetallicRoughness": {"baseColorTexture": {"index": %d}}}`),
		"textures":  numbered(`{"source": %d}`),
		"images":    list(n, func(i int) string { return fmt.Sprintf(`{"uri": %q}`, uri(i)) }),
	})
}

func TestTexturePixelsAreChargedBeforeDecoding(t *testing.T) {
	// Only the header of a PNG of 4096 by 4096, which is half of the limit.
	header := blankPNG(1, 1)[:29]
	copy(header[16:], "\x00\x00\x10\x00\x00\x00\x10\x00")
	sum := crc32.ChecksumIEEE(header[12:])
	header = append(header, byte(sum>>24), byte(sum>>16), byte(sum>>8), byte(sum))

	m := mustDecode(t, manyTextures(9, func(int) string { return dataURI(header) }))
	if len(m.Warnings) != 9 || strings.Contains(m.Warnings[7], "limit") || !strings.Contains(m.Warnings[8], "texture pixels") {
		t.Errorf("warnings are %q", m.Warnings)
	}
}

func TestOpenedFilesAndWarningsAreBounded(t *testing.T) {
	for want, uri := range map[int]func(int) string{
		1:        func(int) string { return "same.png" },
		maxFiles: func(i int) string { return fmt.Sprint(i, ".png") },
	} {
		opened := 0
		m, err := Decode(manyTextures(maxFiles+10, uri), func(name string) ([]byte, error) {
			opened++
			return noFiles(name)
		})
		if err != nil {
			t.Fatal(err)
		}
		if opened != want || len(m.Warnings) != min(want, 33) {
			t.Errorf("opened %d files, want %d; %d warnings", opened, want, len(m.Warnings))
		}
	}
}
