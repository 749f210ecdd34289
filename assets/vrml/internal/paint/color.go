// Package paint turns Appearance nodes into materials and textures.
package paint

import "paranode/assets/internal/intake"

// unit clamps to the range from 0 to 1, and takes NaN as 0.
func unit(v float64) float32 {
	if v > 0 {
		return float32(min(v, 1))
	}
	return 0
}

// Linear reads RGB or RGBA. A file's colours are those that its author saw on a
// screen, so they are taken as sRGB.
func Linear(color []float64) [4]float32 {
	rgba := [4]float32{3: 1}
	for i, part := range color {
		if rgba[i] = unit(part); i < 3 {
			rgba[i] = intake.Level(uint8(float32(rgba[i]*255) + 0.5))
		}
	}
	return rgba
}
