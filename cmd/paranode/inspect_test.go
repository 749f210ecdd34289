package main

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// expectedRows reads a table of the corpus, with each row's file made a path.
func expectedRows(t *testing.T, folder string) (rows [][]string) {
	table := shared(t, "corpus/"+folder+"/EXPECTED.tsv")[0]
	for _, line := range strings.Split(strings.TrimSpace(read(t, table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		row[0] = filepath.Join(filepath.Dir(table), row[0])
		rows = append(rows, row)
	}
	return rows
}

func inspected[Report any](t *testing.T, args ...string) (report Report) {
	t.Helper()
	ran := paranode(t, "", append([]string{"inspect"}, args...)...)
	if err := json.Unmarshal([]byte(ran.stdout), &report); err != nil {
		t.Fatalf("%v: %s%s", err, ran.stdout, ran.stderr)
	}
	return report
}

func TestInspectMatchesTheModelsOfTheCorpus(t *testing.T) {
	for _, folder := range []string{"gltf", "obj", "x", "vrml", "x3d"} {
		for _, row := range expectedRows(t, folder) {
			t.Run(folder+"/"+filepath.Base(row[0]), func(t *testing.T) {
				checkModel(t, inspected[modelReport](t, row[0]), row[1], row[2]+" "+row[3])
			})
		}
	}
}

// checkModel takes "-" for what the format leaves to the reader.
func checkModel(t *testing.T, got modelReport, triangles, box string) {
	share := 1e-4
	if triangles == "-" {
		share = 0.03 // the box is that of ideal round shapes
	} else if strconv.Itoa(got.Triangles) != triangles {
		t.Errorf("%d triangles, want %s", got.Triangles, triangles)
	}
	for _, warning := range got.Warnings {
		// The corpus lacks these two.
		absent := strings.Contains(warning, "cube_mtllib_after_g.mat") || strings.Contains(warning, "folder/image.jpg")
		if strings.Contains(warning, "no such") && !absent {
			t.Error(warning)
		}
	}
	if box == "- -" {
		return
	}
	var low, high [3]float64
	if _, err := fmt.Sscan(box, &low[0], &low[1], &low[2], &high[0], &high[1], &high[2]); err != nil {
		t.Fatal(err)
	}
	tolerance := share * max(high[0]-low[0], high[1]-low[1], high[2]-low[2])
	for axis := range 3 {
		if math.Abs(got.Min[axis]-low[axis]) > tolerance || math.Abs(got.Max[axis]-high[axis]) > tolerance {
			t.Fatalf("the box is %v %v, want %s", got.Min, got.Max, box)
		}
	}
}

func readPNG(t *testing.T, path string) image.Image {
	img, err := png.Decode(strings.NewReader(read(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestInspectMeasuresAndConvertsTheImagesOfTheCorpus(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.png")
	for _, row := range expectedRows(t, "images") {
		t.Run(filepath.Base(row[0]), func(t *testing.T) {
			if size := inspected[imageReport](t, row[0], "--png", out); fmt.Sprint(size.Width, size.Height) != row[1]+" "+row[2] {
				t.Fatalf("got %+v, want %v", size, row[1:3])
			}
			got, want := readPNG(t, out), readPNG(t, filepath.Join(filepath.Dir(row[0]), row[3]))
			apart := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
			for y := range want.Bounds().Dy() {
				for x := range want.Bounds().Dx() {
					a, b := color.NRGBAModel.Convert(got.At(x, y)).(color.NRGBA), color.NRGBAModel.Convert(want.At(x, y)).(color.NRGBA)
					if max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A)) > 1 {
						t.Fatalf("pixel %d, %d is %v, want %v", x, y, a, b)
					}
				}
			}
		})
	}
}

func TestInspectDescribesSoundsAndClips(t *testing.T) {
	if got, want := inspected[soundReport](t, "../../assets/sound/testdata/stereo.ogg"), (soundReport{0.25, 44100, 2, "ogg"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := inspected[modelReport](t, shared(t, "corpus/gltf/Fox/Fox.gltf")[0]); len(got.Clips) != 3 || got.Clips[1].Name != "Walk" || math.Abs(got.Clips[1].Seconds-0.708) > 0.001 {
		t.Errorf("got %+v", got)
	}
}

func TestInspectFindsFilesBesideAModelButFollowsNoAbsolutePath(t *testing.T) {
	const materials = "newmtl red\nKd 1 0 0\n"
	dir := t.TempDir()
	elsewhere := filepath.Join(dir, "elsewhere.mtl")
	write := func(path, text string) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(elsewhere, materials)
	write(filepath.Join(dir, "models", "Beside.mtl"), materials)
	for written, found := range map[string]bool{`C:\art\BESIDE.MTL`: true, `..\elsewhere.mtl`: true, elsewhere: false, "file://" + elsewhere: false} {
		file := filepath.Join(dir, "models", "a.obj")
		write(file, "mtllib "+written+"\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
		if got := inspected[modelReport](t, file); got.Triangles != 1 || found != (len(got.Warnings) == 0) {
			t.Errorf("%s: got %+v", written, got)
		}
	}
}
