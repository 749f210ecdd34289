package analysis

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/vocabulary"
)

// value is what is known of an expression's. The zero value is nothing.
type value struct {
	// constant is nil, a boolean or a number.
	constant lua.LValue
	text     *text
	table    *table
	function *function
	// word is a part of the API, and name its spelling or its type's.
	word *vocabulary.Word
	name string
	// absent is set for a name that the API does not have.
	absent *absence
	// typeOf says that it is only the type of that.
	typeOf bool
	// choices are what "and" and "or" may give.
	choices []value
}

// text is a string. If it is partial, something unknown lies between head and tail.
type text struct {
	head, tail string
	partial    bool
	// start is what the unknown part is, if it is one thing.
	start origin
}

type origin uint8

const (
	anywhere origin = iota
	thisNode
	sendingNode
)

func (t text) String() string {
	if t.partial {
		return t.head + "…" + t.tail
	}
	return t.head
}

func literally(s string) value {
	if len(s) > maxText {
		return value{}
	}
	return value{text: &text{head: s}}
}

// known gives the string that v is, if that is known whole.
func (v value) known() (string, bool) {
	if v.text == nil || v.text.partial {
		return "", false
	}
	return v.text.head, true
}

func (v value) asText() text {
	if v.text != nil {
		return *v.text
	}
	if n, ok := v.constant.(lua.LNumber); ok && math.Abs(float64(n)) < 1e14 && n == lua.LNumber(int64(n)) && n != 0 {
		return text{head: strconv.FormatInt(int64(n), 10)}
	}
	return text{partial: true}
}

func concatenate(left, right value) value {
	a, b := left.asText(), right.asText()
	switch {
	case len(a.head)+len(a.tail)+len(b.head)+len(b.tail) > maxText:
		return value{}
	case !a.partial:
		b.head = a.head + b.head
		return value{text: &b}
	case !b.partial:
		a.tail += b.head
	default:
		a.tail, a.start = b.tail, anywhere
	}
	return value{text: &a}
}

// each gives the values that v may be.
func (v value) each() []value {
	if v.choices != nil {
		return v.choices
	}
	return []value{v}
}

// table is what one constructor makes.
type table struct {
	// fields and items are as the constructor gave them, or else as first assigned.
	fields map[string]value
	items  []value
	// written are the fields that are assigned later.
	written set
	// held are all the tables and functions that were ever put in it.
	held []value
	// irregular says that it has keys which are not known.
	irregular bool
	// loose says that code which was not followed has it, and kept that it may be part of the state.
	loose, kept bool
}

// settled says that the table has what its constructor gave it, and no more.
func (t *table) settled() bool { return !t.loose && !t.irregular && len(t.written) == 0 }

// field gives what reading a field does, as far as that is sure.
func (t *table) field(name string) value {
	v := t.fields[name]
	if v.function != nil || v.table != nil || !t.loose && !t.irregular && !t.written[name] {
		return v
	}
	return value{}
}

// function is one function, or the top level.
type function struct {
	calls []*function
	// live says that it may run in an activation.
	live bool
}

func (f *function) enliven() {
	for next := []*function{f}; len(next) > 0; {
		f, next = next[len(next)-1], next[:len(next)-1]
		if !f.live {
			f.live, next = true, append(next, f.calls...)
		}
	}
}
