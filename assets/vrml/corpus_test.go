package vrml

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestCorpus(t *testing.T) {
	for _, folder := range []string{"vrml", "x3d"} {
		corpus := os.DirFS("../../../shared/corpus/" + folder)
		table, err := fs.ReadFile(corpus, "EXPECTED.tsv")
		if err != nil {
			t.Skipf("no public scenes to test with: %v", err)
		}
		_, rows, _ := strings.Cut(string(table), "\n")
		for row := range strings.Lines(rows) {
			columns := strings.Split(row, "\t")
			t.Run(columns[0], func(t *testing.T) { checkScene(t, corpus, columns[0], columns[1], columns[2]+" "+columns[3]) })
		}
	}
}

func checkScene(t *testing.T, corpus fs.FS, name, triangles, box string) {
	data, err := fs.ReadFile(corpus, name)
	if err != nil || !Sniff(data) {
		t.Fatalf("not recognised (%v)", err)
	}
	m, err := Decode(data, func(reference string) ([]byte, error) { return fs.ReadFile(corpus, reference) })
	if err != nil {
		t.Fatal(err)
	}
	for _, warning := range m.Warnings {
		if !strings.Contains(warning, "LoadScene") && !strings.Contains(warning, "of Background") {
			t.Error(warning)
		}
	}
	share := 1e-4
	if triangles == "-" {
		share = 1e-2 // round shapes are the reader's to cut up
	} else if triangles != strconv.Itoa(m.Triangles()) {
		t.Errorf("%d triangles, want %s", m.Triangles(), triangles)
	}
	var low, high [3]float64
	if _, err := fmt.Sscan(box, &low[0], &low[1], &low[2], &high[0], &high[1], &high[2]); err != nil {
		return // it has Text
	}
	for axis := range 3 {
		if off := max(math.Abs(m.Min[axis]-low[axis]), math.Abs(m.Max[axis]-high[axis])); off > share*max(high[0]-low[0], high[1]-low[1], high[2]-low[2]) {
			t.Fatalf("box is %v to %v, want %s", m.Min, m.Max, box)
		}
	}
}
