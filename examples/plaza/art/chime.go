package main

import (
	"encoding/binary"
	"math"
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
	size := uint32(2 * len(samples))
	file := append(binary.LittleEndian.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	const pcmMono, twoBytesOf16Bits = 1<<16 | 1, 16<<16 | 2
	for _, field := range []uint32{16, pcmMono, chimeRate, 2 * chimeRate, twoBytesOf16Bits} {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	return binary.Append(binary.LittleEndian.AppendUint32(append(file, "data"...), size), binary.LittleEndian, samples)
}
