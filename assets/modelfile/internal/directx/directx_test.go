package directx

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/modeltest"
	"paranode/assets/model"
)

func TestCorpus(t *testing.T) {
	warnings := map[string][]string{"anim_test.x": {"joint3", "joint4"}}
	modeltest.Corpus(t, "../../../../../shared/corpus/x", func(t *testing.T, name string, data []byte, open modeltest.Open) (*model.Model, [3]float64, [3]float64) {
		m := mustDecode(t, string(data), open)
		modeltest.Warns(t, m, warnings[name]...)
		rest := posed(m)
		shape, err := DecodeShape(data, nil)
		if err != nil || shape.Rig != nil || shape.Triangles() != m.Triangles() || shape.Min != rest.Min || shape.Max != rest.Max {
			t.Errorf("its shape is %+v (%v)", shape, err)
		}
		low, high := FileBox(m)
		return m, low, high
	})
}

func TestTheModelIsRightHanded(t *testing.T) {
	m := mustDecode(t, header+sample, files)
	modeltest.Warns(t, m)
	mesh, material := m.Parts[0].Mesh, m.Parts[0].Material
	got := fmt.Sprint(mesh.Positions, mesh.Indices, mesh.Normals[0], mesh.UVs, mesh.Colors[2])
	if want := "[[0 0 -1] [1 0 -1] [0 1.5 -1]] [0 1 2] [0 0 1] [[0 1] [1 1] [0 0]] [1 0 0 1]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if low, high := FileBox(m); low != [3]float64{0, 0, 1} || high != [3]float64{1, 1.5, 1} {
		t.Errorf("the file's box is %v to %v", low, high)
	}
	if !modeltest.Near(material.Color[:], []float32{1, 0.21404, 0, 1}, 1e-4) || material.Emissive != [3]float32{0, 0, 1} || material.Texture.Image.Pix[1] != 9 {
		t.Errorf("%+v", material)
	}
}

