package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"paranode/assets/gltf"
	"paranode/assets/model"
)

// maxBytes keeps the demo quick to embed and to fetch.
const maxBytes = 400_000

func decode(t *testing.T, folder, name string) (*model.Model, int) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	m, err := gltf.Decode(data, nil)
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
		if !slices.EqualFunc(built.Parts, committed.Parts, alike) {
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

// alike allows for processors that round differently.
func alike(a, b model.Part) bool {
	const rounding = 1e-3
	near3 := func(a, b [3]float32) bool { return mgl32.Vec3(a).Sub(b).Len() < rounding }
	return slices.Equal(a.Mesh.Indices, b.Mesh.Indices) &&
		slices.EqualFunc(a.Mesh.Positions, b.Mesh.Positions, near3) &&
		slices.EqualFunc(a.Mesh.Normals, b.Mesh.Normals, near3) &&
		slices.EqualFunc(a.Mesh.UVs, b.Mesh.UVs, func(a, b [2]float32) bool { return mgl32.Vec2(a).Sub(b).Len() < rounding }) &&
		slices.EqualFunc(a.Mesh.Colors, b.Mesh.Colors, func(a, b [4]float32) bool { return mgl32.Vec4(a).Sub(b).Len() < 10*rounding }) &&
		a.Material.Unlit == b.Material.Unlit && alikeTextures(a.Material.Texture, b.Material.Texture)
}

func alikeTextures(a, b *model.Texture) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Image.Rect != b.Image.Rect || a.WrapU != b.WrapU || a.WrapV != b.WrapV {
		return false
	}
	different := 0
	for i, value := range a.Image.Pix {
		if other := b.Image.Pix[i]; max(value, other)-min(value, other) > 1 {
			different++
		}
	}
	return different <= len(a.Image.Pix)/1000
}
