package recording

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
)

var (
	errShort = errors.New("a value is cut short")
	errLarge = errors.New("it needs more memory than any game does")
)

// coder writes the values that it is shown, or reads into them. Writing never
// changes one, since snapshots are shared. After an error it reads zeros.
type coder struct {
	// data is what has been written, or is left to read.
	data []byte
	err  error
	// packer is set when writing, and shelf when reading.
	packer *packer
	shelf  *shelf
	// room is the memory that reading may still take.
	room int64
	// used are the assets that an asset has referred to.
	used *[]*asset
	// lead is the camera's swerve in this frame, which what it follows shares.
	lead swerve
}

func (c *coder) reading() bool { return c.packer == nil }

func (c *coder) fail(err error) {
	if c.err = cmp.Or(c.err, err); c.err != nil && c.reading() {
		c.data = nil
	}
}

func (c *coder) require(ok bool, what string) {
	if !ok {
		c.fail(errors.New(what))
	}
}

func (c *coder) spend(bytes int64) bool {
	if c.room -= bytes; c.room < 0 {
		c.fail(errLarge)
	}
	return c.err == nil
}

// take gives nil if there are not that many bytes.
func (c *coder) take(n int) (taken []byte) {
	if n > len(c.data) {
		c.fail(errShort)
		return nil
	}
	taken, c.data = c.data[:n], c.data[n:]
	return taken
}

func (c *coder) bytes(values ...*uint8) {
	for _, v := range values {
		if !c.reading() {
			c.data = append(c.data, *v)
		} else if b := c.take(1); b != nil {
			*v = b[0]
		}
	}
}

// flags are up to eight bits of one byte, from its lowest.
func (c *coder) flags(flags ...*bool) {
	var bits uint8
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if c.bytes(&bits); c.reading() {
		for i, flag := range flags {
			*flag = bits>>i&1 == 1
		}
	}
}

type integer interface {
	~int | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// wholes are zigzag varints.
func wholes[T integer](c *coder, values ...*T) {
	for _, v := range values {
		if !c.reading() {
			c.data = binary.AppendVarint(c.data, int64(*v))
		} else if read, n := binary.Varint(c.data); n > 0 {
			*v, c.data = T(read), c.data[n:]
		} else {
			*v = 0
			c.fail(errShort)
		}
	}
}

// within is for whole numbers that are refused outside a range.
func within[T integer](c *coder, what string, least, most T, values ...*T) {
	for _, v := range values {
		if wholes(c, v); c.reading() && (*v < least || *v > most) {
			c.fail(fmt.Errorf("%s is %d, outside %d to %d", what, *v, least, most))
			*v = least
		}
	}
}

// tame makes any number one that is safe to compute with.
func tame(v, most float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return min(max(v, -most), most)
}

func (c *coder) doubles(values ...*float64) {
	for _, v := range values {
		if !c.reading() {
			c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(*v))
		} else if b := c.take(8); b != nil {
			*v = tame(math.Float64frombits(binary.LittleEndian.Uint64(b)), maxNumber)
		}
	}
}

func (c *coder) singles(values ...*float32) {
	for _, v := range values {
		if !c.reading() {
			c.data = binary.LittleEndian.AppendUint32(c.data, math.Float32bits(*v))
		} else if b := c.take(4); b != nil {
			*v = float32(tame(float64(math.Float32frombits(binary.LittleEndian.Uint32(b))), maxNumber))
		}
	}
}

func (c *coder) doubleRows(rows ...[]float64) {
	for _, row := range rows {
		for i := range row {
			c.doubles(&row[i])
		}
	}
}

func (c *coder) singleRows(rows ...[]float32) {
	for _, row := range rows {
		for i := range row {
			c.singles(&row[i])
		}
	}
}

func (c *coder) text(v *string) {
	n := min(len(*v), maxText)
	if within(c, "a text's length", 0, maxText, &n); !c.reading() {
		c.data = append(c.data, (*v)[:n]...)
	} else {
		*v = string(c.take(n))
	}
}

// length codes that of a list, and when reading makes a new one. Each item takes
// a byte at least, so a count cannot ask for more than the file has.
func length[T any](c *coder, items *[]T, most int) {
	n := len(*items)
	if within(c, "a list's length", 0, most, &n); !c.reading() {
		return
	}
	if *items = nil; n > len(c.data) {
		c.fail(errShort)
	} else if n > 0 && c.spend(int64(n)*int64(reflect.TypeFor[T]().Size())) {
		*items = make([]T, n)
	}
}

func list[T any](c *coder, items *[]T, most int, code func(*coder, *T)) {
	length(c, items, most)
	for i := 0; i < len(*items) && c.err == nil; i++ {
		code(c, &(*items)[i])
	}
}

// optional codes a value that may be nil, and when reading makes a new one.
func optional[T any](c *coder, p **T, code func(*coder, *T)) {
	there := *p != nil
	if c.flags(&there); c.reading() {
		if *p = nil; there && c.spend(int64(reflect.TypeFor[T]().Size())) {
			*p = new(T)
		}
	}
	if *p != nil {
		code(c, *p)
	}
}
