// Package modeltest is what the tests of model decoders share.
package modeltest

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"paranode/assets/model"
)

// Open reads a file that a model refers to.
type Open = func(reference string) ([]byte, error)

// Corpus checks each model in a folder against its row of EXPECTED.tsv, and skips
// if there is none. The callback gives the model and its box in the file's axes.
func Corpus(t *testing.T, folder string, decode func(t *testing.T, name string, data []byte, open Open) (m *model.Model, low, high [3]float64)) {
	files := os.DirFS(folder)
	table, err := fs.ReadFile(files, "EXPECTED.tsv")
	if err != nil {
		t.Skipf("no public models to test with: %v", err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		var name string
		var triangles int
		var want [6]float64
		if _, err := fmt.Sscan(row, &name, &triangles, &want[0], &want[1], &want[2], &want[3], &want[4], &want[5]); err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			data, err := fs.ReadFile(files, name)
			if err != nil {
				t.Fatal(err)
			}
			m, low, high := decode(t, name, data, func(reference string) ([]byte, error) {
				return fs.ReadFile(files, path.Join(path.Dir(name), strings.ReplaceAll(reference, `\`, "/")))
			})
			Sound(t, m)
			box, tolerance := slices.Concat(low[:], high[:]), 1e-4*max(want[3]-want[0], want[4]-want[1], want[5]-want[2])
			if m.Triangles() != triangles || !Near(box, want[:], tolerance) {
				t.Errorf("%d triangles in %v, want %d in %v", m.Triangles(), box, triangles, want)
			}
		})
	}
}

// Decoder makes a function that fails the test unless a file is recognised and
// decodes to a sound model.
func Decoder(sniff func([]byte) bool, decode func([]byte, Open) (*model.Model, error)) func(*testing.T, string, Open) *model.Model {
	return func(t *testing.T, file string, open Open) *model.Model {
		t.Helper()
		m, err := decode([]byte(file), open)
		if err != nil || !sniff([]byte(file)) {
			t.Fatalf("%.200q is not recognised, or: %v", file, err)
		}
		Sound(t, m)
		return m
	}
}

// Near reports whether two lists differ nowhere by more than the tolerance.
func Near[T float32 | float64](a, b []T, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y T) bool { return math.Abs(float64(x-y)) <= tolerance })
}

// Sound fails the test if a model breaks what package model promises.
func Sound(t *testing.T, m *model.Model) {
	t.Helper()
	for i, part := range m.Parts {
		mesh, n := part.Mesh, len(part.Mesh.Positions)
		for _, length := range []int{len(mesh.Normals), len(mesh.UVs), len(mesh.Colors), len(mesh.Joints), len(mesh.Weights)} {
			if length != 0 && length != n {
				t.Fatalf("part %d has %d of an attribute for %d positions", i, length, n)
			}
		}
		if part.Material == nil || len(mesh.Indices)%3 != 0 || int(slices.Max(mesh.Indices)) >= n {
			t.Fatalf("part %d is %+v with %+v", i, part, mesh)
		}
		if all := fmt.Sprint(part.Transform, *part.Material, *mesh); strings.Contains(all, "NaN") || strings.Contains(all, "Inf") {
			t.Fatalf("part %d has a number that is not finite: %.2000s", i, all)
		}
	}
}

// Warns fails the test unless the warnings contain the fragments, one each.
func Warns(t *testing.T, m *model.Model, fragments ...string) {
	t.Helper()
	if !slices.EqualFunc(m.Warnings, fragments, strings.Contains) {
		t.Errorf("warnings are %q, want %q", m.Warnings, fragments)
	}
}

// Files opens the files in a map.
func Files(files map[string]string) Open {
	return func(reference string) ([]byte, error) {
		if text, ok := files[reference]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
}

// PNG encodes one row of pixels.
func PNG(row ...color.NRGBA) string {
	img := image.NewNRGBA(image.Rect(0, 0, len(row), 1))
	for x, c := range row {
		img.SetNRGBA(x, 0, c)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, img) // only an empty row fails
	return file.String()
}
