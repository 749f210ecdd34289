package gltf

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
	"testing"

	"paranode/assets/model"
)

var corpus = os.DirFS("../../../../../shared/corpus/gltf")

func TestCorpus(t *testing.T) {
	table, err := fs.ReadFile(corpus, "EXPECTED.tsv")
	if err != nil {
		t.Skipf("no public models to test with: %v", err)
	}
	_, rows, _ := strings.Cut(string(table), "\n")
	for row := range strings.Lines(rows) {
		name, values, _ := strings.Cut(row, "\t")
		t.Run(name, func(t *testing.T) { checkModel(t, name, values) })
	}
}

func checkModel(t *testing.T, name, values string) {
	var triangles int
	var low, high [3]float64
	if _, err := fmt.Sscan(values, &triangles, &low[0], &low[1], &low[2], &high[0], &high[1], &high[2]); err != nil {
		t.Fatal(err)
	}
	m, shape := corpusModel(t, name, Decode), corpusModel(t, name, DecodeShape)
	if shape.Triangles() != triangles || shape.Min != m.Min || shape.Max != m.Max || shape.Rig != nil {
		t.Errorf("its shape has %d triangles from %v to %v", shape.Triangles(), shape.Min, shape.Max)
	}
	if m.Triangles() != triangles {
		t.Errorf("%d triangles, want %d", m.Triangles(), triangles)
	}
	tolerance := 1e-4 * max(high[0]-low[0], high[1]-low[1], high[2]-low[2])
	for axis := range 3 {
		if math.Abs(m.Min[axis]-low[axis]) > tolerance || math.Abs(m.Max[axis]-high[axis]) > tolerance {
			t.Fatalf("box is %v to %v, want %v to %v", m.Min, m.Max, low, high)
		}
	}
	if len(m.Warnings) > 0 {
		t.Error(m.Warnings)
	}
}

func corpusModel(t testing.TB, name string, decode func([]byte, func(string) ([]byte, error)) (*model.Model, error)) *model.Model {
	t.Helper()
	data, err := fs.ReadFile(corpus, name)
	if err != nil {
		t.Skipf("no public model to test with: %v", err)
	}
	m, err := decode(data, func(uri string) ([]byte, error) { return fs.ReadFile(corpus, path.Join(path.Dir(name), uri)) })
	if err != nil || !Sniff(data) {
		t.Fatalf("%s is not recognised: %v", name, err)
	}
	return m
}
