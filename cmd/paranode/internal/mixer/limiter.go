package mixer

import "math"

// limiter turns the mix down when its peaks would clip or it is loud for long,
// and otherwise leaves it as it is.
type limiter struct{ peak, power float64 }

func (l *limiter) apply(samples []float32) {
	for i := 0; i+1 < len(samples); i += 2 {
		left, right := float64(samples[i]), float64(samples[i+1])
		// The floors keep silence from decaying into denormal numbers, which are slow.
		l.peak = max(math.Abs(left), math.Abs(right), l.peak*(1-1.0/peakFrames), ceiling)
		gain := ceiling / l.peak
		l.power += (max((left*left+right*right)/2*gain*gain, faintest) - l.power) / powerFrames
		if l.power > loudest*loudest {
			gain *= loudest / math.Sqrt(l.power)
		}
		samples[i], samples[i+1] = float32(left*gain), float32(right*gain)
	}
}
