package model

import (
	"image"
	"image/color"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
)

var builtins = map[string]func() *Model{
	"box":      sync.OnceValue(box),
	"sphere":   sync.OnceValue(sphere),
	"plane":    sync.OnceValue(plane),
	"cylinder": sync.OnceValue(func() *Model { return column(0.5) }),
	"cone":     sync.OnceValue(func() *Model { return column(0) }),
	"biped":    sync.OnceValue(biped),
}

// Builtin returns the shared model of that name: "box", a 1 m cube; "sphere",
// "cylinder" or "cone", 1 m across and high; "plane", a 1 m square; or "biped", a
// figure 1.8 m tall that faces +X and has the clips "idle", "walk", "run", "jump",
// "wave", "attack" and "sit". Each stands centred on the origin and is white, to
// take a tint.
func Builtin(name string) (*Model, bool) {
	build, ok := builtins[name]
	if !ok {
		return nil, false
	}
	return build(), true
}

// Placeholder returns the shared model that stands in for a broken asset: a
// 1 m cube, chequered in a magenta that nobody would take for the real thing.
func Placeholder() *Model { return placeholder() }

var placeholder = sync.OnceValue(func() *Model {
	magenta, dark := color.NRGBA{R: 255, B: 220, A: 255}, color.NRGBA{R: 40, G: 30, B: 45, A: 255}
	chequers := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for i, c := range []color.NRGBA{magenta, dark, dark, magenta} {
		chequers.SetNRGBA(i%2, i/2, c)
	}
	b := NewBuilder()
	b.Tile(0.5).Box(1, 1, 1)
	return New(b.Part(Material{
		Color:    Hex(0xffffff),
		Texture:  &Texture{Image: chequers, Nearest: true},
		Untinted: true,
	}))
})

// Textured returns a copy of m whose every part shows t. Its meshes, rig and
// lights are shared.
func Textured(m *Model, t *Texture) *Model {
	textured := *m
	textured.Parts = make([]Part, len(m.Parts))
	for i, part := range m.Parts {
		material := *part.Material
		material.Texture = t
		part.Material = &material
		textured.Parts[i] = part
	}
	return &textured
}

func box() *Model {
	b := NewBuilder()
	b.Box(1, 1, 1)
	return New(b.Part(Material{Color: Hex(0xffffff)}))
}

func sphere() *Model {
	b := NewBuilder()
	b.Move(0, 0.5, 0).Sphere(0.5, 32)
	return New(b.Part(Material{Color: Hex(0xffffff)}))
}

// column is 1 m high and across its base, with a top of that radius. Each face is
// turned by itself, so that the rims are sharp.
func column(top float32) *Model {
	const facets = 32
	b := NewBuilder()
	b.Lathe(facets, mgl32.Vec2{0, 0}, mgl32.Vec2{0.5, 0})
	b.Lathe(facets, mgl32.Vec2{0.5, 0}, mgl32.Vec2{top, 1})
	if top > 0 {
		b.Lathe(facets, mgl32.Vec2{top, 1}, mgl32.Vec2{0, 1})
	}
	return New(b.Part(Material{Color: Hex(0xffffff)}))
}

func plane() *Model {
	b := NewBuilder()
	b.Polygon([]mgl32.Vec3{{-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}, {-0.5, 0, -0.5}}...)
	return New(b.Part(Material{Color: Hex(0xffffff), DoubleSided: true}))
}
