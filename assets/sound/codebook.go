package sound

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

var errBook = errors.New("a codebook is damaged")

// bitReader reads Vorbis's way, lowest bit first, and gives zeros past the end.
type bitReader struct {
	data []byte
	at   int
}

func (r *bitReader) read(n int) (v int) {
	for i := range n {
		if r.at/8 < len(r.data) {
			v |= int(r.data[r.at/8]>>(r.at%8)&1) << i
		}
		r.at++
	}
	return v
}

// checkBooks walks the codebooks of a setup header before the library does. It
// allocates whatever they declare, and never returns from reading with a book
// that has no dimensions or no codewords.
func checkBooks(setup []byte) error {
	const signature = 0x564342
	r, total := &bitReader{data: setup}, 0
	for range r.read(8) + 1 {
		if r.read(24) != signature {
			return errBook
		}
		dimensions, entries := r.read(16), r.read(24)
		if total += entries; entries > maxBookEntries || total > maxAllEntries || dimensions > maxDimensions {
			return fmt.Errorf("its codebooks are over the limit of %d entries each, %d in all or %d dimensions: encode it again",
				maxBookEntries, maxAllEntries, maxDimensions)
		}
		if dimensions == 0 || !skipCodewords(r, entries) || !skipValues(r, entries, dimensions) || r.at > 8*len(setup) {
			return errBook
		}
	}
	return nil
}

// skipCodewords reports whether their lengths make sense, and there are any.
func skipCodewords(r *bitReader, entries int) bool {
	const longest = 32
	used := 0
	if ordered := r.read(1) == 1; ordered {
		for length := r.read(5) + 1; used < entries && length <= longest; length++ {
			used += r.read(bits.Len(uint(entries - used)))
		}
		return used == entries && used > 0
	}
	sparse := r.read(1) == 1
	for range entries {
		if !sparse || r.read(1) == 1 {
			r.at += 5
			used++
		}
	}
	return used > 0
}

func skipValues(r *bitReader, entries, dimensions int) bool {
	count := entries * dimensions
	switch r.read(4) {
	case 0:
		return true
	case 1:
		// It must round as the library does, or the two would part ways here.
		count = int(math.Pow(float64(entries), 1/float64(dimensions)))
	case 2:
	default:
		return false
	}
	r.at += 64 // the least value and the step
	width := r.read(4) + 1
	r.at += 1 + count*width
	return true
}
