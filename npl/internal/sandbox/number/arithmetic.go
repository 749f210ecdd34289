package number

import "math"

// Mod is Lua's % operator.
func Mod(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply-add
}
