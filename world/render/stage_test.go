package render

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

type vec = mgl64.Vec3

var (
	red   = color.RGBA{R: 255, A: 255}
	green = color.RGBA{G: 255, A: 255}
	blue  = color.RGBA{B: 255, A: 255}
	white = color.RGBA{R: 255, G: 255, B: 255, A: 255}
	black = color.RGBA{A: 255}
)

var toSun = world.DefaultSky().Sun.Normalize()

// side is the size of most test pictures: several tiles each way.
const side = 200

// ahead looks along -Z from well above the ground. Its picture spans 2 m at
// z = 0, so a card there fills the middle half.
var ahead = world.Camera{Eye: vec{0, 10, 1}, LookAt: vec{0, 10, 0}, FieldOfView: math.Pi / 2}

// above looks down on the origin, with -Z at the top.
var above = world.Camera{Eye: vec{0, 5, 0}, FieldOfView: math.Pi / 2}

func builtin(name string) *model.Model {
	m, _ := model.Builtin(name)
	return m
}

func visible(m *model.Model, at vec) world.Visible {
	return world.Visible{Model: m, Position: at, Rotation: mgl64.QuatIdent(), Scale: vec{1, 1, 1}, Color: [3]float32{1, 1, 1}}
}

func unlit(c color.RGBA) model.Material {
	return model.Material{Color: model.Hex(uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B)), Unlit: true}
}

func meshModel(mesh *model.Mesh, material model.Material) *model.Model {
	return model.New(model.Part{Mesh: mesh, Material: &material, Transform: mgl64.Ident4()})
}

// card is a 1 m square that faces +Z, placed in front of the camera ahead.
func card(material model.Material) world.Visible {
	return visible(meshModel(&model.Mesh{
		Positions: [][3]float32{{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}, material), ahead.LookAt)
}

// textured is unlit and shows rows of two colours.
func textured(texels ...color.RGBA) model.Material {
	const width = 2
	img := image.NewNRGBA(image.Rect(0, 0, width, len(texels)/width))
	for i, c := range texels {
		img.Set(i%width, i/width, c)
	}
	material := unlit(white)
	material.Texture = &model.Texture{Image: img, Nearest: true}
	return material
}

func frame(camera world.Camera, objects ...world.Visible) Frame {
	return Frame{Camera: camera, Layers: []Layer{{Snapshot: &world.Snapshot{Clusters: []*world.Cluster{cluster(objects...)}}}}}
}

// cluster has a box that nothing is outside.
func cluster(objects ...world.Visible) *world.Cluster {
	all := vec{1, 1, 1}.Mul(maxCoordinate)
	return &world.Cluster{Min: all.Mul(-1), Max: all, Objects: objects}
}

// shared spares each test a shadow map of its own.
var shared = New()

func shoot(f Frame) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	shared.Draw(img, f)
	return img
}

func near(a, b color.RGBA, tolerance uint8) bool {
	within := func(a, b uint8) bool { return max(a, b)-min(a, b) <= tolerance }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B) && a.A == b.A
}

func wantPixel(t *testing.T, img *image.RGBA, x, y int, want color.RGBA) {
	t.Helper()
	if got := img.RGBAAt(x, y); !near(got, want, 3) {
		t.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

// changed is the rectangle round the pixels in which two pictures clearly differ.
func changed(a, b *image.RGBA) image.Rectangle {
	var area image.Rectangle
	for y := range a.Rect.Dy() {
		for x := range a.Rect.Dx() {
			if !near(a.RGBAAt(x, y), b.RGBAAt(x, y), 3) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}

// village is a textured floor under a grid of figures, balls and boxes.
func village(rows int, spacing float64) Frame {
	tiles := textured(red, white, white, blue).Texture
	tiles.Nearest = false
	floor := visible(model.Textured(builtin("plane"), tiles), vec{})
	floor.Scale = vec{12, 1, 12}
	objects := []world.Visible{floor}
	kinds := []*model.Model{builtin("biped"), model.Textured(builtin("sphere"), tiles), model.Placeholder()}
	for i := range rows * rows {
		o := visible(kinds[i%3], vec{float64(i / rows), 0, float64(i%rows) - float64(rows-1)/2}.Mul(spacing))
		o.Rotation = mgl64.QuatRotate(float64(i), vec{0, 1, 0})
		objects = append(objects, o)
	}
	objects[1].Text = "first"
	f := frame(world.Camera{Eye: vec{-7.25, 3.5, 0.25}, LookAt: vec{0, 1.5, 0}, FieldOfView: 1}, objects...)
	f.Caption = "a caption"
	return f
}
