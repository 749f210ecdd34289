package sound

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// repackedRate is the one at which the library takes some padded frames to be a
// byte shorter than they are, which garbles the next frame's data.
const repackedRate = 22050

// repack gives the same MPEG-2 sound in unpadded frames of the top bit rate.
// A frame's data may begin in those before it, so all of it has to be moved.
func repack(frames iter.Seq[[]byte], h mpegHeader) []byte {
	const unchecked, padded, topRate, reach = 1 << 16, 1 << 9, 14 << 12, 255
	widen := func(h mpegHeader) mpegHeader { return h&^(0xf<<12|padded) | topRate | unchecked }
	size := widen(h).bytes()
	room := size - 4 - h.sideBytes()
	var in, out []byte
	var heads [][]byte
	for frame := range frames {
		at := 4
		if headerOf(frame)&unchecked == 0 {
			at += 2
		}
		side := bytes.Clone(frame[at:][:h.sideBytes()])
		begin := max(len(in)-int(side[0]), 0)
		in = append(in, frame[at+len(side):]...)
		data := in[begin:min(begin+dataBytes(side, h.mono()), len(in))]

		start := len(heads) * room
		out = append(out, make([]byte, max(start-reach-len(out), 0))...)
		side[0] = byte(start - len(out))
		out = append(out, data[:min(len(data), start+room-len(out))]...)
		heads = append(heads, append(binary.BigEndian.AppendUint32(nil, uint32(widen(headerOf(frame)))), side...))
	}
	out = append(out, make([]byte, len(heads)*room-len(out))...)
	stream := make([]byte, 0, len(heads)*size)
	for i, head := range heads {
		stream = append(append(stream, head...), out[i*room:][:room]...)
	}
	return stream
}

// dataBytes adds up the lengths, of 12 bits each, in MPEG-2's side information.
func dataBytes(side []byte, mono bool) int {
	length := func(bit int) int { return int(binary.BigEndian.Uint32(side[bit/8:]) >> (20 - bit%8) & 0xfff) }
	if mono {
		return (length(9) + 7) / 8
	}
	return (length(10) + length(73) + 7) / 8
}
