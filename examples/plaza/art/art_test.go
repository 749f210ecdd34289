package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"paranode/assets/model"
	"paranode/assets/modelfile"
	"paranode/examples/internal/craft"
)

// maxBytes keeps the demo quick to embed and to fetch.
const maxBytes = 400_000

func decode(t *testing.T, folder, name string) (*model.Model, int) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	format, err := modelfile.Identify(name, data)
	if err != nil {
		t.Fatal(err)
	}
	m, err := format.Decode(data, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m, len(data)
}

func TestCommittedModelsAreWhatTheCodeBuilds(t *testing.T) {
	fresh := t.TempDir()
	if err := writeAll(fresh); err != nil {
		t.Fatal(err)
	}
	total := 0
	for name := range models {
		built, _ := decode(t, fresh, name)
		committed, size := decode(t, "../world/models", name)
		total += size
		if !craft.Alike(built, committed) {
			t.Errorf("%s is out of date: run go generate ./examples/plaza/art", name)
		}
		if len(built.Warnings) > 0 {
			t.Errorf("%s: %q", name, built.Warnings)
		}
		if offCentre := math.Hypot(built.Min[0]+built.Max[0], built.Min[2]+built.Max[2]) / 2; math.Abs(built.Min[1]) > 1e-6 || offCentre > 0.25 {
			t.Errorf("%s spans %v to %v, so does not stand on the origin", name, built.Min, built.Max)
		}
	}
	if total > maxBytes {
		t.Errorf("the models take %d bytes", total)
	}
}
