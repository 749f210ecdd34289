package render

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

func TestPerspectivePutsACardWhereItBelongs(t *testing.T) {
	c, wall := card(unlit(red)), card(unlit(blue))
	wall.Position[2], wall.Scale = -2, vec{9, 9, 1}
	if got := changed(shoot(frame(ahead, wall)), shoot(frame(ahead, wall, c))); got != image.Rect(50, 50, 150, 150) {
		t.Errorf("at 1 m it covers %v", got)
	}
	c.Position = c.Position.Add(vec{0.5, 0.5, -1})
	if got := changed(shoot(frame(ahead, wall)), shoot(frame(ahead, wall, c))); got != image.Rect(100, 50, 150, 100) {
		t.Errorf("at 2 m, up and to the right, it covers %v", got)
	}
}

func TestNearerSurfaceWinsAtEachPixelInEitherOrder(t *testing.T) {
	flat, slanted := card(unlit(red)), card(unlit(blue))
	slanted.Rotation = mgl64.QuatRotate(0.5, vec{0, 1, 0}) // its left edge comes forward
	for _, objects := range [][]world.Visible{{flat, slanted}, {slanted, flat}} {
		img := shoot(frame(ahead, objects...))
		wantPixel(t, img, 90, 100, blue)
		wantPixel(t, img, 110, 100, red)
	}
}

func TestBacksAreCulledUnlessDoubleSided(t *testing.T) {
	for _, c := range []struct {
		name              string
		scale, part       vec
		doubleSided, want bool
	}{
		{"front", vec{1, 1, 1}, vec{1, 1, 1}, false, true},
		{"back", vec{-1, 1, -1}, vec{1, 1, 1}, false, false},
		{"double-sided back", vec{-1, 1, -1}, vec{1, 1, 1}, true, true},
		{"mirrored front", vec{-1, 1, 1}, vec{1, 1, 1}, false, true},
		{"mirrored back", vec{1, 1, -1}, vec{1, 1, 1}, false, false},
		{"mirrored within the model", vec{1, 1, 1}, vec{-1, 1, 1}, false, true},
		{"mirrored twice", vec{1, -1, 1}, vec{-1, 1, 1}, false, true},
	} {
		material := unlit(red)
		material.DoubleSided = c.doubleSided
		o := card(material)
		o.Scale, o.Model.Parts[0].Transform = c.scale, mgl64.Scale3D(c.part.Elem())
		if shown := shoot(frame(ahead, o)).RGBAAt(100, 100) == red; shown != c.want {
			t.Errorf("%s: shown is %v", c.name, shown)
		}
	}
}

func TestFloorThatPassesBehindTheEyeIsClipped(t *testing.T) {
	floor := card(unlit(red))
	floor.Position[1]--
	floor.Rotation, floor.Scale = mgl64.QuatRotate(-math.Pi/2, vec{1, 0, 0}), vec{400, 22, 1}
	// Its far edge is 12 m ahead and 1 m down: 100/12 pixels below the middle.
	if got := changed(shoot(frame(ahead)), shoot(frame(ahead, floor))); got != image.Rect(0, 108, side, side) {
		t.Errorf("it covers %v", got)
	}
}

// From inside a closed mesh, any pixel of another colour is a crack.
func TestNoCracksBetweenTriangles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anywhere := func() vec { return vec{random.Float64() - 0.5, random.Float64() - 0.5, random.Float64() - 0.5} }
	material := unlit(red)
	material.DoubleSided = true
	for i := range 24 {
		name := []string{"sphere", "box"}[i%2]
		room := visible(meshModel(builtin(name).Parts[0].Mesh, material), vec{0, 10, 0})
		room.Scale = vec{4, 4, 4}
		camera := world.Camera{Eye: vec{0, 12, 0}, LookAt: vec{1, 12, 0}, FieldOfView: math.Pi / 2}
		if i >= 2 { // the first two have edges exactly through pixel centres
			camera.Eye = camera.Eye.Add(anywhere().Normalize().Mul(1.8))
			camera.LookAt = camera.Eye.Add(anywhere())
		}
		img := shoot(frame(camera, room))
		for p := range side * side {
			if got := img.RGBAAt(p%side, p/side); got != red {
				t.Fatalf("%s, view %d: pixel (%d, %d) is %v", name, i, p%side, p/side, got)
			}
		}
	}
}

func TestWhatLiesOnTheGroundShowsAndWhatIsUnderItDoesNot(t *testing.T) {
	rug := func(c color.RGBA, size, y float64) world.Visible {
		o := rug(c, size, vec{0, y, 0})
		o.Rotation = mgl64.QuatRotate(size, vec{0, 1, 0})
		return o
	}
	for _, eye := range []vec{{0.1, 5, 0}, {3, 1.7, 1}, {-4, 0.9, 3}} {
		camera := world.Camera{Eye: eye, FieldOfView: 0.1}
		alone, stacked := shoot(frame(camera, rug(red, 10, 0))), shoot(frame(camera, rug(red, 10, 0), rug(blue, 9, 0)))
		for p := 0; p < side*side && !t.Failed(); p++ {
			wantPixel(t, alone, p%side, p/side, red)
			wantPixel(t, stacked, p%side, p/side, blue)
		}
		if got := changed(shoot(frame(camera)), shoot(frame(camera, rug(red, 10, -0.01)))); !got.Empty() {
			t.Errorf("a buried plane shows in %v", got)
		}
	}
}

func TestEdgesAreSmoothedByCoverage(t *testing.T) {
	wall, c := card(unlit(black)), card(unlit(white))
	wall.Position[2], wall.Scale = -1, vec{9, 9, 1}
	c.Position[0] += 0.0025 // a quarter of a pixel
	img := shoot(frame(ahead, wall, c))
	wantPixel(t, img, 50, 80, color.RGBA{R: 191, G: 191, B: 191, A: 255})
	wantPixel(t, img, 150, 80, color.RGBA{R: 64, G: 64, B: 64, A: 255})
}

func TestObjectsOutOfViewAreNotSubmitted(t *testing.T) {
	box := builtin("box")
	shoot(frame(ahead, visible(box, vec{0, 10, 200}), visible(box, vec{200, 10, -5}), visible(box, vec{0, 10, -2 * world.MaxSight})))
	if n := shared.scene.Batches() + shared.shadows.near.pass.Batches(); n != 0 {
		t.Errorf("%d batches were drawn", n)
	}
}

func TestOverTheLimitsTheNearestObjectsAreDrawn(t *testing.T) {
	point := [][3]float32{{}}
	heavy := meshModel(&model.Mesh{Positions: point, Indices: make([]uint32, 3*maxTriangles)}, unlit(blue))
	many := meshModel(&model.Mesh{Positions: point}, unlit(blue))
	for len(many.Parts) < maxParts {
		many.Parts = append(many.Parts, many.Parts[0])
	}
	for _, m := range []*model.Model{heavy, many} {
		wantPixel(t, shoot(frame(ahead, visible(m, vec{0, 10, -5}), card(unlit(red)))), 100, 100, red)
		if len(shared.items) != 1 {
			t.Errorf("%d parts were drawn", len(shared.items))
		}
	}
}

func TestOverdrawIsCutOff(t *testing.T) {
	layer, last := card(unlit(red)), card(unlit(blue))
	layer.Scale = vec{9, 9, 1}
	pile := make([]world.Visible, sceneEffort/(side*side))
	fill(pile, layer)
	wantPixel(t, shoot(frame(ahead, append(pile, last)...)), 100, 100, red)
}
