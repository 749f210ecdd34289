package gltf

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
	"testing"
)

var corpus = os.DirFS("../../../shared/corpus/gltf")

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
	data, err := fs.ReadFile(corpus, name)
	if err != nil || !Sniff(data) {
		t.Fatalf("not recognised (%v)", err)
	}
	m, err := Decode(data, func(uri string) ([]byte, error) { return fs.ReadFile(corpus, path.Join(path.Dir(name), uri)) })
	if err != nil {
		t.Fatal(err)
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
	for _, warning := range m.Warnings {
		if strings.Contains(warning, "left out") {
			t.Error(warning)
		}
	}
}
