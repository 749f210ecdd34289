package main

import (
	"math"

	"paranode/examples/internal/craft"
)

const chimeRate, chimeSeconds = 11025, 2

// chime is a bell's stroke as a WAV file: partials that are not harmonics of one
// another, the higher dying away sooner.
func chime() ([]byte, error) {
	samples := make([]int16, chimeRate*chimeSeconds)
	for i := range samples {
		t, sum := float64(i)/chimeRate, 0.0
		for _, ratio := range []float64{0.5, 1, 1.2, 1.5, 2, 2.7, 4.1} {
			sum += math.Sin(2*math.Pi*440*ratio*t) * math.Exp(-t*(1+ratio))
		}
		samples[i] = int16(4000 * sum * min(1, 500*t, 4*(chimeSeconds-t)))
	}
	return craft.WAV(chimeRate, samples)
}
