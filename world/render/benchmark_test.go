package render

import (
	"image"
	"testing"
)

func BenchmarkDraw720p(b *testing.B) {
	for _, scene := range []struct {
		name  string
		frame Frame
	}{
		{"empty", frame(village(1, 1).Camera)},
		{"small", village(4, 2)},
		{"crowd", village(12, 1.25)},
	} {
		b.Run(scene.name, func(b *testing.B) {
			r, img := New(), image.NewRGBA(image.Rect(0, 0, 1280, 720))
			r.Draw(img, scene.frame)
			b.ReportAllocs()
			for b.Loop() {
				r.Draw(img, scene.frame)
			}
			triangles := 0
			for _, o := range scene.frame.Layers[0].Snapshot.Clusters[0].Objects {
				triangles += o.Model.Triangles()
			}
			b.ReportMetric(float64(triangles), "triangles")
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}
