package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"paranode/assets/model"
)

// The palette, in sRGB. Textures are mostly pale, and take their colour from it.
const (
	white    = 0xffffff
	darkOak  = 0x7a5033
	oak      = 0xa06c3e
	deal     = 0xdcae6e
	cream    = 0xfdf0d5
	teal     = 0x3f8c8a
	iron     = 0x3b3a42
	brass    = 0xf2b93b
	sandrock = 0xc9bca6
)

type point = mgl32.Vec3

// A kit is one cursor for each material that the models share.
type kit struct {
	flat, round, glow, wood, plaster, stone, tiles model.Builder
}

func newKit() kit {
	b := model.NewBuilder
	return kit{b(), b(), b(), b().Paint(darkOak), b().Paint(cream).Tile(2), b().Paint(sandrock).Tile(1.6), b().Tile(1.6)}
}

func (k kit) each(change func(model.Builder) model.Builder) kit {
	return kit{change(k.flat), change(k.round), change(k.glow), change(k.wood), change(k.plaster), change(k.stone), change(k.tiles)}
}

func (k kit) move(x, y, z float32) kit {
	return k.each(func(b model.Builder) model.Builder { return b.Move(x, y, z) })
}

// turn rotates about Y, in degrees.
func (k kit) turn(angle float32) kit {
	return k.each(func(b model.Builder) model.Builder { return b.Turn(0, angle, 0) })
}

// tilt rotates about X, in degrees.
func (k kit) tilt(angle float32) kit {
	return k.each(func(b model.Builder) model.Builder { return b.Turn(angle, 0, 0) })
}

// model makes a part of each material that was used.
func (k kit) model() *model.Model {
	var parts []model.Part
	for _, use := range []struct {
		builder       model.Builder
		texture       func() *model.Texture
		smooth, unlit bool
	}{
		{builder: k.flat}, {builder: k.round, smooth: true}, {builder: k.glow, unlit: true},
		{builder: k.wood, texture: woodGrain}, {builder: k.plaster, texture: limewash},
		{builder: k.stone, texture: masonry}, {builder: k.tiles, texture: roofTiles},
	} {
		part := use.builder.Part(model.Material{Color: model.Hex(white), Unlit: use.unlit})
		if len(part.Mesh.Indices) == 0 {
			continue
		}
		if use.texture != nil {
			part.Material.Texture = use.texture()
		}
		if !use.smooth {
			part.Mesh.Normals = nil
		}
		parts = append(parts, part)
	}
	return model.New(parts...)
}

// beam lays a timber between two points of the cursor's XY plane.
func beam(b model.Builder, x0, y0, x1, y1, width, depth float32) {
	dx, dy := float64(x1-x0), float64(y1-y0)
	b.Move(x0, y0, 0).Turn(0, 0, degrees(math.Atan2(-dx, dy))).Box(width, float32(math.Hypot(dx, dy)), depth)
}

// panel adds a rectangle that stands on the cursor and faces its +Z.
func panel(b model.Builder, width, height float32) {
	x := width / 2
	b.Polygon(point{-x, 0, 0}, point{x, 0, 0}, point{x, height, 0}, point{-x, height, 0})
}

// slope roofs from a ridge along the cursor's X axis down towards its +Z.
func (k kit) slope(width, run, drop, thickness float32) {
	length := float32(math.Hypot(float64(run), float64(drop)))
	eave := k.move(0, -drop, run).tilt(-degrees(math.Atan2(float64(run), float64(drop))))
	eave.wood.Box(width, length, thickness)
	panel(eave.tiles.Move(0, -0.04, thickness/2+0.015), width+0.06, length+0.04+thickness/2)
}

func degrees(radians float64) float32 { return float32(radians * 180 / math.Pi) }
