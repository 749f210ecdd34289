package render

import (
	"image/color"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

// tinted is a card that lets through some of what is behind it.
func tinted(c color.RGBA, alpha float32, z float64) world.Visible {
	material := unlit(c)
	material.Color[3], material.Blend = alpha, true
	o := card(material)
	o.Position[2] = z
	return o
}

func backdrop(material model.Material) world.Visible {
	o := card(material)
	o.Position[2], o.Scale = -1, vec{9, 9, 1}
	return o
}

func TestTransparencyIsBlendedFromBackToFrontInAnyOrder(t *testing.T) {
	objects := []world.Visible{tinted(red, 0.5, 0), backdrop(unlit(black)), tinted(green, 0.5, -0.1), tinted(blue, 0.5, -0.2)}
	for range 2 {
		wantPixel(t, shoot(frame(ahead, objects...)), 100, 100, color.RGBA{128, 64, 32, 255})
		slices.Reverse(objects)
	}
}

func TestPanesThatCutThroughEachOtherAreSortedAtEachPixel(t *testing.T) {
	slanted := tinted(blue, 0.5, 0)
	slanted.Rotation = mgl64.QuatRotate(0.5, vec{0, 1, 0}) // its left edge comes forward
	img := shoot(frame(ahead, backdrop(unlit(black)), tinted(red, 0.5, 0), slanted))
	wantPixel(t, img, 90, 100, color.RGBA{64, 0, 128, 255})
	wantPixel(t, img, 110, 100, color.RGBA{128, 0, 64, 255})
}

func TestWhatIsOpaqueHidesWhatIsTransparent(t *testing.T) {
	wantPixel(t, shoot(frame(ahead, card(unlit(red)), tinted(blue, 0.9, -0.1))), 100, 100, red)
}

func TestATransparentMeshHasNoSeams(t *testing.T) {
	img := shoot(frame(ahead, backdrop(unlit(black)), tinted(white, 0.5, 0)))
	if n := count(img, color.RGBA{128, 128, 128, 255}, 1); n != 100*100 {
		t.Errorf("%d pixels have one layer of it", n)
	}
}

func TestATexturesAlphaCountsOnlyIfItsMaterialBlends(t *testing.T) {
	for blend, want := range map[bool]uint8{true: 32, false: 128} {
		material := textured(white, white)
		material.Blend, material.Texture.Image.Pix[3] = blend, 64
		img := shoot(frame(ahead, backdrop(unlit(black)), with(card(material), world.Effects{Transparency: 0.5})))
		wantPixel(t, img, 70, 100, color.RGBA{want, want, want, 255})
	}
}

func TestAFadedObjectShowsOnlyItsNearestSurface(t *testing.T) {
	o, inner := card(unlit(red)), card(unlit(blue)).Model.Parts[0]
	inner.Transform = mgl64.Translate3D(0, 0, -0.1)
	o.Model = model.New(o.Model.Parts[0], inner)
	for transparency, want := range map[float32]uint8{0.25: 191, 1: 0} {
		img := shoot(frame(ahead, backdrop(unlit(black)), with(o, world.Effects{Transparency: transparency})))
		wantPixel(t, img, 100, 100, color.RGBA{R: want, A: 255})
	}
}

func TestPastItsLayersATileKeepsTheNearest(t *testing.T) {
	objects := []world.Visible{tinted(green, 1, 0)}
	for i := range 200 {
		objects = append(objects, tinted(red, 0.5, -0.01-float64(i)/1000))
		objects[i+1].Scale = vec{9, 9, 1}
	}
	wantPixel(t, shoot(frame(ahead, objects...)), 100, 100, green)
	for _, w := range shared.crew.workers {
		if len(w.glass.panes) > maxPanes {
			t.Errorf("a tile has %d panes", len(w.glass.panes))
		}
	}
}

func TestOnlyWhatIsMostlyOpaqueCastsAShadow(t *testing.T) {
	roof := func(material model.Material) world.Visible {
		return visible(meshModel(builtin("box").Parts[0].Mesh, material), toSun.Mul(20))
	}
	holed := textured(color.RGBA{}, color.RGBA{})
	holed.AlphaCutoff = 0.5
	for name, c := range map[string]struct {
		object world.Visible
		casts  bool
	}{
		"clear glass": {roof(model.Material{Color: [4]float32{1, 1, 1, 0.3}, Blend: true}), false},
		"dark glass":  {roof(model.Material{Color: [4]float32{1, 1, 1, 0.8}, Blend: true}), true},
		"a ghost":     {with(roof(unlit(red)), world.Effects{Transparency: 0.7}), false},
		"all holes":   {roof(holed), false},
	} {
		if casts := !changed(shoot(frame(above)), shoot(frame(above, c.object))).Empty(); casts != c.casts {
			t.Errorf("%s: casts is %v", name, casts)
		}
	}
}
