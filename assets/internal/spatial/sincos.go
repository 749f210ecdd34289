package spatial

import "math"

// highestPower ends Taylor's series: at an eighth of a turn, the next term is
// too small for a float64.
const highestPower = 18

// Sincos gives the sine and cosine of a finite angle in whole turns. It is exact
// at each quarter.
func Sincos(turns float64) (sin, cos float64) {
	quarters := float64(4 * (turns - math.Trunc(turns)))
	whole := math.Round(quarters)
	x := (quarters - whole) * (math.Pi / 2)
	sin, cos = 1, 1
	for n := highestPower; n > 0; n -= 2 {
		sin = 1 - sin*x*x/float64(n*(n+1))
		cos = 1 - cos*x*x/float64(n*(n-1))
	}
	sin = float64(sin * x)
	for range int(whole) & 3 {
		sin, cos = cos, 0-sin // -sin would make a negative zero
	}
	return sin, cos
}
