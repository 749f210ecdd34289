package obj

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/modeltest"
	"paranode/assets/model"
)

const (
	vertices = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\n"
	triangle = vertices + "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
)

var mustDecode = modeltest.Decoder(Sniff, Decode)

func TestCorpus(t *testing.T) {
	warnings := map[string][]string{
		"cube_usemtl.obj":          {"mtl3"},
		"cube_mtllib_after_g.obj":  {"cube_mtllib_after_g.mat"},
		"mtl_different_folder.obj": {"folder/image.jpg"},
		"testmixed.obj":            {"points and lines"},
	}
	modeltest.Corpus(t, "../../../../../shared/corpus/obj", func(t *testing.T, name string, data []byte, open modeltest.Open) (*model.Model, [3]float64, [3]float64) {
		m := mustDecode(t, string(data), open)
		modeltest.Warns(t, m, warnings[name]...)
		shape, err := DecodeShape(data, nil)
		if err != nil || shape.Triangles() != m.Triangles() || shape.Min != m.Min || shape.Max != m.Max {
			t.Errorf("its shape is %+v (%v)", shape, err)
		}
		return m, m.Min, m.Max
	})
}

func TestEverySpellingGivesTheSameMesh(t *testing.T) {
	want := &model.Mesh{
		Positions: [][3]float32{{0, 0, 0}, {1.5, 0, 0}, {0, 1, 0}},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {0, 0}},
		Indices:   []uint32{0, 1, 2},
	}
	with := func(old, replacement string) string { return strings.ReplaceAll(triangle, old, replacement) }
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(triangle)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(triangle)
	for _, text := range []string{
		triangle, little, big, "\ufeff" + triangle, triangle + "\x1a\x00", strings.ToUpper(triangle),
		with("\n", "\r\n"), with("\n", "\r"), with(" ", "\t "), with(" ", " \\\r\n"), with("\n", " # note\n"), with("\n", "#note\n"),
		"# from C:\\models\\\n" + triangle,
		with("1.5", "+15.E-001"), with("1.5", "1,5"), with("1.5 0 0", "1.5, -0, .0"), with("1.5 0 0", "1.5 0 0 1"),
		with("vt 0 0", "vt -1.#IND00 nan"), with("vt 1 0", "vt 1"),
		with("1/1 2/2 3/3", "-3/-3 -2/-2/ -1/-1"), "f 1/1 2/2 3/3\n" + with("f 1/1 2/2 3/3", ""),
	} {
		m := mustDecode(t, text, nil)
		if modeltest.Warns(t, m); !reflect.DeepEqual(m.Parts[0].Mesh, want) {
			t.Errorf("%q gives %+v", text, m.Parts[0].Mesh)
		}
	}
}

func TestNormalsFollowSmoothingGroups(t *testing.T) {
	flat, smooth := [3]float32{0, 0, 1}, [3]float32{0, 0.70710678, 0.70710678}
	for faces, want := range map[string][3]float32{
		"s 1\nf 1 2 3\nf 2 1 4":                     smooth,
		"s 1\nf 1 2 3\nusemtl other\nf 2 1 4":       smooth,
		"s 1\nf 1 2 3\ns 2\nf 2 1 4":                flat,
		"s off\nf 1 2 3\nf 2 1 4\ns 1\nf 1 3 4":     flat,
		"vn 0 0 0\ns on\nf 1//1 2//1 3//1\nf 2 1 4": smooth,
		"vn 2 0 0\ns 1\nf 1//1 2//1 3//1\nf 2 1 4":  {1, 0, 0},
	} {
		if got := mustDecode(t, vertices+"v 0 0 1\n"+faces, nil).Parts[0].Mesh.Normals[0]; !modeltest.Near(got[:], want[:], 1e-6) {
			t.Errorf("%q gives %v, want %v", faces, got, want)
		}
	}
}

func TestVertexColoursAreSRGB(t *testing.T) {
	want := model.Hex(0xff3300)
	for _, first := range []string{"v 0 0 0 1 0.2 0", "v 0 0 0 255 51 0", "v 0 0 0\n#MRGB ffff3300"} {
		colors := mustDecode(t, first+"\nv 1 0 0\nv 0 1 0\nf 1 2 3", nil).Parts[0].Mesh.Colors
		if !modeltest.Near(colors[0][:], want[:], 1e-6) || colors[1] != white {
			t.Errorf("%q gives %v", first, colors)
		}
	}
}

func TestWhatIsLeftOutIsNamedOnce(t *testing.T) {
	m := mustDecode(t, triangle+"l 1 2\np 1\ncstype bspline\ncurv 0 1 1 2\nf 1 2\nlod 1\nf 1//7 2//7 3//7", nil)
	modeltest.Warns(t, m, "points and lines", "free-form", "three corners", `"lod"`, "normals")
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		vertices + "f 1 2 4":    "line 4: there is no vertex 4",
		vertices + "f 0 1 2":    "line 4: there is no vertex 0",
		vertices + "f -4 1 2":   "line 4: there is no vertex -4",
		vertices + "f 1 2 x":    `line 4: "x" is not a face's corner`,
		"\r\n\rv 1 \\\n2 three": `line 3: "three" is not a number`,
		"v 1,2,3":               `line 1: "1,2,3" is not a number`,
		"v 1 2":                 "line 1: a vertex needs three numbers",
		"v 1 2 nan":             "is not within 1e+12 units",
		"<html>":                "no vertices",
		vertices + "f" + strings.Repeat(" 1", intake.MaxTriangles+3): "line 4: the model is over the limit of 1048576 triangles",
	} {
		if _, err := Decode([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}

func TestSniffRefusesOtherText(t *testing.T) {
	others := []string{"", "v = 1", "newmtl red\nKd 1 0 0", "#VRML V2.0 utf8\nShape {}", `{"asset": {}}`}
	if i := slices.IndexFunc(others, func(text string) bool { return Sniff([]byte(text)) }); i >= 0 {
		t.Errorf("took %q", others[i])
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("mtllib m\nusemtl a\ns 1\n"+triangle+"v 1 1 1 1 0 0\nvn 0 0 1\nf -1//1 1//1 2 3 \\\n4\n#MRGB ffffffff",
		"newmtl a\nKd 1 0 0\nKe 1\nd -halo .5\nTr 0\nmap_Kd -s 2 2 -o 1 -clamp on a\nmap_d \"b\"\nmap_Ke c")
	picture := modeltest.PNG(solid, empty)
	f.Fuzz(func(t *testing.T, text, library string) {
		m, err := Decode([]byte(text), modeltest.Files(map[string]string{"m": library, "a": picture, "b": picture}))
		shape, shapeErr := DecodeShape([]byte(text), nil)
		if (err == nil) != (shapeErr == nil) || err == nil && shape.Triangles() != m.Triangles() {
			t.Fatalf("the model and its shape differ: %v, %v", err, shapeErr)
		}
		if err == nil {
			modeltest.Sound(t, m)
		}
	})
}
