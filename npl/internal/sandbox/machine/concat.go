package machine

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

func isText(v lua.LValue) bool {
	switch v.(type) {
	case lua.LString, lua.LNumber:
		return true
	}
	return false
}

// concat joins registers from the right, leaving each partial result in the
// leftmost register that went into it.
func (t *Thread) concat(f *layout.Frame, first, last, step int) lua.LValue {
	for last > first {
		a, b := t.operand(f, last-1), t.operand(f, last)
		from := last - 1
		if isText(a) && isText(b) {
			for from > first && isText(t.operand(f, from-1)) {
				from--
			}
			t.set(f, from, t.join(f, from, last))
		} else if handler := t.eitherMetamethod(a, b, "__concat"); !isNil(handler) {
			t.set(f, from, t.Apply(handler, a, b))
		} else if isText(a) {
			t.misuse("concatenate", b, operandAt{step, last})
		} else {
			t.misuse("concatenate", a, operandAt{step, from})
		}
		last = from
	}
	return t.operand(f, first)
}

// join makes one string of the strings and numbers in some registers. A string
// that is extended again and again grows in place, so that s = s .. x in a loop
// takes linear time; what earlier strings see of the buffer never changes.
func (t *Thread) join(f *layout.Frame, first, last int) lua.LValue {
	var room [8]string
	parts, size := room[:0], int64(0)
	for i := first; i <= last; i++ {
		part, _ := t.ToText(t.operand(f, i))
		parts, size = append(parts, part), size+int64(len(part))
	}
	t.m.left -= int64(len(parts))
	if size < roomyString {
		t.Create(StringBytes + size)
		var text [roomyString]byte
		joined := text[:0]
		for _, part := range parts {
			joined = append(joined, part...)
		}
		return lua.LString(joined)
	}
	recent := t.m.extending[:]
	at := slices.IndexFunc(recent, func(r roomy) bool {
		return r.text != nil && r.text.Len() == len(parts[0]) && layout.StringData(r.text.String()) == layout.StringData(parts[0])
	})
	var buffer roomy
	if at >= 0 && size <= recent[at].room {
		buffer = recent[at]
		t.Create(StringBytes)
		t.Spend((size - int64(buffer.text.Len())) / BytesPerInstruction)
		parts = parts[1:]
	} else {
		if at >= 0 {
			size += size / 4
		} else {
			at = len(recent) - 1
		}
		t.PayString(size)
		buffer = roomy{new(strings.Builder), size}
		buffer.text.Grow(int(size))
	}
	copy(recent[1:], recent[:at])
	recent[0] = buffer
	for _, part := range parts {
		buffer.text.WriteString(part)
	}
	return lua.LString(buffer.text.String())
}

// roomy is a string that can grow in place up to room bytes.
type roomy struct {
	text *strings.Builder
	room int64
}
