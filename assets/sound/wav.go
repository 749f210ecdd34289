package sound

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"paranode/assets/model"
)

var le = binary.LittleEndian

// The format tags of WAV.
const (
	tagPCM        = 1
	tagFloat      = 3
	tagALaw       = 6
	tagMuLaw      = 7
	tagMP3        = 0x55
	tagExtensible = 0xfffe
)

var foreignTags = map[uint16]string{2: "Microsoft ADPCM", 0x11: "IMA ADPCM", 0x31: "GSM", 0x50: "MPEG layer II", 0x166: "XMA"}

// waveSpeakers are in the order of a channel mask's bits. The rest are overhead.
var waveSpeakers = []speaker{left, right, centre, bass, rearLeft, rearRight, left, right, centre, rearLeft, rearRight}

// usualMasks are for files of that many channels that give none.
var usualMasks = [maxChannels + 1]uint32{3: 0x7, 4: 0x33, 5: 0x37, 6: 0x3f, 7: 0x70f, 8: 0x63f}

type waveFormat struct {
	tag            uint16
	channels, rate int
	// width is the bytes of one sample.
	width int
	mask  uint32
}

func decodeWAV(ctx context.Context, data []byte) (*model.Sound, error) {
	header, body := waveChunks(data)
	if len(header) < 16 || body == nil {
		return nil, errors.New("it lacks a format chunk or a data chunk")
	}
	f := readWaveFormat(header)
	if f.tag == tagMP3 {
		return decodeMP3(ctx, body)
	}
	sample, err := f.sampleReader()
	if err != nil {
		return nil, err
	}
	m, err := newMixer(f.rate, f.channels, int64(len(body)/max(f.width*f.channels, 1)), f.layout)
	if err != nil {
		return nil, err
	}
	for frame := make([]float32, f.channels); !m.full(); m.add(frame) {
		for i := range frame {
			frame[i], body = sample(body), body[f.width:]
		}
	}
	return &m.Sound, nil
}

// waveChunks finds the format and the samples. It ignores the RIFF size, which
// is often wrong, as is the data's in a file that was written to a pipe.
func waveChunks(data []byte) (header, body []byte) {
	for data = data[12:]; len(data) >= 8 && (header == nil || body == nil); {
		id, rest := string(data[:4]), data[8:]
		size := int(min(int64(le.Uint32(data[4:])), int64(len(rest))))
		switch id {
		case "fmt ":
			header = rest[:size]
		case "data":
			if size == 0 && !startsChunk(rest) {
				size = len(rest)
			}
			body = rest[:size]
		}
		// Some writers forget the byte that follows an odd chunk.
		if data = rest[size:]; size%2 == 1 && len(data) > 0 && !startsChunk(data) {
			data = data[1:]
		}
	}
	return header, body
}

func startsChunk(data []byte) bool {
	if len(data) < 8 || data[0] == ' ' {
		return false
	}
	for _, b := range data[:4] {
		if b < ' ' || b > '~' {
			return false
		}
	}
	return true
}

func readWaveFormat(header []byte) waveFormat {
	f := waveFormat{tag: le.Uint16(header), channels: int(le.Uint16(header[2:])), rate: int(le.Uint32(header[4:]))}
	f.width = (int(le.Uint16(header[14:])) + 7) / 8
	if f.tag == tagExtensible && len(header) >= 26 {
		f.mask, f.tag = le.Uint32(header[20:]), le.Uint16(header[24:])
	}
	return f
}

func (f waveFormat) layout(channels int) []speaker {
	mask := f.mask
	if bits.OnesCount32(mask) < channels {
		mask = usualMasks[channels]
	}
	layout := make([]speaker, channels)
	for i := range layout {
		layout[i] = centre
		if bit := bits.TrailingZeros32(mask); bit < len(waveSpeakers) {
			layout[i] = waveSpeakers[bit]
		}
		mask &= mask - 1
	}
	return layout
}

// sampleReader gives a function that reads the first sample of some bytes.
func (f waveFormat) sampleReader() (func([]byte) float32, error) {
	type encoding struct {
		tag   uint16
		width int
	}
	switch (encoding{f.tag, f.width}) {
	case encoding{tagPCM, 1}:
		return func(b []byte) float32 { return (float32(b[0]) - 128) / (1 << 7) }, nil
	case encoding{tagPCM, 2}:
		return func(b []byte) float32 { return float32(int16(le.Uint16(b))) / (1 << 15) }, nil
	case encoding{tagPCM, 3}, encoding{tagPCM, 4}:
		return func(b []byte) float32 {
			top := b[f.width-3:]
			return float32(int32(int8(top[2]))<<16|int32(le.Uint16(top))) / (1 << 23)
		}, nil
	case encoding{tagFloat, 4}:
		return func(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }, nil
	case encoding{tagFloat, 8}:
		return func(b []byte) float32 { return float32(math.Float64frombits(le.Uint64(b))) }, nil
	case encoding{tagALaw, 1}:
		return aLaw, nil
	case encoding{tagMuLaw, 1}:
		return muLaw, nil
	}
	if name, ok := foreignTags[f.tag]; ok {
		return nil, unsupported(name)
	}
	return nil, unsupported(fmt.Sprintf("encoding %#x in samples of %d bytes", f.tag, f.width))
}

// aLaw and muLaw expand G.711's bytes: a sign, 3 bits of exponent and 4 of fraction.
func aLaw(b []byte) float32 {
	code := b[0] ^ 0x55
	size := int(code&0xf)<<4 + 8
	if exponent := code >> 4 & 7; exponent > 0 {
		size = (size + 0x100) << (exponent - 1)
	}
	return signed(size, b[0])
}

func muLaw(b []byte) float32 {
	const bias = 0x84
	code := ^b[0]
	return signed((int(code&0xf)<<3+bias)<<(code>>4&7)-bias, b[0])
}

func signed(size int, stored byte) float32 {
	if stored < 0x80 {
		size = -size
	}
	return float32(size) / (1 << 15)
}
