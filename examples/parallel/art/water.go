package main

import (
	"image"
	"image/color"
	"math"

	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

func opaque(rgb uint32) color.NRGBA {
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

// ripples is a picture that tiles: a net of light round cells of slightly different depth.
func ripples() *image.NRGBA {
	const side, cells = 128, 4
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		u, v := (float64(i%side)+0.5)/side, (float64(i/side)+0.5)/side
		x, y := cells*(u+0.02*sin(3*v)+1), cells*(v+0.02*sin(4*u)+1)
		nearest, second, depth := 9.0, 9.0, 0.0
		for n := range 25 {
			cx, cy := int(x)+n%5-2, int(y)+n/5-2
			seed := cx%cells*cells + cy%cells
			d := math.Hypot(float64(cx)+craft.Random(seed, 1)-x, float64(cy)+craft.Random(seed, 2)-y)
			if second = min(second, max(d, nearest)); d < nearest {
				nearest, depth = d, craft.Random(seed, 3)
			}
		}
		glint := max(0, 1-(second-nearest)/0.11) * (0.36 + 0.22*sin(u+2*v))
		img.SetNRGBA(i%side, i/side, opaque(craft.Blend(craft.Blend(lake, 0x4fb2d0, depth), 0xe4fbff, glint)))
	}
	return img
}

// water is a sheet whose waves are two morphs, a quarter of a period apart.
func water(p pen) {
	const size, cells, swell, sway, seconds = 16, 8, 0.05, 0.22, 5
	mesh := &model.Mesh{Targets: make([]model.Target, 2)}
	for i := range (cells + 1) * (cells + 1) {
		column, row := i%(cells+1), i/(cells+1)
		u, v := float64(column)/cells, float64(row)/cells
		mesh.Positions = append(mesh.Positions, narrow(vec{size * (u - 0.5), swell, size * (v - 0.5)}))
		mesh.UVs, mesh.Colors = append(mesh.UVs, [2]float32{float32(2 * u), float32(2 * v)}), append(mesh.Colors, model.Hex(white))
		for n := range mesh.Targets {
			phase := 2*u + v + 0.4*craft.Random(column%cells, row%cells) + float64(n)/4
			mesh.Targets[n].Positions = append(mesh.Targets[n].Positions, narrow(vec{sway * cos(phase), swell * sin(phase), sway * sin(phase) / 2}))
		}
		if at := uint32(i); column < cells && row < cells {
			mesh.Indices = append(mesh.Indices, at, at+cells+1, at+1, at+1, at+cells+1, at+cells+2)
		}
	}
	p.ready = append(p.ready, model.Part{Mesh: mesh, Material: &model.Material{Color: model.Hex(white), Texture: &model.Texture{Image: ripples()}}})
	waves := model.Channel{Property: model.Weights}
	for i := range steps + 1 {
		t := float64(i) / steps
		waves.Times, waves.Values = append(waves.Times, float32(seconds*t)), append(waves.Values, float32(cos(t)), float32(sin(t)))
	}
	p.rig.Clips = append(p.rig.Clips, model.Clip{Name: "idle", Duration: seconds, Channels: []model.Channel{waves}})
}
