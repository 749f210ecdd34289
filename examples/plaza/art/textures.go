package main

import (
	"image"
	"image/color"
	"math"

	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

// shadeSteps limits how many shades a texture has, which gives the painted look
// and lets PNG pack it small.
const shadeSteps = 40

// paint makes a square texture from a colour and a brightness at each point.
func paint(side int, at func(u, v float64) (rgb uint32, brightness float64)) *model.Texture {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			rgb, brightness := at((float64(x)+0.5)/float64(side), (float64(y)+0.5)/float64(side))
			rgb = craft.Blend(0, rgb, math.Round(brightness*shadeSteps)/shadeSteps)
			img.SetNRGBA(x, y, color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255})
		}
	}
	return &model.Texture{Image: img}
}

// wave is a sine from -1 to 1 whose period is 1.
func wave(t float64) float64 { return math.Sin(2 * math.Pi * t) }

// cell splits a coordinate into which of count cells it is in, wrapping round,
// and how far across that cell.
func cell(t float64, count int) (index int, across float64) {
	whole, across := math.Modf(t * float64(count))
	return int(whole) % count, across
}

// inset is how far a point lies inside a rounded rectangle centred on the origin.
func inset(x, y, halfWidth, halfHeight, radius float64) float64 {
	x, y = math.Abs(x)-halfWidth+radius, math.Abs(y)-halfHeight+radius
	return radius - math.Hypot(max(x, 0), max(y, 0)) - min(max(x, y), 0)
}

func woodGrain() *model.Texture {
	return paint(64, func(u, v float64) (uint32, float64) {
		streak, _ := cell(1+u+0.008*wave(v+2*u), 32)
		return white, 0.85 + 0.12*craft.Random(streak) + 0.03*wave(v+craft.Random(streak, 1))
	})
}

func limewash() *model.Texture {
	return paint(64, func(u, v float64) (uint32, float64) {
		return white, 0.975 + 0.012*wave(2*u+0.4*wave(3*v)) + 0.012*wave(3*v+0.5*wave(2*u+v))
	})
}

func masonry() *model.Texture {
	return paint(128, func(u, v float64) (uint32, float64) {
		row, down := cell(v, 6)
		column, across := cell(u+craft.Random(row), 4)
		depth := inset((across-0.5)*1.5, down-0.5, 0.75, 0.5, 0.2)
		if depth < 0.05 {
			return white, 0.62
		}
		return craft.Blend(white, 0xffe9d0, craft.Random(row, column, 1)), 0.8 + 0.18*craft.Random(row, column) - 0.06*(down-0.5)
	})
}

func roofTiles() *model.Texture {
	const rows, columns = 5, 6
	return paint(160, func(u, v float64) (uint32, float64) {
		// A tile's rounded tip hangs over the row below, and shades it.
		row, down := cell(v, rows)
		tile := func(row int) (int, float64) { return cell(u+float64(row%rows)*0.4/columns, columns) }
		column, across := tile(row)
		if tip := 1 - 1.1*math.Pow(math.Abs(across-0.5), 2); down > tip {
			row, down = (row+1)%rows, down-1
			column, across = tile(row)
		}
		brightness := 0.7 + 0.3*min(max(down+0.1, 0)*2.2, 1)
		if math.Abs(across-0.5) > 0.46 {
			brightness *= 0.8
		}
		return craft.Blend(0xc4523a, 0xe58552, craft.Random(row, column)), brightness
	})
}

// cobbles is one quarter of the plaza, with its centre at the top left; the
// other three are its mirror images.
func cobbles() *model.Texture {
	const rings, joint, mortar = 27, 0.055, 0x9c8b73
	t := paint(512, func(u, v float64) (uint32, float64) {
		whole, outward := math.Modf(math.Hypot(u, v) * rings)
		ring := min(int(whole), rings-1)
		if int(whole) >= rings {
			return mortar, 1
		}
		// Lengths are in ring widths. Every other ring starts with half a stone.
		arc := (whole + 0.5) * math.Pi / 2
		stones := max(1, math.Round(arc/1.35))
		stone, along := math.Modf(math.Atan2(v, u)/(math.Pi/2)*stones + float64(ring%2)/2)
		length := arc / stones
		depth := inset((along-0.5)*length, outward-0.5, length/2, 0.5, 0.28) - joint
		pale, dark := uint32(0xe2cfad), uint32(0xc7b498)
		switch ring {
		case 6, 7, 17:
			pale, dark = 0xd99a72, 0xbf7c5c
		case rings - 2, rings - 1:
			pale, dark = 0xbdb6aa, 0xa39c93
		}
		// The joint fades in over a texel, or its edge would show steps close up.
		face := craft.Blend(pale, dark, math.Round(3*craft.Random(ring, int(stone)))/3)
		return craft.Blend(mortar, face, math.Round(4*(depth/0.08+0.5))/4), 1
	})
	t.WrapU, t.WrapV = model.Mirror, model.Mirror
	return t
}
