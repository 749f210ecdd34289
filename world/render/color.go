package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/kernel"
)

// rgb is a colour, or a factor on one.
type rgb = mgl64.Vec3

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func narrow(v mgl64.Vec3) kernel.Vec {
	return kernel.Vec{X: float32(v[0]), Y: float32(v[1]), Z: float32(v[2])}
}

func product(a, b rgb) rgb { return rgb{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }

// saturated makes any three numbers a colour.
func saturated(c [3]float32) rgb {
	return rgb{saturate(float64(c[0])), saturate(float64(c[1])), saturate(float64(c[2]))}
}

func encoded(red, green, blue float32) rgb {
	return widen([3]float32{toSRGB(red), toSRGB(green), toSRGB(blue)})
}

// toSRGB encodes a linear value from 0 to 1.
func toSRGB(linear float32) float32 {
	return srgbByRoot[int(math.Sqrt(saturate(float64(linear)))*float64(len(srgbByRoot)-1)+0.5)]
}

// srgbByRoot is indexed by the root of the linear value, where the curve is
// nearly straight and so a small table is exact to 8 bits.
var srgbByRoot = func() (table [1024]float32) {
	for i := range table {
		root := float64(i) / float64(len(table)-1)
		if linear := root * root; linear <= 0.0031308 {
			table[i] = float32(12.92 * linear)
		} else {
			table[i] = float32(1.055*math.Pow(linear, 1/2.4) - 0.055)
		}
	}
	return table
}()

// saturate clamps to 0 to 1, and turns NaN into 0.
func saturate(v float64) float64 {
	if v >= 1 {
		return 1
	}
	if v > 0 {
		return v
	}
	return 0
}
