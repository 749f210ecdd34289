package render

import (
	"image"
	"image/color"
	"math"
	"testing"

	"paranode/assets/model"
	"paranode/world"
)

var (
	dark  = &world.Sky{}
	chalk = model.Material{Color: model.Hex(0xffffff)}
)

func lampAt(at vec, light model.Light) world.Visible {
	return with(visible(nil, at), world.Effects{Light: light})
}

func chalkFloor() world.Visible {
	floor := visible(meshModel(builtin("plane").Parts[0].Mesh, chalk), vec{})
	floor.Scale = vec{1000, 1, 1000}
	return floor
}

func TestEmissionShowsInTheDark(t *testing.T) {
	material := chalk
	material.Emissive = [3]float32{1, 0.216, 0}
	wantPixel(t, shoot(under(dark, frame(ahead, card(material)))), 100, 100, color.RGBA{255, 128, 0, 255})
	material.EmissiveTexture = textured(red, green).Texture
	img := shoot(under(dark, frame(ahead, card(material))))
	wantPixel(t, img, 70, 100, red)
	wantPixel(t, img, 130, 100, color.RGBA{G: 128, A: 255})
}

func TestALampLightsEachPixelOfAHugeFloor(t *testing.T) {
	img := shoot(under(dark, frame(above, chalkFloor(), lampAt(vec{0, 1, 0}, model.Light{Color: [3]float32{1, 0, 0}, Range: 4}))))
	for p := 0; p < side*side && !t.Failed(); p++ {
		square := 1 + math.Pow(math.Hypot(float64(p%side)-99.5, float64(p/side)-99.5)/20, 2)
		want := max(0, 1-square/16) * math.Sqrt(0.1+0.9/math.Sqrt(square))
		wantPixel(t, img, p%side, p/side, color.RGBA{R: uint8(255 * want), A: 255})
	}
}

func TestLampsLightThePlaneTerrainAndGlass(t *testing.T) {
	lamp := lampAt(vec{0, 1, 0}, model.Light{Color: [3]float32{1, 1, 1}, Range: 3})
	for name, f := range map[string]Frame{
		"plane": frame(above, lamp), "terrain": landscape(above, level(0).tiles(1, 2), lamp),
		"glass": paged(frame(above, lamp, with(chalkFloor(), world.Effects{Transparency: 0.2})), 0),
	} {
		if img := shoot(under(dark, f)); img.RGBAAt(100, 100).G < 100 || img.RGBAAt(170, 100) != black {
			t.Errorf("%s is %v under the lamp and %v out of its range", name, img.RGBAAt(100, 100), img.RGBAAt(170, 100))
		}
	}
}

func TestASpotLightsItsConeAndTurnsWithItsObject(t *testing.T) {
	spot := lampAt(vec{0, 2, 0}, model.Light{Color: [3]float32{9, 9, 9}, Range: 50, Direction: [3]float64{1, 0, 0}, Cone: math.Pi / 4})
	spot.Rotation.W, spot.Rotation.V[2] = 1, -1 // +X turns to point down
	unlit := under(dark, frame(above, chalkFloor()))
	if area := changed(shoot(unlit), shoot(under(dark, frame(above, chalkFloor(), spot)))); area != image.Rect(60, 60, 140, 140) {
		t.Errorf("it lights %v", area)
	}
}

func TestAModelsLampShinesFromOutOfView(t *testing.T) {
	lantern := visible(&model.Model{Lights: []model.Light{{Position: [3]float64{0, 1, 0}, Color: [3]float32{0, 0, 1}, Range: 5}}}, vec{8, 0, 0})
	lantern.Scale = vec{2, 2, 2}
	if img := shoot(under(dark, frame(above, chalkFloor(), lantern))); img.RGBAAt(190, 100).B < 100 || img.RGBAAt(50, 100) != black {
		t.Errorf("the floor is %v near it and %v far from it", img.RGBAAt(190, 100), img.RGBAAt(50, 100))
	}
}

