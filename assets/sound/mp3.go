package sound

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/hajimehoshi/go-mp3"

	"paranode/assets/model"
)

// decoderDelay is the samples by which layer III's filters put a sound back.
const decoderDelay = 529

func isMP3(data []byte) bool {
	h := headerOf(data)
	return hasAt(data, 0, "ID3") || h.valid() || startsFrames(bytes.TrimLeft(data, "\x00"))
}

// firstFrame skips tags and junk.
func firstFrame(data []byte) ([]byte, error) {
	data = bytes.TrimLeft(afterID3(data), "\x00")
	if h := headerOf(data); h.valid() && h.layer() != 3 {
		return nil, unsupported("MPEG audio of layer I or II")
	}
	for at := range min(len(data), maxJunk) {
		if startsFrames(data[at:]) {
			return data[at:], nil
		}
	}
	return nil, errors.New("it has no frames of a standard bit rate")
}

// decodeMP3 gives the library nothing but frames, which it has counted: the
// library would allocate whatever a tag declares, and take junk for a frame.
func decodeMP3(ctx context.Context, data []byte) (*model.Sound, error) {
	data, err := firstFrame(data)
	if err != nil {
		return nil, err
	}
	h := headerOf(data)
	if h.version() == mpeg25 {
		return nil, errors.New("MPEG-2.5 (8 to 12 kHz) is not supported: encode it at 16 kHz or more")
	}
	lead, tail, described := silence(data[:h.bytes()])
	if described {
		data = data[h.bytes():]
	}
	stream, frames := make([]byte, 0, len(data)), int64(-lead-tail)
	for frame := range mpegFrames(data) {
		stream, frames = append(stream, frame...), frames+int64(h.samples())
	}
	channels := 2
	if h.mono() {
		channels = 1
	}
	m, err := newMixer(h.rate(), channels, max(frames, 0), nil)
	if err != nil {
		return nil, err
	}
	if h.rate() == repackedRate {
		stream = repack(mpegFrames(stream), h)
	}
	// A buffer cannot seek, which spares a pass to find the length.
	d, err := mp3.NewDecoder(bytes.NewBuffer(stream))
	if err != nil {
		return nil, err
	}
	return &m.Sound, drain(ctx, d, lead, m)
}

// drain copies all but the first frames. The library always gives two channels.
func drain(ctx context.Context, d io.Reader, skip int, m *mixer) error {
	const frameBytes = 4
	for buffer := make([]byte, 4096*frameBytes); !m.full() && ctx.Err() == nil; {
		n, err := io.ReadFull(d, buffer)
		skipped := min(skip, n/frameBytes)
		skip -= skipped
		for rest := buffer[skipped*frameBytes : n]; len(rest) >= frameBytes && !m.full(); rest = rest[frameBytes:] {
			for channel := range m.Channels {
				m.Samples = append(m.Samples, int16(le.Uint16(rest[2*channel:])))
			}
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// silence reads a first frame that describes the file instead of holding sound.
// It gives the samples that the codec adds at each end, which would click in a loop.
func silence(frame []byte) (lead, tail int, described bool) {
	at := 4 + headerOf(frame).sideBytes()
	if len(frame) < at+8 || !hasAt(frame, at, "Xing") && !hasAt(frame, at, "Info") {
		return 0, 0, false
	}
	present := frame[at+7]
	at += 8
	for bit, size := range []int{4, 4, 100, 4} { // frames, bytes, seek table, quality
		at += size * int(present>>bit&1)
	}
	const gapsAt = 20
	if len(frame) < at+gapsAt+4 || !hasAt(frame, at, "LAME") && !hasAt(frame, at, "Lav") {
		return 0, 0, true
	}
	gaps := binary.BigEndian.Uint32(frame[at+gapsAt:])
	return int(gaps>>12&0xfff) + decoderDelay, max(int(gaps&0xfff)-decoderDelay, 0), true
}
