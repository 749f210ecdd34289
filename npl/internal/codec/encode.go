package codec

import (
	"encoding/binary"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// The first byte of a CBOR item (RFC 8949): a major type in the top three
// bits, or one of the simple values.
const (
	majorUnsigned = 0 << 5
	majorNegative = 1 << 5
	majorBytes    = 2 << 5
	majorText     = 3 << 5
	majorArray    = 4 << 5
	majorMap      = 5 << 5
	majorSimple   = 7 << 5
	majorMask     = 7 << 5

	itemFalse   = majorSimple | 20
	itemTrue    = majorSimple | 21
	itemNull    = majorSimple | 22
	itemFloat32 = majorSimple | 26
	itemFloat64 = majorSimple | 27

	oneByteFollows = 24

	// maxExact is the largest whole number below which a float64 has them all.
	maxExact = 1 << 53
	// plainNaN stands for every NaN, whose other bits depend on the processor.
	plainNaN = 0x7ff8 << 48
)

// MaxEncoded bounds what Encode returns: MaxBytes, and the keys 1 to n that a
// map spells out.
const MaxEncoded = MaxBytes + (MaxValues+1)*valueBytes

// Encode gives the CBOR of a measured message.
func Encode(t *lua.LTable, size Size) []byte {
	return appendTable(make([]byte, 0, size.text+size.Values*4+valueBytes), t)
}

// shape counts a table's entries and says whether their keys are 1 to n, in order.
func shape(t *lua.LTable) (entries int, list bool) {
	list = true
	sandbox.Entries(t, func(key, _ lua.LValue) {
		entries++
		if index, ok := key.(lua.LNumber); !ok || index != lua.LNumber(entries) {
			list = false
		}
	})
	return entries, list && entries > 0
}

func appendTable(out []byte, t *lua.LTable) []byte {
	entries, list := shape(t)
	if list {
		out = appendHead(out, majorArray, uint64(entries))
	} else {
		out = appendHead(out, majorMap, uint64(entries))
	}
	sandbox.Entries(t, func(key, value lua.LValue) {
		if !list {
			out = appendValue(out, key)
		}
		out = appendValue(out, value)
	})
	return out
}

func appendValue(out []byte, v lua.LValue) []byte {
	switch v := v.(type) {
	case lua.LString:
		return append(appendHead(out, majorBytes, uint64(len(v))), v...)
	case lua.LNumber:
		return appendNumber(out, float64(v))
	case *lua.LTable:
		return appendTable(out, v)
	}
	if v == lua.LTrue {
		return append(out, itemTrue)
	}
	return append(out, itemFalse)
}

func appendNumber(out []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return binary.BigEndian.AppendUint64(append(out, itemFloat64), plainNaN)
	case f != math.Trunc(f) || math.Abs(f) > maxExact || f == 0 && math.Signbit(f):
		return binary.BigEndian.AppendUint64(append(out, itemFloat64), math.Float64bits(f))
	case f < 0:
		return appendHead(out, majorNegative, uint64(-f)-1)
	}
	return appendHead(out, majorUnsigned, uint64(f))
}

func appendHead(out []byte, major byte, n uint64) []byte {
	switch {
	case n < oneByteFollows:
		return append(out, major|byte(n))
	case n <= math.MaxUint8:
		return append(out, major|oneByteFollows, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(out, major|(oneByteFollows+1)), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(out, major|(oneByteFollows+2)), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(out, major|(oneByteFollows+3)), n)
}
