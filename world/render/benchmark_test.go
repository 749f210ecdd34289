package render

import (
	"flag"
	"image"
	"math"
	"testing"
)

var scale = flag.Float64("scale", 1, "multiplies the size of the work in the crowd and the orchard")

func scaledOrchard() Frame { return orchard(max(1, int(100_000**scale))) }

func scaledCrowd() Frame {
	side := math.Sqrt(*scale)
	return village(max(1, int(math.Round(12*side))), 1.25/side)
}

func BenchmarkDraw720p(b *testing.B) {
	for _, scene := range []struct {
		name  string
		frame func() Frame
	}{
		{"empty", func() Frame { return frame(village(1, 1).Camera) }},
		{"small", func() Frame { return village(4, 2) }},
		{"crowd", scaledCrowd},
		{"orchard", scaledOrchard},
		{"showcase", func() Frame { return showcase(night()) }},
		{"hills", func() Frame { return stroll(hills, 500) }},
		{"mountain", func() Frame { return stroll(mountain, 500) }},
		{"4096tiles", func() Frame { return stroll(hills, 2048) }},
	} {
		b.Run(scene.name, func(b *testing.B) {
			r, f, img := New(), scene.frame(), image.NewRGBA(image.Rect(0, 0, 1280, 720))
			r.Draw(img, f)
			b.ReportAllocs()
			for b.Loop() {
				r.Draw(img, f)
			}
			b.ReportMetric(float64(r.Stats().Triangles), "triangles")
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}

// BenchmarkNewTerrain720p draws 256 tiles that are all new in every frame.
func BenchmarkNewTerrain720p(b *testing.B) {
	r, f, img := New(), stroll(mountain, 500), image.NewRGBA(image.Rect(0, 0, 1280, 720))
	r.Draw(img, f)
	tiles := f.Layers[0].Snapshot.Ground.Tiles
	for b.Loop() {
		for i, t := range tiles {
			tiles[i] = new(*t)
		}
		r.Draw(img, f)
	}
}
