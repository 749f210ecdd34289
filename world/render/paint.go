package render

// lightStretch is how many pixels of a row have their light found together.
// Perspective is exact at both its ends, and straight between them.
const lightStretch = 16

// factors holds what red, green and blue are multiplied by, in 65536ths and
// laneBits apart, so that one addition steps all three.
type factors int64

const (
	laneBits = 21
	// maxFactor leaves a lane room for the shade and the sun together.
	maxFactor = 1<<18 - 1
	// wholeFactors masks each lane to its 256ths, once shifted down to them.
	wholeFactors = (1 | 1<<laneBits | 1<<(2*laneBits)) * (maxFactor >> 8)
)

func toFactor(v float64) factors { return factors(min(max(int64(v*65536+128), 0), maxFactor)) }

func (c *rgb) factors() factors {
	return toFactor(c[0]) | toFactor(c[1])<<laneBits | toFactor(c[2])<<(2*laneBits)
}

// towards is the step that leads to g in n, and overshoots in no lane.
func (f factors) towards(g factors, n int) (step factors) {
	for shift := 0; shift < 3*laneBits; shift += laneBits {
		step += factors(int32(g>>shift&maxFactor-f>>shift&maxFactor)/int32(n)) << shift
	}
	return step
}

func (s *surface) lightAt(x, y int) (shade, sun factors) {
	z := 1 / s.mapping.W.At(x, y)
	for c := range 3 {
		shade |= toFactor(z*s.shadePlanes[c].At(x, y)) << (c * laneBits)
		sun |= toFactor(z*s.sunPlanes[c].At(x, y)) << (c * laneBits)
	}
	return shade, sun
}

// paint colours a run of pixels that starts at (x, y).
func (s *surface) paint(run []uint32, x, y int, shadows *shadows, scratch *scratch) {
	sample(s.mips, run, x, y, &s.mapping)
	if s.rock.shows {
		s.rock.paint(run, x, y, scratch.texels[:])
	}
	sunshine := scratch.sunshine[:len(run)]
	if s.sunlit {
		shadows.sunshine(sunshine, x, y, s)
	} else {
		clear(sunshine)
	}
	if !s.varies {
		illuminateEvenly(run, sunshine, s.shade, s.sun)
		return
	}
	for len(run) > 0 {
		n := min(len(run), lightStretch)
		shade, sun := s.lightAt(x, y)
		var shadeStep, sunStep factors
		if n > 1 {
			lastShade, lastSun := s.lightAt(x+n-1, y)
			shadeStep, sunStep = shade.towards(lastShade, n-1), sun.towards(lastSun, n-1)
		}
		illuminate(run[:n], sunshine, shade, sun, shadeStep, sunStep)
		run, sunshine, x = run[n:], sunshine[n:], x+n
	}
}

// illuminate multiplies each texel by the shade and its share of the sun.
func illuminate(run []uint32, sunshine []float32, shade, sun, shadeStep, sunStep factors) {
	for i, share := range sunshine[:len(run)] {
		red, green, blue := shade.with(sun, share)
		run[i] = multiply(run[i], red, green, blue)
		shade, sun = shade+shadeStep, sun+sunStep
	}
}

// illuminateEvenly is illuminate with no steps, when most pixels are lit as the last was.
func illuminateEvenly(run []uint32, sunshine []float32, shade, sun factors) {
	sunshine = sunshine[:len(run)]
	for i := 0; i < len(run); {
		share := sunshine[i]
		red, green, blue := shade.with(sun, share)
		for first := i; i < len(run) && (sunshine[i] == share || i == first); i++ {
			run[i] = multiply(run[i], red, green, blue)
		}
	}
}

// with adds a share of the sun, and gives each factor in 256ths.
func (f factors) with(sun factors, share float32) (red, green, blue uint32) {
	const lane = 1<<(laneBits-8) - 1
	f = (f + (sun>>8&wholeFactors)*factors(max(int32(share*256), 0))) >> 8
	return uint32(f & lane), uint32(f >> laneBits & lane), uint32(f >> (2 * laneBits) & lane)
}

func multiply(texel, red, green, blue uint32) uint32 {
	return 0xff000000 | min(255, (texel&0xff)*red>>8) | min(255, (texel>>8&0xff)*green>>8)<<8 | min(255, (texel>>16&0xff)*blue>>8)<<16
}
