package realm

import (
	"image"
	"math"
	"testing"

	"paranode/node"
	"paranode/world"
	"paranode/world/render"
	"paranode/world/ui"
)

// BenchmarkVillage720p draws what the demo's player sees from where it starts, with the wilds
// beside it and the interface, at full resolution, while the hosts and the bots run in this
// process as they do in the demo. It should reach 30 frames/s on two cores.
func BenchmarkVillage720p(b *testing.B) {
	const width, height = 1280, 720
	r := start(b, Config{})
	session := must(r.Join(b.Context(), node.PlayOptions{Nick: "Ann", Display: ui.Display{Width: width, Height: height, Scale: 1}})).Session()
	r.Populate()
	await(b, r, "the bots", func(s Survey) bool { return s.Ready && s.Nodes[len(s.Nodes)-1].World == Worlds[2] })
	for _, view := range []struct {
		name, hour string
		// turn is for each frame.
		turn float64
	}{{"square", "0.2", 0}, {"night", "0.85", 0}, {"turning", "0.2", 2 * math.Pi / 60}} {
		b.Run(view.name, func(b *testing.B) {
			<-session.Command(`lua NPL.load("kit/sky.npl").hold(` + view.hour + `)`)
			renderer, picture, last := render.New(), image.NewRGBA(image.Rect(0, 0, width, height)), session.Loaded(b.Context())
			triangles := 0
			for b.Loop() {
				session.Steer(world.Input{Yaw: view.turn})
				now := session.Snapshot()
				renderer.Draw(picture, render.Compose(now, last, 0.5, now.Camera))
				last, triangles = now, triangles+renderer.Stats().Triangles
			}
			if lit := last.Sky.SunColor[0] > 0.5; lit == (view.name == "night") || len(last.Neighbors) == 0 || last.UI == nil {
				b.Fatalf("that is not the scene: the sun is %v, with %d neighbours", last.Sky.SunColor, len(last.Neighbors))
			}
			b.ReportMetric(float64(triangles/b.N), "triangles")
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
		})
	}
	finish(b, r)
}
