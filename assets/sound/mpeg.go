package sound

import (
	"encoding/binary"
	"iter"
)

// mpegHeader is the first four bytes of a frame.
type mpegHeader uint32

// The versions of MPEG audio.
const (
	mpeg25 = 0
	mpeg2  = 2
	mpeg1  = 3
)

// kilobits are layer III's, a second: those of MPEG-2 and then of MPEG-1.
var kilobits = [2][16]int{
	{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
	{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
}

func headerOf(data []byte) mpegHeader {
	if len(data) < 4 {
		return 0
	}
	return mpegHeader(binary.BigEndian.Uint32(data))
}

func (h mpegHeader) version() int { return int(h >> 19 & 3) }
func (h mpegHeader) layer() int   { return 4 - int(h>>17&3) }
func (h mpegHeader) mono() bool   { return h>>6&3 == 3 }

func (h mpegHeader) valid() bool {
	return h>>21 == 0x7ff && h.version() != 1 && h.layer() != 4 && h.bitrate() != 0 && h>>10&3 != 3 && h&3 != 2
}

// like reports whether two headers are valid, and could be of one stream.
func (h mpegHeader) like(other mpegHeader) bool {
	const versionLayerAndRate = 0xf<<17 | 3<<10
	return h.valid() && other.valid() && (h^other)&versionLayerAndRate == 0 && h.mono() == other.mono()
}

func (h mpegHeader) bitrate() int { return 1000 * kilobits[h.version()&1][h>>12&0xf] }

func (h mpegHeader) rate() int {
	return [4]int{44100, 48000, 32000}[h>>10&3] / [4]int{mpeg25: 4, mpeg2: 2, mpeg1: 1}[h.version()]
}

// samples is how many a frame has for each channel.
func (h mpegHeader) samples() int { return 576 << (h.version() & 1) }

func (h mpegHeader) bytes() int { return h.samples()/8*h.bitrate()/h.rate() + int(h>>9&1) }

// sideBytes is the length of what follows the header and any checksum.
func (h mpegHeader) sideBytes() int {
	if h.mono() {
		return [2]int{9, 17}[h.version()&1]
	}
	return [2]int{17, 32}[h.version()&1]
}

// afterID3 skips the tags at the start of a file.
func afterID3(data []byte) []byte {
	const headerBytes, hasFooter = 10, 0x10
	for len(data) >= headerBytes && hasAt(data, 0, "ID3") {
		size := 0
		for _, b := range data[6:headerBytes] {
			size = size<<7 | int(b&0x7f)
		}
		if data[5]&hasFooter != 0 {
			size += headerBytes
		}
		data = data[min(headerBytes+size, len(data)):]
	}
	return data
}

// startsFrames reports whether data has a frame, and then another or the end.
// One header alone is too easily found in other bytes.
func startsFrames(data []byte) bool {
	h := headerOf(data)
	return h.valid() && h.layer() == 3 && h.bytes() <= len(data) && (h.bytes() == len(data) || h.like(headerOf(data[h.bytes():])))
}

// mpegFrames gives the whole frames that are like the first, and skips the rest.
func mpegFrames(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		first, inStep := headerOf(data), true
		for rest := data; len(rest) > 0; {
			h := headerOf(rest)
			if inStep = h.like(first) && h.bytes() <= len(rest) && (inStep || startsFrames(rest)); !inStep {
				rest = rest[1:]
				continue
			}
			if !yield(rest[:h.bytes()]) {
				return
			}
			rest = rest[h.bytes():]
		}
	}
}