func TestEverySpellingGivesTheSameModel(t *testing.T) {
	text := header + sample
	want := mustDecode(t, text, files)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for i, text := range []string{
		toBinary(sample, "0032"), toBinary(sample, "0064"),
		compress(text, "tzip", 200), compress(toBinary(sample, "0064"), "bzip", 200),
		wide, "\ufeff" + text, text + "}\x00", with("\n", "\r\n"), with("\n", " // note\r"), with("\n", " # note {\n"),
		with(";", " ", ",", " "), with(";", ";,;", "}", "};"), with(" {", "{", "{ ", "{", " }", "}"),
		with("1.5", "+15e-001"), with("5.0;", "-1.#IND00;"), with(`\\`, `\`), with("TextureFilename", "TextureFileName"),
		with("Red", "01 - Material #25"), with("Red", "<Red>"), with("Red", "赤é"), with("{ ", "{\u00a0"),
		with("{ Red }", "{ Red <3d82ab46-62da-11cf-ab39-0020af71e433> }"),
		with("Material Red", "Material Red { 0;0;0;0;; } Material Red"),
	} {
		if got := mustDecode(t, text, files); !reflect.DeepEqual(got, want) {
			t.Errorf("spelling %d gives %+v, want %+v", i, got, want)
		}
	}
}

func TestFramesShareMeshes(t *testing.T) {
	m := mustDecode(t, header+"Mesh M {"+triangle+"} Frame A { {M} Frame B { FrameTransformMatrix {"+quarterTurn+"} {M} } }", nil)
	low, high := FileBox(m)
	if len(m.Parts) != 2 || m.Parts[0].Mesh != m.Parts[1].Mesh || m.Rig != nil || low != [3]float64{0, 0, 1} || high != [3]float64{1, 1.5, 2} {
		t.Errorf("%+v", m)
	}
}

func TestAMirroredFrameIsNotInsideOut(t *testing.T) {
	for normals, want := range map[string]float32{
		"MeshNormals { 1; 0;0;-1;; 1; 3;0,0,0;; }": 1,
		"MeshNormals { 1; 0;0;1;; 1; 3;0,0,0;; }":  -1,
		"": -1,
	} {
		mesh := mustDecode(t, header+"Frame { FrameTransformMatrix { -"+identity+"} Mesh {"+triangle+normals+"} }", nil).Parts[0].Mesh
		if mesh.Normals[0][2] != want || insideOut(mesh, false) {
			t.Errorf("%q gives %+v", normals, mesh)
		}
	}
}

func TestANormalThatPointsIntoItsFaceIsTurned(t *testing.T) {
	mesh := mustDecode(t, header+"Mesh {"+triangle+"MeshNormals { 2; 0;0;1;, 0;1;0;; 1; 3;0,1,1;; } }", nil).Parts[0].Mesh
	if mesh.Normals[0] != [3]float32{0, 0, 1} || mesh.Normals[1] != [3]float32{0, 1, 0} {
		t.Errorf("normals are %v", mesh.Normals)
	}
}

func TestDeclData(t *testing.T) {
	one := math.Float32bits(1)
	vertex := fmt.Sprintf("0,%[2]d,%[1]d, 0,0,0, %[2]d,0, %[3]d,", math.Float32bits(-1), one, uint32(0xff0000ff))
	m := mustDecode(t, header+"Mesh {"+triangle+"DeclData { 4; 2;0;3;0;, 2;0;6;0;, 1;0;5;0;, 4;0;10;0;; 27;"+strings.Repeat(vertex, 3)+"} }", nil)
	modeltest.Warns(t, m)
	if mesh := m.Parts[0].Mesh; fmt.Sprint(mesh.Normals[2], mesh.UVs[2], mesh.Colors[2]) != "[0 0.70710677 0.70710677] [1 0] [0 0 1 1]" {
		t.Errorf("%+v", mesh)
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	m := mustDecode(t, header+"PatchMesh {} Mesh { 3; 0;0;0; 1;0;0; 0;1;0; 4; 3;0,1,2; 3;2,1,0; 3;1,2,0; 2;0,1;\n"+
		`MeshNormals { 9; } MeshMaterialList { 2; 2; 0,1; {Lost} Material { 1;1;1;0.5; EffectInstance {} TextureFilename {"a.png"} } } }`, files)
	modeltest.Warns(t, m, "PatchMesh", "points and lines", "line 3: MeshNormals", `"Lost"`, "EffectInstance", `"a.png" is left out: file does not exist`)
	if glass := m.Parts[1]; m.Parts[0].Material.Color != intake.Grey || len(glass.Mesh.Indices) != 6 || !glass.Material.Blend ||
		glass.Material.Texture != model.Placeholder().Parts[0].Material.Texture {
		t.Errorf("%+v", m.Parts)
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	doubling := header + "Mesh F0 {" + triangle + "}"
	for i := range 40 {
		doubling += fmt.Sprintf("Frame F%d { {F%d} {F%d} }", i+1, i, i)
	}
	packed := compress(header+strings.Repeat(" ", blockBytes-1), "tzip", blockBytes)
	for text, want := range map[string]string{
		"xof 0303":                                       "byte 0: the file does not start",
		"xof 0303abc 0032":                               "byte 8: the format",
		"xof 0303bin 0016":                               "byte 12: floats",
		"xof 0303bin 0032\x63\x00":                       "byte 16: 99 is not a token",
		"xof 0303bin 0032\x07\x00\xff\xff\xff\xff":       "byte 16: the file ends",
		packed[:len(packed)-1]:                           "byte 20: the file ends",
		packed + strings.Repeat(packed[20:], 4100):       "bytes when inflated",
		header + "\r\n\rMesh { 4000000000; 1;2;3; }":     "line 4: Mesh: it should have 4000000000 vertices",
		header + "Mesh { 1; 0;0;0; 1; 3;0,0,1; }":        "line 2: Mesh: there is no vertex 1",
		header + "Mesh { 1; 0;1.#QNAN;0; 0; }":           "NaN is not a number",
		header + "Mesh { 1; 0;O;0; }":                    `"O", at line 2, is neither a number`,
		header + "Frame {\n":                             "line 3: the file ends within the Frame of line 2",
		header + `A { "b }`:                              "no closing quote",
		header + strings.Repeat("Frame {", 2*maxDepth):   "objects within each other",
		header + "Frame { Frame A { Frame B { {A} } } }": "frames within each other",
		doubling: "uses of meshes",
	} {
		if _, err := Decode([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}

func fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, decode := range []func([]byte, modeltest.Open) (*model.Model, error){Decode, DecodeShape} {
			if m, err := decode(data, files); err == nil {
				modeltest.Sound(t, m)
				modeltest.Sound(t, posed(m, model.Playing{Time: 0.5, Weight: 1}))
			}
		}
	})
}

func FuzzText(f *testing.F) {
	fuzz(f, header+sample, header+"Mesh M {"+triangle+"DeclData { 1; 4;0;10;0; 3; 1,2,3 } } Frame A { {M} }"+
		"Animation { {A} AnimationKey { 4; 1; 0;16;"+quarterTurn+"} AnimationKey { 0; 1; 9;4;1,0,0,0 } }")
}

func FuzzBinary(f *testing.F) {
	fuzz(f, toBinary(sample, "0032"), toBinary("Mesh {"+triangle+"}", "0064"), compress(toBinary(sample, "0032"), "bzip", 500))
}
