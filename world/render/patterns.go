package render

import (
	"image"
	"image/color"
	"math"
	"sync"

	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/texture"
)

const (
	// The metres that one copy of a pattern covers. As powers of two they are
	// taken from any coordinate exactly, and divide the usual sizes of tiles.
	grassPeriod, grainPeriod, rockPeriod = 32, 16, 64
	// rockGreen is the rock's mean green, and grainMean the grain's mean brightness.
	rockGreen = kernel.RockGreen
	grainMean = 0.92
	// patternNames is how many textures' names the patterns take.
	patternNames = 4
)

// The patterns give a colour from the values of noises with these many cells.
var (
	grass = pattern(0, 1024, []int{9, 17, 29, 73, 256, 1024}, func(n []float64) color.NRGBA {
		patches := 0.2*n[0] + 0.26*n[1] + 0.29*n[2] + 0.25*n[3]
		blades := 0.9 + 0.09*n[4] + 0.11*n[5]
		return opaque((96+46*patches)*blades, (142+26*patches)*blades, (68+12*patches)*blades)
	})
	rock = pattern(1, 1024, []int{7, 11, 19, 23, 53, 59, 149, 157, 397, 1024}, func(n []float64) color.NRGBA {
		// Where two noises are equal runs a winding crack.
		crack := func(a, b float64) float64 { return math.Sqrt(saturate(2.5 * math.Abs(a-b))) }
		shade := 0.53 + 0.1*n[1] + 0.12*crack(n[2], n[3]) + 0.14*crack(n[4], n[5]) + 0.13*crack(n[6], n[7]) + 0.13*n[8] + 0.16*n[9]
		return opaque((rockGreen+6*n[0])*shade, rockGreen*shade, (rockGreen-6-9*n[0])*shade)
	})
	// grain is faint and grey, and lets motion show over ground of one colour.
	grain = pattern(2, 512, []int{13, 128, 512}, func(n []float64) color.NRGBA {
		grey := 255 * (grainMean - 0.08 + 0.03*n[0] + 0.05*n[1] + 0.08*n[2])
		return opaque(grey, grey, grey)
	})
	// dot is a particle's, unless it has a texture.
	dot = sync.OnceValue(func() *model.Texture {
		const side = 64
		img := image.NewNRGBA(image.Rect(0, 0, side, side))
		for i := range side * side {
			out := math.Hypot(float64(i%side)+0.5-side/2, float64(i/side)+0.5-side/2) / (side/2 - 1)
			img.SetNRGBA(i%side, i/side, color.NRGBA{255, 255, 255, uint8(255 * ease(saturate(1.15*(1-out))))})
		}
		return &model.Texture{Image: img, WrapU: model.Clamp, WrapV: model.Clamp}
	})
	clouds = pattern(3, 256, []int{7, 17, 41, 97}, func(n []float64) color.NRGBA {
		density := 0.52*n[0] + 0.27*n[1] + 0.14*n[2] + 0.07*n[3]
		return color.NRGBA{A: uint8(230 * ease(saturate((density-0.53)*4.5)))}
	})
)

// Warm makes the built-in textures, which otherwise hold up the first frame and the
// first with terrain by about a tenth of a second. Any goroutine may call it.
func Warm() {
	grass()
	clouds()
	rock()
	grain()
}

func opaque(r, g, b float64) color.NRGBA { return color.NRGBA{uint8(r), uint8(g), uint8(b), 255} }

// pattern makes a repeating texture when it is first wanted. It is noise done a
// row at a time, which is several times as fast.
func pattern(name int32, side int, cells []int, at func(noises []float64) color.NRGBA) func() *texture.Mips {
	return sync.OnceValue(func() *texture.Mips {
		img := image.NewNRGBA(image.Rect(0, 0, side, side))
		values, knots := make([]float64, side*len(cells)), make([]float64, side+1)
		texel := 1 / float64(side)
		for y := range side {
			for i, n := range cells {
				for x := range knots[:n] {
					knots[x] = noiseColumn(x, float64(y*n)*texel, n)
				}
				knots[n] = knots[0]
				for x := range side {
					u := float64(x*n) * texel
					left := int(u)
					values[x*len(cells)+i] = knots[left] + (knots[left+1]-knots[left])*ease(u-float64(left))
				}
			}
			for x := range side {
				img.SetNRGBA(x, y, at(values[x*len(cells):]))
			}
		}
		return texture.New(model.Texture{Image: img}, name)
	})
}

// noise runs smoothly between random values from 0 to 1 on a grid of that many
// cells a side, and repeats where u or v reaches 1.
func noise(u, v float64, cells int) float64 {
	u, v = wrapped(u, 1)*float64(cells), wrapped(v, 1)*float64(cells)
	x := int(u)
	across := ease(u - float64(x))
	return noiseColumn(x, v, cells)*(1-across) + noiseColumn(x+1, v, cells)*across
}

// noiseColumn is the noise on a line of its grid, v cells along it.
func noiseColumn(x int, v float64, cells int) float64 {
	n, y := uint32(cells), uint32(v)
	random := func(y uint32) float64 {
		h := (uint32(x)%n + y%n*n + n<<20) * 0x9e3779b1
		h = (h ^ h>>15) * 0x85ebca6b
		return float64((h^h>>13)*0xc2b2ae35) / (1 << 32)
	}
	down := ease(v - float64(y))
	return random(y)*(1-down) + random(y+1)*down
}

func ease(t float64) float64 { return t * t * (3 - 2*t) }

// wrapped is x less a whole number of periods. For a power of two it is exact.
func wrapped(x, period float64) float64 { return x - period*math.Floor(x/period) }
