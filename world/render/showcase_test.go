package render

import (
	"bytes"
	"image"
	"image/color"
	"runtime"
	"testing"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render/internal/kernel"
)

func evening() *world.Sky {
	return &world.Sky{
		Sun: vec{1, 0.12, -0.45}, SunColor: [3]float32{1, 0.7, 0.45}, Ambient: [3]float32{0.6, 0.55, 0.65},
		Zenith: [3]float32{0.2, 0.25, 0.5}, Horizon: [3]float32{0.95, 0.6, 0.4}, Clouds: 0.7,
	}
}

func night() *world.Sky {
	return &world.Sky{Sun: vec{0, -1, 0}, Ambient: [3]float32{0.22, 0.25, 0.38}, Zenith: [3]float32{0.01, 0.02, 0.07}, Horizon: [3]float32{0.06, 0.08, 0.15}, Clouds: 0.5}
}

func under(sky *world.Sky, f Frame) Frame {
	f.Layers[0].Snapshot.Sky = sky
	return f
}

func with(o world.Visible, e world.Effects) world.Visible {
	o.Effects = &e
	return o
}

// showcase has some of everything that is drawn.
func showcase(sky *world.Sky) Frame {
	f := under(sky, village(3, 2.5))
	pane := model.Material{Color: [4]float32{0.1, 0.5, 1, 0.45}, Blend: true, DoubleSided: true}
	lattice := textured(red, color.RGBA{}, color.RGBA{}, green)
	lattice.AlphaCutoff, lattice.Unlit, lattice.DoubleSided, lattice.Texture.WrapU = 0.5, false, true, model.Mirror
	ember := model.Material{Color: model.Hex(0x404040), Emissive: [3]float32{1, 0.5, 0.1}, EmissiveTexture: marble()}
	box, ball := builtin("box").Parts[0].Mesh, builtin("sphere").Parts[0].Mesh
	c := f.Layers[0].Snapshot.Clusters[0]
	c.Objects = append(c.Objects,
		visible(meshModel(ball, pane), vec{-2, 0.3, -1}), visible(meshModel(box, pane), vec{-1.6, 0, -1.4}),
		visible(meshModel(box, lattice), vec{-1.5, 0, 4}), visible(meshModel(ball, ember), vec{-1, 0, -4}),
		with(visible(builtin("biped"), vec{-2, 0, 1.3}), world.Effects{Transparency: 0.45}),
		with(visible(nil, vec{2, 4, -5}), world.Effects{Light: model.Light{Color: [3]float32{2, 3, 4}, Range: 12, Direction: [3]float64{0, -1, -0.4}, Cone: 0.5}}),
		with(visible(nil, vec{1, 0, 5}), world.Effects{
			Light: model.Light{Position: [3]float64{0, 1, 0}, Color: [3]float32{3, 1.4, 0.4}, Range: 8},
			Emitter: world.Emitter{
				Stop: 99, Rate: 120, Life: 1, Velocity: vec{0, 1.5, 0}, Radius: 0.3, Spread: 0.4, Size: [2]float64{0.6, 0.2},
				Color: [2][4]float32{{1, 0.55, 0.15, 0.6}, {1, 0.1, 0, 0}}, Glow: true,
			},
		}),
		with(visible(nil, vec{1, 1.3, 5}), world.Effects{Emitter: world.Emitter{
			Stop: 99, Rate: 25, Life: 4, Velocity: vec{0, 1, 0}, Acceleration: vec{0, 0, -0.3}, Radius: 0.2, Spread: 0.25, Size: [2]float64{0.4, 1.6},
			Color: [2][4]float32{{0.3, 0.3, 0.3, 0.5}, {0.7, 0.7, 0.7, 0}},
		}}),
	)
	f.Time = 10
	return f
}

func TestAssemblyGivesTheSamePixelsAsGo(t *testing.T) {
	if !kernel.Wide || fused {
		t.Skip("this needs AVX2, and a compiler that does not fuse multiplying and adding")
	}
	defer func() { kernel.Wide = true }()
	small := showcase(nil)
	small.Resolution = 0.6
	for name, f := range map[string]Frame{
		"day": showcase(nil), "evening": showcase(evening()), "night": showcase(night()), "small": small,
		"mountain": under(evening(), stroll(mountain, 400)), "orchard": orchard(20_000),
	} {
		var pictures [2]*image.RGBA
		for i := range pictures {
			pictures[i], kernel.Wide = image.NewRGBA(image.Rect(0, 0, 413, 233)), i == 0
			shared.Draw(pictures[i], f)
		}
		if !bytes.Equal(pictures[0].Pix, pictures[1].Pix) {
			t.Errorf("%s: the pictures differ, clearly in %v", name, changed(pictures[0], pictures[1]))
		}
	}
}

// fused says that x*y + z is rounded once, as it is with GOAMD64=v3.
var fused = func(x, z float32) bool { return x*x+z != float32(x*x)+z }(fusable[0], fusable[1])

var fusable = [2]float32{1 + 1.0/4096, -1}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	moving := showcase(nil)
	moving.Resolution, moving.Layers[0].Previous = 0.7, showcase(nil).Layers[0].Snapshot
	for name, f := range map[string]Frame{"showcase": moving, "terrain": stroll(mountain, 200)} {
		// AllocsPerRun would leave one core, and so the sharing of work untested.
		r, img, least := New(), image.NewRGBA(image.Rect(0, 0, side, side)), ^uint64(0)
		for range 20 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r.Draw(img, f)
			runtime.ReadMemStats(&after)
			least = min(least, after.Mallocs-before.Mallocs)
		}
		if least > 0 {
			t.Errorf("%s: %d allocations a frame", name, least)
		}
	}
}
