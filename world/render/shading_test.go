package render

import (
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

func TestTextureIsUprightAndNotMirrored(t *testing.T) {
	img := shoot(frame(ahead, card(textured(red, green, blue, white))))
	wantPixel(t, img, 52, 52, red)
	wantPixel(t, img, 147, 52, green)
	wantPixel(t, img, 52, 147, blue)
	wantPixel(t, img, 147, 147, white)
}

func TestTextureIsPerspectiveCorrect(t *testing.T) {
	c := card(textured(red, blue))
	c.Rotation = mgl64.QuatRotate(1, vec{0, 1, 0})
	// The card turns about its middle, so that stays in the middle of the picture.
	img := shoot(frame(ahead, c))
	for _, y := range []int{60, 100, 140} {
		wantPixel(t, img, 98, y, red)
		wantPixel(t, img, 101, y, blue)
	}
}

func TestTextureWraps(t *testing.T) {
	for wrap, want := range map[model.Wrap][]color.RGBA{
		model.Repeat: {red, blue, red, blue, red, blue},
		model.Clamp:  {red, red, red, blue, blue, blue},
		model.Mirror: {blue, red, red, blue, blue, red},
	} {
		material := textured(red, blue)
		material.Texture.WrapU = wrap
		c := card(material)
		c.Model.Parts[0].Mesh.UVs = [][2]float32{{-1, 1}, {2, 1}, {2, 0}, {-1, 0}}
		img := shoot(frame(ahead, c))
		for i, color := range want {
			wantPixel(t, img, 58+i*100/6, 100, color)
		}
	}
}

func TestMagnifiedTextureIsFiltered(t *testing.T) {
	material := textured(black, white)
	material.Texture.Nearest = false
	wantPixel(t, shoot(frame(ahead, card(material))), 100, 100, color.RGBA{R: 129, G: 129, B: 129, A: 255})
}

func TestFineChequersAverageToHalfTheLight(t *testing.T) {
	c := card(textured(black, white, white, black))
	c.Model.Parts[0].Mesh.UVs = [][2]float32{{0, 317}, {317, 317}, {317, 0}, {0, 0}}
	img := shoot(frame(ahead, c))
	for i := 55; i < 145; i++ {
		wantPixel(t, img, i, i, color.RGBA{R: 180, G: 180, B: 180, A: 255})
	}
}

func TestCutoutShowsWhatIsBehind(t *testing.T) {
	material := textured(red, color.RGBA{})
	material.AlphaCutoff = 0.5
	wall := card(unlit(blue))
	wall.Position[2] = -0.1
	img := shoot(frame(ahead, card(material), wall))
	wantPixel(t, img, 75, 100, red)
	wantPixel(t, img, 125, 100, blue)
}

func TestTintIsSRGBAndSparesUntintedMaterials(t *testing.T) {
	c := card(unlit(color.RGBA{R: 255, G: 255, B: 100}))
	c.Color = [3]float32{0.5, 0, 1}
	wantPixel(t, shoot(frame(ahead, c)), 100, 100, color.RGBA{R: 127, B: 100, A: 255})
	c.Model.Parts[0].Material.Untinted = true
	wantPixel(t, shoot(frame(ahead, c)), 100, 100, color.RGBA{R: 255, G: 255, B: 100, A: 255})
}

func TestVertexColoursAreInterpolated(t *testing.T) {
	c := card(unlit(white))
	c.Model.Parts[0].Mesh.Colors = [][4]float32{{1, 0, 0, 1}, {0, 0, 1, 1}, {0, 0, 1, 1}, {1, 0, 0, 1}}
	img := shoot(frame(ahead, c))
	wantPixel(t, img, 50, 100, red)
	wantPixel(t, img, 100, 100, color.RGBA{R: 127, B: 127, A: 255})
	wantPixel(t, img, 149, 100, blue)
}

func TestBallIsBrightestTowardsTheSunMirroredOrNot(t *testing.T) {
	ball := visible(builtin("sphere"), vec{0, 9.5, 0})
	img := shoot(frame(ahead, ball))
	if lit, dark := img.RGBAAt(75, 70), img.RGBAAt(130, 135); int(lit.G) < int(dark.G)+50 {
		t.Errorf("sunny side is %v and the other %v", lit, dark)
	}
	ball.Scale[0] = -1
	mirrored := shoot(frame(ahead, ball))
	wantPixel(t, mirrored, 75, 70, img.RGBAAt(75, 70))
	wantPixel(t, mirrored, 130, 135, img.RGBAAt(130, 135))
}

func TestObjectOutOfViewCastsItsShadowAlongTheSun(t *testing.T) {
	ball := visible(builtin("sphere"), toSun.Mul(20).Sub(vec{0, 0.5, 0}))
	shaded, bare := shoot(frame(above, ball)), shoot(frame(above))
	area := changed(shaded, bare)
	if middle := area.Min.Add(area.Max).Div(2); math.Hypot(float64(middle.X-100), float64(middle.Y-100)) > 2 || area.Dx() > 32 {
		t.Errorf("the shadow covers %v", area)
	}
	if a, b := shaded.RGBAAt(100, 100), bare.RGBAAt(100, 100); float64(a.G) > 0.8*float64(b.G) {
		t.Errorf("grass is %v in shadow and %v in the sun", a, b)
	}
}

func TestFlatSurfaceDoesNotShadowItself(t *testing.T) {
	for _, turn := range []float64{-1.2, -0.5, 0, 0.4} {
		c := card(model.Material{Color: model.Hex(0x808080)})
		c.Rotation = mgl64.QuatRotate(turn, vec{0, 1, 0})
		img := shoot(frame(ahead, c))
		for p := 0; p < 400 && !t.Failed(); p++ {
			wantPixel(t, img, 90+p%20, 90+p/20, img.RGBAAt(100, 100))
		}
	}
}

func TestSkyIsBlueGroundIsGreenAndDistanceIsHazy(t *testing.T) {
	far := card(unlit(black))
	far.Position[2], far.Scale = -1950, vec{300, 300, 1}
	img := shoot(frame(ahead, far))
	if sky := img.RGBAAt(0, 90); sky.B <= sky.G || sky.G <= sky.R {
		t.Errorf("sky is %v", sky)
	}
	if grass := img.RGBAAt(100, 199); grass.G <= grass.R || grass.G <= grass.B {
		t.Errorf("ground is %v", grass)
	}
	if hazy := img.RGBAAt(100, 95); !near(hazy, img.RGBAAt(120, 95), 8) {
		t.Errorf("black at 1,950 m is %v", hazy)
	}
	step := vec{0.5, 0, 0}
	moved := world.Camera{Eye: above.Eye.Add(step), LookAt: step, FieldOfView: above.FieldOfView}
	if changed(shoot(frame(above)), shoot(frame(moved))).Empty() {
		t.Error("walking over the grass does not show")
	}
}
