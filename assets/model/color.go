package model

import "math"

// Hex turns an sRGB colour written as 0xRRGGBB into opaque linear RGBA.
func Hex(rgb uint32) [4]float32 {
	color := [4]float32{3: 1}
	for i := range 3 {
		c := float64(uint8(rgb>>(16-8*i))) / 255
		if c <= 0.04045 {
			color[i] = float32(c / 12.92)
		} else {
			color[i] = float32(math.Pow((c+0.055)/1.055, 2.4))
		}
	}
	return color
}
