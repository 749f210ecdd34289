// Package framing writes and reads frames that begin with their length as a varint.
// Unlike go-msgio it does not take a peer's word for how much memory to set aside.
package framing

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

// small frames, such as an ordinary tick's, are read with one allocation.
const small = 2 << 10

// Append adds a frame to what will be written.
func Append(out, frame []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(frame))), frame...)
}

// Read gives the next frame, unless it has more than limit bytes.
func Read(r *bufio.Reader, limit uint64) ([]byte, error) {
	size, err := binary.ReadUvarint(r)
	switch {
	case err != nil:
		return nil, err
	case size > limit:
		return nil, fmt.Errorf("it sent a frame of %d bytes, over the limit of %d", size, limit)
	case size <= small:
		frame := make([]byte, size)
		_, err = io.ReadFull(r, frame)
		return frame, err
	}
	// Memory is spent on bytes that have come, and not on a promise of them.
	var frame bytes.Buffer
	_, err = io.CopyN(&frame, r, int64(size))
	return frame.Bytes(), err
}
