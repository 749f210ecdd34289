package render

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/render/internal/raster"
)

// soup is a model of triangles of one size, scattered over the picture.
func soup(triangles int, size vec, material model.Material) world.Visible {
	random, mesh := rand.New(rand.NewPCG(1, 2)), &model.Mesh{}
	for i := range uint32(triangles) {
		x, y, z := 4*random.Float32()-2, 2*random.Float32()-1, -random.Float32()/9
		w, h := float32(size[0]), float32(size[1])
		mesh.Positions = append(mesh.Positions, [3]float32{x - w, y - h, z}, [3]float32{x + w, y - h, z}, [3]float32{x, y + h, z})
		mesh.UVs = append(mesh.UVs, [2]float32{0, 0}, [2]float32{1, 0}, [2]float32{0, 1})
		mesh.Indices = append(mesh.Indices, 3*i, 3*i+1, 3*i+2)
	}
	return visible(meshModel(mesh, material), ahead.LookAt)
}

// BenchmarkWorstFrame draws what a hostile world can ask for. Each frame is made
// anew, so that nothing is cached.
func BenchmarkWorstFrame(b *testing.B) {
	cutout := textured(red, blue)
	cutout.AlphaCutoff = 0.5
	many := func(count int, each func(i int) world.Visible) (objects []world.Visible) {
		for i := range count {
			objects = append(objects, each(i))
		}
		return objects
	}
	one := func(triangles int, size vec, material model.Material) func() []world.Visible {
		return func() []world.Visible { return []world.Visible{soup(triangles, size, material)} }
	}
	for name, objects := range map[string]func() []world.Visible{
		"huge":    one(maxTriangles, vec{200, 200}, unlit(red)),
		"cutouts": one(maxTriangles, vec{200, 200}, cutout),
		"slivers": one(maxTriangles, vec{200, 0.002}, cutout),
		"needles": one(maxTriangles, vec{0.002, 200}, unlit(red)),
		"specks":  one(maxTriangles, vec{0.003, 0.003}, cutout),
		"motes":   one(maxTriangles, vec{0.0042, 0.0042}, cutout),
		"glass":   one(maxTriangles, vec{200, 200}, model.Material{Color: [4]float32{1, 0, 0, 0.1}, Blend: true}),
		"lamps": func() []world.Visible {
			return append(many(1000, func(int) world.Visible {
				return lampAt(ahead.Eye, model.Light{Color: [3]float32{1, 1, 1}, Range: 99})
			}), backdrop(chalk))
		},
		"particles": func() []world.Visible {
			return many(1000, func(int) world.Visible { return sparks(func(e *world.Emitter) { e.Burst, e.Spread = 1<<20, 1 }) })
		},
		"texts": func() []world.Visible {
			return many(world.MaxObjects, func(i int) world.Visible {
				o := visible(builtin("box"), vec{0, 9, -3 - float64(i%977)/50})
				o.Text = fmt.Sprint(i, strings.Repeat("@i", 250))
				return o
			})
		},
		"textures": func() []world.Visible {
			return many(16, func(int) world.Visible {
				return card(model.Material{Texture: &model.Texture{Image: image.NewNRGBA(image.Rect(0, 0, 2048, 2048))}})
			})
		},
	} {
		b.Run(name, func(b *testing.B) {
			f, img := frame(ahead, objects()...), image.NewRGBA(image.Rect(0, 0, 1280, 720))
			for b.Loop() {
				New().Draw(img, f)
			}
		})
	}
}

func TestATileStopsAtItsEffort(t *testing.T) {
	// One batch, which ends with the nearest triangle.
	layers := soup(256, vec{200, 200}, unlit(red))
	mesh := layers.Model.Parts[0].Mesh
	for i := range 3 {
		mesh.Positions[len(mesh.Positions)-1-i][2] = 0.5
	}
	r := New()
	r.Draw(image.NewRGBA(image.Rect(0, 0, side, side)), frame(ahead, layers))
	for effort, drawn := range map[int]bool{1 << 30: true, 1 << 16: false} {
		tile := raster.Tile{Rect: image.Rect(0, 0, tileWidth, tileHeight)}
		r.scene.Order(0, effort)
		if r.scene.Fill(&tile); (tile.IDs[0] == 256) != drawn {
			t.Errorf("with an effort of %d, triangle %d shows", effort, tile.IDs[0])
		}
	}
}

func TestOfACrowdTheNearestAreDrawn(t *testing.T) {
	far := card(unlit(blue))
	far.Position[2], far.Scale = -9, vec{0.01, 0.01, 1}
	wantPixel(t, shoot(frame(ahead, append(slices.Repeat([]world.Visible{far}, 2*maxParts+9), card(unlit(red)))...)), 100, 100, red)
	if n := shared.Stats().Objects; n != maxParts {
		t.Errorf("%d objects were drawn", n)
	}
}

func TestABusyCornerOfAQuietFrameIsDrawnWhole(t *testing.T) {
	dust := soup(50_000, vec{0.4, 0.4}, unlit(blue))
	dust.Scale = vec{0.1, 0.1, 1}
	cover := card(unlit(red))
	cover.Position[2] = 0.1
	wantPixel(t, shoot(frame(ahead, dust, dust, dust, cover)), 100, 100, red)
}
