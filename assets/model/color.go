package model

// Hex turns an sRGB colour written as 0xRRGGBB into opaque linear RGBA.
func Hex(rgb uint32) [4]float32 {
	color := [4]float32{3: 1}
	for i := range 3 {
		c := float64(uint8(rgb>>(16-8*i))) / 255
		if c <= 0.04045 {
			color[i] = float32(c / 12.92)
		} else {
			color[i] = float32(gamma((c + 0.055) / 1.055))
		}
	}
	return color
}

// gamma is x^2.4 for x from 0.09 to 1: x² times its fifth root, by Newton's
// method. math.Pow differs between processors.
func gamma(x float64) float64 {
	const rounds = 12 // the smallest x needs ten
	square, root := x*x, 1.0
	for range rounds {
		root += (square/(root*root*root*root) - root) / 5
	}
	return square * root
}
