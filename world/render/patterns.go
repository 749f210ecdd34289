package render

import (
	"image"
	"image/color"
	"sync"

	"paranode/assets/model"
	"paranode/world/render/internal/texture"
)

var grass = pattern(512, func(u, v float64) color.NRGBA {
	patches := 0.5*noise(u, v, 5) + 0.3*noise(u, v, 13) + 0.2*noise(u, v, 37)
	blades := 0.9 + 0.09*noise(u, v, 128) + 0.11*noise(u, v, 512)
	return color.NRGBA{
		R: uint8((96 + 46*patches) * blades),
		G: uint8((142 + 26*patches) * blades),
		B: uint8((68 + 12*patches) * blades),
		A: 255,
	}
})

var clouds = pattern(256, func(u, v float64) color.NRGBA {
	density := 0.52*noise(u, v, 7) + 0.27*noise(u, v, 17) + 0.14*noise(u, v, 41) + 0.07*noise(u, v, 97)
	return color.NRGBA{A: uint8(230 * ease(saturate((density-0.53)*4.5)))}
})

// pattern makes a repeating texture when it is first wanted.
func pattern(side int, at func(u, v float64) color.NRGBA) func() *texture.Mips {
	return sync.OnceValue(func() *texture.Mips {
		img := image.NewNRGBA(image.Rect(0, 0, side, side))
		for y := range side {
			for x := range side {
				img.SetNRGBA(x, y, at(float64(x)/float64(side), float64(y)/float64(side)))
			}
		}
		return texture.New(model.Texture{Image: img})
	})
}

// noise runs smoothly between random values from 0 to 1 on a grid of that many
// cells a side, and repeats where u or v reaches 1.
func noise(u, v float64, cells uint32) float64 {
	u, v = u*float64(cells), v*float64(cells)
	x, y := uint32(u), uint32(v)
	random := func(x, y uint32) float64 {
		h := (x%cells + y%cells*cells + cells<<20) * 0x9e3779b1
		h = (h ^ h>>15) * 0x85ebca6b
		return float64((h^h>>13)*0xc2b2ae35) / (1 << 32)
	}
	across, down := ease(u-float64(x)), ease(v-float64(y))
	upper := random(x, y)*(1-across) + random(x+1, y)*across
	lower := random(x, y+1)*(1-across) + random(x+1, y+1)*across
	return upper*(1-down) + lower*down
}

func ease(t float64) float64 { return t * t * (3 - 2*t) }
