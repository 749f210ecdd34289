// Package wire is the encoding of what tables of entities say to each other:
// varints, records and motions. It knows nothing of what the records mean.
package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Why a message cannot be read.
var (
	ErrShort = errors.New("a record is cut short")
	ErrRange = errors.New("a number or a length is out of range")
)

// maxMilli is the greatest coordinate, in millimetres.
const maxMilli = 1e15

// Buffer is a message or a record being written.
type Buffer []byte

// Uint appends a varint.
func (b Buffer) Uint(n uint64) Buffer { return binary.AppendUvarint(b, n) }

// Int appends a zigzag varint.
func (b Buffer) Int(n int64) Buffer { return binary.AppendVarint(b, n) }

// Bool appends 0 or 1.
func (b Buffer) Bool(yes bool) Buffer {
	if yes {
		return append(b, 1)
	}
	return append(b, 0)
}

// Bytes appends a length and the bytes.
func (b Buffer) Bytes(data []byte) Buffer { return append(b.Uint(uint64(len(data))), data...) }

// Text is Bytes for a string.
func (b Buffer) Text(s string) Buffer { return append(b.Uint(uint64(len(s))), s...) }

// Point appends three lengths, each a count of some millimetres.
func (b Buffer) Point(p mgl64.Vec3, unit int64) Buffer {
	for _, x := range p {
		b = b.Int(divide(milli(x), unit))
	}
	return b
}

// Record appends a kind, which must be below 128, and its body.
func (b Buffer) Record(kind byte, body []byte) Buffer { return append(b, kind).Bytes(body) }

func milli(x float64) int64 { return int64(math.Round(x * 1000)) }

// divide rounds to the nearest.
func divide(n, by int64) int64 {
	if n < 0 {
		return -((by/2 - n) / by)
	}
	return (n + by/2) / by
}

// Reader takes a message apart. After a fault it gives zeros, so that Err need be
// checked only before what was read is used.
type Reader struct {
	Rest []byte
	Err  error
}

func (r *Reader) fail(err error) {
	if r.Rest = nil; r.Err == nil {
		r.Err = err
	}
}

// Byte reads one.
func (r *Reader) Byte() byte {
	if len(r.Rest) == 0 {
		r.fail(ErrShort)
		return 0
	}
	b := r.Rest[0]
	r.Rest = r.Rest[1:]
	return b
}

// Bool reads a byte.
func (r *Reader) Bool() bool { return r.Byte() != 0 }

// Uint reads a varint of at most limit.
func (r *Reader) Uint(limit uint64) uint64 {
	n, size := binary.Uvarint(r.Rest)
	switch {
	case size == 0:
		r.fail(ErrShort)
	case size < 0 || n > limit:
		r.fail(ErrRange)
	default:
		r.Rest = r.Rest[size:]
		return n
	}
	return 0
}

// Any reads a varint of any size.
func (r *Reader) Any() uint64 { return r.Uint(math.MaxUint64) }

// Int reads a zigzag varint within limit of zero.
func (r *Reader) Int(limit int64) int64 {
	n := r.Uint(2 * uint64(limit))
	return int64(n>>1) ^ -int64(n&1)
}

// Bytes reads at most limit of them, and does not copy.
func (r *Reader) Bytes(limit int) []byte {
	n := int(r.Uint(uint64(limit)))
	if n > len(r.Rest) {
		r.fail(ErrShort)
		return nil
	}
	data := r.Rest[:n:n]
	r.Rest = r.Rest[n:]
	return data
}

// Text is Bytes for a string.
func (r *Reader) Text(limit int) string { return string(r.Bytes(limit)) }

// Point reads what Buffer.Point wrote.
func (r *Reader) Point(unit int64) (p mgl64.Vec3) {
	for i := range p {
		p[i] = float64(r.Int(2*maxMilli/unit)*unit) / 1000
	}
	return p
}
