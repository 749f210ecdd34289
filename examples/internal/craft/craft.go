// Package craft has what the programs that make the examples' art share: it
// writes models and sounds as files, and tells whether two models are alike.
package craft

import (
	"encoding/binary"
	"math"
)

// Blend mixes two sRGB colours: a at 0, b at 1.
func Blend(a, b uint32, t float64) uint32 {
	t = min(max(t, 0), 1)
	var mixed uint32
	for shift := 0; shift < 24; shift += 8 {
		mixed |= uint32(math.Round(float64(a>>shift&0xff)*(1-t)+float64(b>>shift&0xff)*t)) << shift
	}
	return mixed
}

// Random gives a value from 0 to 1 that depends only on its arguments.
func Random(keys ...int) float64 {
	var h uint64
	for _, key := range keys {
		h = (h + uint64(key) + 0x632be59b) * 0x9e3779b97f4a7c15
		h ^= h >> 29
	}
	return float64(h*0xbf58476d1ce4e5b9>>11) / (1 << 53)
}

// WAV writes a sound of one channel.
func WAV(rate int, samples []int16) ([]byte, error) {
	size := uint32(2 * len(samples))
	file := append(binary.LittleEndian.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	const pcmMono, twoBytesOf16Bits = 1<<16 | 1, 16<<16 | 2
	for _, field := range []uint32{16, pcmMono, uint32(rate), uint32(2 * rate), twoBytesOf16Bits} {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	return binary.Append(binary.LittleEndian.AppendUint32(append(file, "data"...), size), binary.LittleEndian, samples)
}
