package action

import (
	"encoding/binary"
	"math"
	"sort"
)

// How a part stores one track.
const (
	asRuns    = iota // a length and a value for each run
	asSteps          // decimal places, then each scaled number less the last
	asChanges        // the same, less the last step too
)

// column is one track of a decoded part. It has numbers or runs.
type column struct {
	numbers []float64
	runs    []run
}

// run lasts until the tick before end.
type run struct {
	end   int
	value Value
}

func (c *column) at(tick int) Value {
	if c.numbers != nil {
		return Value{Kind: Number, Number: c.numbers[tick]}
	}
	return c.runs[sort.Search(len(c.runs), func(i int) bool { return c.runs[i].end > tick })].value
}

// appendColumn takes whichever way is shortest. None of them loses anything.
func appendColumn(out []byte, values []Value) []byte {
	best := appendRuns(nil, values)
	if wholes, decimals := asDecimals(values); wholes != nil {
		for _, way := range [...]byte{asSteps, asChanges} {
			if other := appendDifferences([]byte{way, byte(decimals)}, wholes, way); effort(other) < effort(best) {
				best = other
			}
		}
	}
	return append(out, best...)
}

// effort estimates the bits that bytes deflate to: small ones are common, and so cheap.
func effort(data []byte) (sum int) {
	for _, b := range data {
		if sum++; b > 0 {
			sum += 2 + min(int(b)/2, 8)
		}
	}
	return sum
}

func appendRuns(out []byte, values []Value) []byte {
	out = append(out, asRuns)
	for len(values) > 0 {
		v, length := values[0], 1
		for length < len(values) && values[length] == v {
			length++
		}
		out, values = append(binary.AppendUvarint(out, uint64(length)), byte(v.Kind)), values[length:]
		switch v.Kind {
		case Number:
			out = binary.BigEndian.AppendUint64(out, math.Float64bits(v.Number))
		case Text:
			out = appendText(out, v.Text)
		}
	}
	return out
}

func appendText(out []byte, text string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

// asDecimals scales numbers by the least power of ten that makes them all whole, or gives nil.
func asDecimals(values []Value) (wholes []int64, decimals int) {
	for wholes = make([]int64, 0, len(values)); len(wholes) < len(values); {
		v := values[len(wholes)]
		whole, fits := scaled(v.Number, decimals)
		switch {
		case v.Kind != Number || !fits:
			return nil, 0
		case unscaled(whole, decimals) == v.Number:
			wholes = append(wholes, whole)
		default:
			wholes, decimals = wholes[:0], decimals+1
		}
	}
	return wholes, decimals
}

func appendDifferences(out []byte, wholes []int64, way byte) []byte {
	var last, step int64
	for i, whole := range wholes {
		if out = binary.AppendVarint(out, whole-last-step); way == asChanges && i > 0 {
			step = whole - last
		}
		last = whole
	}
	return out
}

func (r *reader) column(ticks int) (c column) {
	way := r.count(asChanges)
	if way == asRuns {
		for end := 0; end < ticks && !r.bad; {
			length := r.count(ticks - end)
			end, r.bad = end+length, r.bad || length == 0
			c.runs = append(c.runs, run{end, r.value()})
		}
		return c
	}
	decimals := r.count(maxDecimals)
	c.numbers = make([]float64, ticks)
	var last, step int64
	for i := range c.numbers {
		whole := last + step + r.signed()
		if way == asChanges && i > 0 {
			step = whole - last
		}
		c.numbers[i], last = unscaled(whole, decimals), whole
	}
	return c
}

// reader gives zeros once it has met something bad.
type reader struct {
	data []byte
	bad  bool
}

func (r *reader) take(n int) []byte {
	if r.bad = r.bad || n > len(r.data); r.bad {
		return make([]byte, n)
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) unsigned() uint64 {
	v, n := binary.Uvarint(r.data)
	if r.bad = r.bad || n <= 0; r.bad {
		return 0
	}
	r.data = r.data[n:]
	return v
}

func (r *reader) signed() int64 {
	v := r.unsigned()
	return int64(v>>1) ^ -int64(v&1)
}

func (r *reader) count(most int) int {
	v := r.unsigned()
	if r.bad = r.bad || v > uint64(most); r.bad {
		return 0
	}
	return int(v)
}

func (r *reader) text(most int) string { return string(r.take(r.count(most))) }

func (r *reader) value() Value {
	switch kind := Kind(r.count(int(Text))); kind {
	case Number:
		return NumberOf(math.Float64frombits(binary.BigEndian.Uint64(r.take(8))))
	case Text:
		return TextOf(r.text(maxText))
	default:
		return Value{Kind: kind}
	}
}
