package number

import (
	"math"
	"strconv"
)

const (
	// digits is the precision of Lua's "%.14g".
	digits = 14
	// plainBelow is where that format turns to exponents.
	plainBelow = 1e14
)

// Format returns f as tostring does.
func Format(f float64) string {
	var room [24]byte
	return string(Append(room[:0], f))
}

// Append appends f as tostring writes it.
func Append(dst []byte, f float64) []byte {
	switch {
	case f != 0 && math.Abs(f) < plainBelow && f == math.Trunc(f):
		return strconv.AppendInt(dst, int64(f), 10)
	case math.IsInf(f, 0) || math.IsNaN(f):
		if negative(f) {
			dst = append(dst, '-')
		}
		return append(dst, nonFinite(f)...)
	}
	return strconv.AppendFloat(dst, f, 'g', digits, 64)
}

// negative is false for every NaN, whose sign depends on the processor.
func negative(f float64) bool { return math.Signbit(f) && !math.IsNaN(f) }

func nonFinite(f float64) string {
	if math.IsNaN(f) {
		return "nan"
	}
	return "inf"
}

// Truncate drops the fraction of f. What does not fit gives the lowest
// integer on every machine, as it does in the reference on amd64.
func Truncate(f float64) int64 {
	if f >= -(1<<63) && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}
