package obj

import (
	"image/color"
	"io/fs"
	"slices"
	"testing"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/modeltest"
	"paranode/assets/model"
)

var (
	solid = color.NRGBA{R: 200, A: 255}
	half  = color.NRGBA{R: 200, A: 128}
	empty = color.NRGBA{}
)

// dressed gives a triangle a material of these statements.
func dressed(t *testing.T, statements string) (*model.Model, *model.Material) {
	t.Helper()
	m := mustDecode(t, "mtllib a.mtl\nusemtl Material #1\n"+triangle, modeltest.Files(map[string]string{
		"a.mtl":           "newmtl Material #0\nmap_Kd unused.png\nnewmtl Material #1\n" + statements,
		"old wood #2.png": modeltest.PNG(solid),
		"café.png":        modeltest.PNG(solid),
		"leaf.png":        modeltest.PNG(solid, half, empty),
		"glass.png":       modeltest.PNG(half),
		"mask.png":        modeltest.PNG(color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255}),
		"broken.png":      "\x89PNG",
	}))
	return m, m.Parts[0].Material
}

func TestColoursAreSRGB(t *testing.T) {
	_, m := dressed(t, "Kd 0.5 1 0\nKe 0.5")
	if !modeltest.Near(m.Color[:], []float32{0.21404, 1, 0, 1}, 1e-4) || !modeltest.Near(m.Emissive[:], []float32{0.21404, 0.21404, 0.21404}, 1e-4) {
		t.Errorf("%+v", m)
	}
}

func TestTransparency(t *testing.T) {
	type look struct {
		alpha      float32
		blend, cut bool
	}
	for statements, want := range map[string]look{
		"d 0.25":                           {0.25, true, false},
		"Tr 0.25":                          {0.75, true, false},
		"d 1\nTr 0.5":                      {1, false, false},
		"Tr 1":                             {1, false, false},
		"map_Kd café.png":                  {1, false, false},
		"map_Kd glass.png":                 {1, true, false},
		"map_Kd leaf.png\nmap_d leaf.png":  {1, false, true},
		"d 0\nmap_d mask.png":              {1, false, true},
		"map_Kd café.png\nmap_d glass.png": {1, true, false},
	} {
		if _, m := dressed(t, statements); (look{m.Color[3], m.Blend, m.AlphaCutoff > 0}) != want {
			t.Errorf("%q gives %+v, want %+v", statements, m, want)
		}
	}
	_, m := dressed(t, "map_Kd caf\xe9.png\nmap_d mask.png")
	if got := m.Texture.Image.Pix; !slices.Equal(got, []byte{200, 0, 0, 0, 200, 0, 0, 255}) {
		t.Errorf("the masked texture is %v", got)
	}
}

func TestTextureOptions(t *testing.T) {
	whole, m := dressed(t, "Kd 0 0 0\nmap_Kd -bm 0.5 -s 2 4 1 -o 0.5 0.25 -blendu on -clamp on old wood #2.png # oak")
	modeltest.Warns(t, whole)
	if uvs := whole.Parts[0].Mesh.UVs; !slices.Equal(uvs, [][2]float32{{0.5, 0.75}, {2.5, 0.75}, {0.5, -3.25}}) {
		t.Errorf("UVs are %v", uvs)
	}
	if m.Texture.WrapU != model.Clamp || m.Color != white {
		t.Errorf("%+v", m)
	}
}

func TestWhatFailsHasAPlaceholderAndOneWarning(t *testing.T) {
	for _, name := range []string{"lost.png", "broken.png"} {
		whole, m := dressed(t, "map_Kd "+name+"\nmap_d "+name)
		if modeltest.Warns(t, whole, name); m.Texture != model.Placeholder().Parts[0].Material.Texture {
			t.Errorf("%s gives %+v", name, m)
		}
	}
	whole, _ := dressed(t, "bump a.png\nmap_Bump b.png\nKd red")
	modeltest.Warns(t, whole, "bump", `line 6 of "a.mtl"`)

	whole = mustDecode(t, "mtllib a.mtl\nusemtl a\n"+triangle+"usemtl b\nf 1 2 3", modeltest.Files(nil))
	if modeltest.Warns(t, whole, `"a.mtl" is left out: file does not exist`); whole.Parts[1].Material.Color != intake.Grey {
		t.Errorf("%+v", whole.Parts[1].Material)
	}
}

func TestReferencesAreOpenedAsWritten(t *testing.T) {
	var opened []string
	mustDecode(t, "mtllib My Looks\\a b.MTL c.mtl \"d e\"\nusemtl A\n"+triangle, func(reference string) ([]byte, error) {
		if opened = append(opened, reference); len(opened) > 1 {
			return nil, fs.ErrNotExist
		}
		return []byte("newmtl a\nmap_Kd ..\\x%20y.png\nmap_d C:\\z.png"), nil
	})
	if want := []string{`My Looks\a b.MTL`, "c.mtl", "d e", `My Looks\..\x%20y.png`, `..\x%20y.png`, `My Looks\z.png`, `C:\z.png`}; !slices.Equal(opened, want) {
		t.Errorf("opened %q, want %q", opened, want)
	}
}
