package intake

import (
	"sync"

	"paranode/assets/model"
)

// Grey is the colour of a material that is missing.
var Grey = model.Hex(0xb3b3b3)

var levels = sync.OnceValue(func() (table [257]float32) {
	for i := range table {
		table[i] = model.Hex(uint32(min(i, 255)))[2]
	}
	return table
})

// Level turns one of the 256 levels of sRGB into a linear one.
func Level(level uint8) float32 { return levels()[level] }

// Color turns sRGB and alpha, each held to the range 0 to 1, into linear RGBA.
func Color(r, g, b, a float64) (color [4]float32) {
	table := levels()
	for i, c := range [...]float64{r, g, b} {
		level := float64(255 * unit(c))
		low := int(level)
		color[i] = table[low] + float32(float32(level-float64(low))*(table[low+1]-table[low]))
	}
	color[3] = float32(unit(a))
	return color
}

func unit(x float64) float64 { return min(max(Tame(x), 0), 1) }