func TestTheNearestLampsShine(t *testing.T) {
	objects := []world.Visible{chalkFloor(), lampAt(vec{0, 0.5, 0}, model.Light{Color: [3]float32{1, 0, 0}, Range: 9})}
	for range maxLamps {
		objects = append(objects, lampAt(vec{0, 1, 0}, model.Light{Color: [3]float32{0, 1, 0}, Range: 9}))
	}
	wantPixel(t, shoot(under(dark, frame(above, objects...))), 100, 100, green)
}

func TestShadowsFollowTheSun(t *testing.T) {
	for _, sun := range []vec{{0, 1, 0}, {1, 1, 0}, {-1, 0.5, 2}, {1, 0.25, -1}} {
		sky := world.DefaultSky()
		sky.Sun = sun
		ball := visible(builtin("sphere"), sun.Normalize().Mul(20).Sub(vec{0, 0.5, 0}))
		area := changed(shoot(under(&sky, frame(above, ball))), shoot(under(&sky, frame(above))))
		if middle := area.Min.Add(area.Max).Div(2); math.Hypot(float64(middle.X-100), float64(middle.Y-100)) > 3 {
			t.Errorf("with the sun at %v the shadow covers %v", sun, area)
		}
	}
}

func TestASunThatHasSetGivesNoLight(t *testing.T) {
	sky := &world.Sky{Sun: vec{0, -0.01, 1}, SunColor: [3]float32{1, 1, 1}}
	wantPixel(t, shoot(under(sky, frame(ahead, card(chalk)))), 100, 100, black)
	sky.Sun[1], sky.SunColor = 0.1, [3]float32{1, 0, 0}
	wantPixel(t, shoot(under(sky, frame(ahead, card(chalk)))), 100, 100, color.RGBA{R: 247, A: 255})
}

func TestTheSkyHasItsColoursAndItsSun(t *testing.T) {
	sky := &world.Sky{Sun: vec{0, 0.5, -1}, SunColor: [3]float32{0, 1, 0}, Zenith: [3]float32{0, 0, 1}, Horizon: [3]float32{1, 0, 0}}
	wantPixel(t, shoot(under(sky, frame(world.Camera{Eye: vec{0, 1, 0}, LookAt: vec{0, 2, 0}}))), 100, 100, blue)
	f := under(sky, frame(ahead))
	f.Layers[0].Snapshot.Ground.Hidden = true
	img := shoot(f)
	wantPixel(t, img, 100, 190, red)
	if sun, beside := img.RGBAAt(100, 50), img.RGBAAt(150, 50); sun.G < 230 || beside.G > 0 {
		t.Errorf("the sun is %v and the cloudless sky beside it %v", sun, beside)
	}
	wantSame(t, "the default", frame(ahead), under(new(world.DefaultSky()), frame(ahead)))
}

func TestNoSunReachesTheFootOfADistantCliff(t *testing.T) {
	cliff := relief(func(_, z float64) float64 { return 60 * saturate(z/2) })
	// The foot is in row 100, and lies at several places among the far map's texels.
	for _, shift := range []float64{0, 0.5, 1, 1.5} {
		camera := world.Camera{Eye: vec{0, 40, shift - 200}, LookAt: vec{0, 39, shift - 195}, FieldOfView: 0.05}
		f := landscape(camera, painted(white, cliff.tiles(2, 32)...))
		f.Layers[0].Origin[2] = shift
		img := shoot(f)
		for y := 101; y < 130; y++ {
			if c, shaded := img.RGBAAt(100, y), img.RGBAAt(100, 130); int(c.R) > int(shaded.R)+12 {
				t.Fatalf("shifted by %v m, snow in row %d is %v, and in full shadow %v", shift, y, c, shaded)
			}
		}
	}
}

func TestOnlyAMeshWithNoRimIsClosed(t *testing.T) {
	for _, name := range []string{"box", "sphere"} {
		whole := builtin(name).Parts[0].Mesh
		if holed := (model.Mesh{Positions: whole.Positions, Indices: whole.Indices[:len(whole.Indices)/6*3]}); !rimless(whole) || rimless(&holed) {
			t.Errorf("%s: closed is %v, and for half of it %v", name, rimless(whole), rimless(&holed))
		}
	}
}
