package render

import (
	"bytes"
	"image"
	"math"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"go.uber.org/goleak"

	"paranode/world"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestPixelsDependOnNeitherCoresNorEarlierFrames(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := image.NewRGBA(image.Rect(0, 0, side, side))
	New().Draw(want, village(3, 2))

	runtime.GOMAXPROCS(7)
	shoot(village(5, 3))
	if !bytes.Equal(shoot(village(3, 2)).Pix, want.Pix) {
		t.Error("the pictures differ")
	}
}

func TestTenThousandKilometresAwayLooksTheSame(t *testing.T) {
	away := vec{1e7, 0, -1e7}
	want := shoot(village(3, 2))
	byOrigin, byPosition := village(3, 2), village(3, 2)
	byOrigin.Layers[0].Origin = away
	for i := range byPosition.Layers[0].Snapshot.Clusters[0].Objects {
		o := &byPosition.Layers[0].Snapshot.Clusters[0].Objects[i]
		o.Position = o.Position.Add(away)
	}
	for _, f := range []Frame{byOrigin, byPosition} {
		f.Camera.Eye, f.Camera.LookAt = f.Camera.Eye.Add(away), f.Camera.LookAt.Add(away)
		if area := changed(want, shoot(f)); !area.Empty() {
			t.Errorf("the pictures differ in %v", area)
		}
	}
}

func TestLayersShareOneDepthBuffer(t *testing.T) {
	f := frame(ahead, card(unlit(red)))
	f.Layers = append(f.Layers, Layer{}, frame(ahead, card(unlit(blue))).Layers[0])
	f.Layers[2].Origin = vec{0.5, 0, -0.1}
	img := shoot(f)
	wantPixel(t, img, 140, 100, red)
	wantPixel(t, img, 160, 100, blue)
}

func TestDrawFillsExactlyThePictureItIsGiven(t *testing.T) {
	for _, area := range []image.Rectangle{{}, image.Rect(5, 5, 6, 6), image.Rect(-3, 7, 126, 72), image.Rect(1, -9, 3, 140)} {
		canvas := image.NewRGBA(image.Rect(-10, -10, 150, 150))
		shared.Draw(canvas.SubImage(area).(*image.RGBA), village(2, 2))
		for y := -10; y < 150; y++ {
			for x := -10; x < 150; x++ {
				if alpha := canvas.RGBAAt(x, y).A; (alpha == 255) != image.Pt(x, y).In(area) {
					t.Fatalf("drawing %v left alpha %d at (%d, %d)", area, alpha, x, y)
				}
			}
		}
	}
}

// FuzzNumbers puts any value in the places that scripts and files can reach.
func FuzzNumbers(f *testing.F) {
	const places = 21
	for _, value := range []float64{0, math.NaN(), math.Inf(-1), 1e300, -1e11, 1e-320} {
		for place := range uint8(places) {
			f.Add(place, value, place+1, value)
		}
	}
	f.Fuzz(func(t *testing.T, first uint8, a float64, second uint8, b float64) {
		material := textured(red, blue)
		material.AlphaCutoff = 0.5
		o, camera, mesh := card(material), ahead, [4]float64{0, 0, 1, 1}
		numbers := [places]*float64{
			&camera.Eye[0], &camera.Eye[1], &camera.Eye[2], &camera.LookAt[0], &camera.LookAt[1], &camera.LookAt[2], &camera.FieldOfView,
			&o.Position[0], &o.Position[1], &o.Position[2], &o.Scale[0], &o.Scale[1], &o.Scale[2], &o.Rotation.W, &o.Rotation.V[0],
			&o.Model.Parts[0].Transform[0], &o.Model.Parts[0].Transform[14], &mesh[0], &mesh[1], &mesh[2], &mesh[3],
		}
		*numbers[first%places], *numbers[second%places] = a, b
		m := o.Model.Parts[0].Mesh
		m.Positions[0][2], m.UVs[0][0], o.Color[0] = float32(mesh[0]), float32(mesh[1]), float32(mesh[2])
		m.Normals = [][3]float32{{0, 0, float32(mesh[3])}, {0, 1, 1}, {1, 0, 1}, {}}
		o.Model.Parts[0].Material.Unlit, o.Text = false, "text"

		img := image.NewRGBA(image.Rect(0, 0, 24, 16))
		shared.Draw(img, frame(camera, o))
		if !img.Opaque() {
			t.Error("part of the picture was not drawn")
		}
	})
}

func TestNonsenseLeavesTheRestOfTheSceneAlone(t *testing.T) {
	lost, twisted := card(unlit(blue)), card(unlit(blue))
	lost.Position[0], twisted.Rotation = math.NaN(), mgl64.Quat{W: math.NaN()}
	if area := changed(shoot(frame(ahead, card(unlit(red)))), shoot(frame(ahead, lost, card(unlit(red)), twisted))); !area.Empty() {
		t.Errorf("the picture changed in %v", area)
	}
	wall := visible(meshModel(builtin("box").Parts[0].Mesh, unlit(red)), vec{3, -0.5, 0})
	wantPixel(t, shoot(frame(world.Camera{}, wall)), 100, 100, red)
}
