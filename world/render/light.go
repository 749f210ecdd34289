package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// rgb is a colour, or a factor on one.
type rgb [3]float64

// The light of a fair afternoon, linear. A level surface in the sun gets about
// 1 in all, and so shows its own colour.
var (
	toSun       = mgl64.Vec3{-0.46, 0.72, 0.52}.Normalize()
	sunLight    = rgb{0.94, 0.82, 0.63}
	skyLight    = rgb{0.39, 0.43, 0.53}
	groundLight = rgb{0.56, 0.48, 0.35}
)

// light returns the factors on an sRGB colour for a surface in shadow, and what
// full sun adds to them. Products survive a power curve, so lighting sRGB by the
// root of the light is close to lighting in linear space, at no cost per pixel.
func light(normal mgl64.Vec3) (shade, sun rgb) {
	direct, open := saturate(normal.Dot(toSun)), (1+normal[1])/2
	// Some light comes from the sun's side of the sky, which keeps the faces of
	// a box apart even in shadow.
	glow := 1 + 0.17*normal[2] - 0.07*normal[0]
	for c := range shade {
		ambient := glow * (groundLight[c] + open*(skyLight[c]-groundLight[c]))
		shade[c] = math.Sqrt(ambient)
		sun[c] = math.Sqrt(ambient+direct*sunLight[c]) - shade[c]
	}
	return shade, sun
}

// toSRGB encodes a linear value from 0 to 1.
func toSRGB(linear float32) float64 {
	return srgbByRoot[int(math.Sqrt(saturate(float64(linear)))*float64(len(srgbByRoot)-1)+0.5)]
}

// srgbByRoot is indexed by the root of the linear value, where the curve is
// nearly straight and so a small table is exact to 8 bits.
var srgbByRoot = func() (table [1024]float64) {
	for i := range table {
		root := float64(i) / float64(len(table)-1)
		if linear := root * root; linear <= 0.0031308 {
			table[i] = 12.92 * linear
		} else {
			table[i] = 1.055*math.Pow(linear, 1/2.4) - 0.055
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
