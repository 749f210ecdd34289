package codec

import (
	"errors"
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

var errTruncated = errors.New("the message is cut short")

// Decode reads a message from a peer. Besides what Encode writes it takes text
// strings, 32-bit floats, and null for a field that is absent.
func Decode(data []byte) (*lua.LTable, Size, error) {
	d := decoder{rest: data}
	v, err := d.value(0)
	if err != nil {
		return nil, d.size, err
	}
	t, ok := v.(*lua.LTable)
	if !ok {
		return nil, d.size, errors.New("the message is not a table")
	}
	if len(d.rest) > 0 {
		return nil, d.size, errors.New("bytes follow the message")
	}
	return t, d.size, nil
}

type decoder struct {
	rest []byte
	size Size
}

func (d *decoder) head() (first byte, n uint64, err error) {
	if len(d.rest) == 0 {
		return 0, 0, errTruncated
	}
	first, d.rest = d.rest[0], d.rest[1:]
	extra := first &^ majorMask
	if extra < oneByteFollows {
		return first, uint64(extra), nil
	}
	if extra > oneByteFollows+3 {
		return 0, 0, unsupported(first)
	}
	width := 1 << (extra - oneByteFollows)
	if len(d.rest) < width {
		return 0, 0, errTruncated
	}
	for _, b := range d.rest[:width] {
		n = n<<8 | uint64(b)
	}
	d.rest = d.rest[width:]
	return first, n, nil
}

func (d *decoder) value(depth int) (lua.LValue, error) {
	first, n, err := d.head()
	if err != nil {
		return nil, err
	}
	switch major := first & majorMask; major {
	case majorUnsigned:
		return lua.LNumber(n), nil
	case majorNegative:
		return -1 - lua.LNumber(n), nil
	case majorBytes, majorText:
		if n > uint64(len(d.rest)) {
			return nil, errTruncated
		}
		d.size.text += int(n)
		if err := d.size.within(); err != nil {
			return nil, err
		}
		text := lua.LString(d.rest[:n])
		d.rest = d.rest[n:]
		return text, nil
	case majorArray, majorMap:
		return d.table(major == majorArray, n, depth+1)
	}
	switch first {
	case itemFalse, itemTrue:
		return lua.LBool(first == itemTrue), nil
	case itemNull:
		return lua.LNil, nil
	case itemFloat32:
		return lua.LNumber(math.Float32frombits(uint32(n))), nil
	case itemFloat64:
		return lua.LNumber(math.Float64frombits(n)), nil
	}
	return nil, unsupported(first)
}

func (d *decoder) table(list bool, entries uint64, depth int) (lua.LValue, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	if entries > uint64(len(d.rest)) {
		return nil, errTruncated
	}
	// Counting the values first keeps a false length from reserving memory.
	d.size.tables++
	d.size.Values += int(entries)
	if err := d.size.within(); err != nil {
		return nil, err
	}
	var t *lua.LTable
	if list {
		t = sandbox.NewTable(int(entries), 0)
	} else {
		t = sandbox.NewTable(0, int(entries))
	}
	position := 0
	for i := range int(entries) {
		var key lua.LValue
		if !list {
			var err error
			if key, err = d.key(depth, &position); err != nil {
				return nil, err
			}
		}
		value, err := d.value(depth)
		if err != nil {
			return nil, err
		}
		if list {
			t.RawSetInt(i+1, value)
		} else if value != lua.LNil {
			sandbox.Set(t, key, value)
		}
	}
	return t, nil
}

// key reads a map's key, and counts it as Measure does.
func (d *decoder) key(depth int, position *int) (lua.LValue, error) {
	key, err := d.value(depth)
	if err != nil {
		return nil, err
	}
	switch key := key.(type) {
	case lua.LString, lua.LBool:
	case lua.LNumber:
		if math.IsNaN(float64(key)) {
			return nil, errors.New("the message has NaN as a key")
		}
		if key == lua.LNumber(*position+1) {
			*position++
			return key, nil
		}
	default:
		return nil, fmt.Errorf("the message has a %s as a key", key.Type())
	}
	d.size.Values++
	return key, d.size.within()
}

func unsupported(first byte) error {
	return fmt.Errorf("the message holds a CBOR item (%#02x) that is not data", first)
}
