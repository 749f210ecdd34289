package declare

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// breach is how a value breaks a declaration. Its path grows on the way out.
type breach struct{ path, why string }

func (b *breach) Error() string { return strings.TrimPrefix(b.path, ".") + ": " + b.why }

func (b *breach) within(step string) *breach {
	b.path = step + b.path
	return b
}

// Admit checks a message, and gives the fields of its reply. Unless the message is
// refused, it costs no more than a walk of it. The error names the field.
func (d *Declaration) Admit(msg *lua.LTable) (outputs *Record, err error) {
	exchange := &d.Exchange
	if d.By != "" {
		name, _ := sandbox.Get(msg, lua.LString(d.By)).(lua.LString)
		i, found := slices.BinarySearchFunc(d.Requests, string(name), func(q Request, name string) int { return strings.Compare(q.Name, name) })
		if found {
			exchange = &d.Requests[i].Exchange
		}
	}
	if broken := exchange.Inputs.check(msg, true); broken != nil {
		return nil, broken
	}
	return &exchange.Outputs, nil
}

// CheckReply checks a reply. One with a string called error turns the request down,
// and need have nothing else.
func (r *Record) CheckReply(reply *lua.LTable) error {
	outputs := *r
	if _, refuses := sandbox.Get(reply, lua.LString("error")).(lua.LString); refuses {
		outputs.required = 0
	}
	if broken := outputs.check(reply, false); broken != nil {
		return broken
	}
	return nil
}

// check walks the table and not the fields, of which there may be far more. stamped
// passes over those that the runtime sets.
func (r *Record) check(t *lua.LTable, stamped bool) (broken *breach) {
	if len(r.Fields) == 0 && !r.Closed {
		return nil
	}
	missing := r.required
	sandbox.Walk(t, func(key, value lua.LValue) bool {
		name, _ := key.(lua.LString)
		if f := r.Field(string(name)); f != nil {
			if broken = f.check(value); broken != nil {
				broken = broken.within(step(f.Name))
			} else if f.Required {
				missing--
			}
		} else if r.Closed && (!stamped || !isStamp(string(name))) {
			broken = &breach{stepTo(key), "there is no such field"}
		}
		return broken == nil
	})
	for i := 0; broken == nil && missing > 0; i++ {
		if f := &r.Fields[i]; f.Required && sandbox.Get(t, lua.LString(f.Name)) == lua.LNil {
			broken = f.refuse("nothing").within(step(f.Name))
		}
	}
	return broken
}

func (f *Field) check(value lua.LValue) *breach {
	if f.Type == Any {
		return nil
	}
	switch v := value.(type) {
	case lua.LBool:
		if f.Type == Boolean {
			return nil
		}
	case lua.LNumber:
		n := float64(v)
		if f.Type != Number && f.Type != Integer {
			break
		}
		if math.IsNaN(n) || math.IsInf(n, 0) || f.Type == Integer && !isWhole(n) || f.chosen != nil && !f.chosen[value] {
			return f.refuse(quote(v))
		}
		return f.checkRange(n, "")
	case lua.LString:
		if f.Type != String {
			break
		}
		if f.chosen != nil && !f.chosen[value] {
			return f.refuse(quote(v))
		}
		if f.Min == nil && f.Max == nil {
			return nil
		}
		return f.checkRange(float64(utf8.RuneCountInString(string(v))), " character")
	case *lua.LTable:
		switch f.Type {
		case Table:
			return f.Record.check(v, false)
		case List:
			return f.checkList(v)
		}
	}
	return f.refuse("a " + value.Type().String())
}

func (f *Field) checkList(t *lua.LTable) (broken *breach) {
	var items, last float64
	sandbox.Walk(t, func(key, value lua.LValue) bool {
		index, _ := key.(lua.LNumber)
		if index < 1 || !isWhole(float64(index)) {
			broken = f.refuse("a table with the key " + quote(key))
		} else if f.Of != nil {
			if broken = f.Of.check(value); broken != nil {
				broken = broken.within(stepTo(key))
			}
		}
		items, last = items+1, max(last, float64(index))
		return broken == nil
	})
	switch {
	case broken != nil:
		return broken
	case last != items:
		return f.refuse("a table with gaps")
	}
	return f.checkRange(items, " item")
}

func (f *Field) checkRange(n float64, unit string) *breach {
	side, bound := "least", f.Min
	if f.Max != nil && n > *f.Max {
		side, bound = "most", f.Max
	} else if f.Min == nil || n >= *f.Min {
		return nil
	}
	if unit != "" && *bound != 1 {
		unit += "s"
	}
	return &breach{why: fmt.Sprintf("wanted at %s %s%s, got %s", side, sandbox.FormatNumber(*bound), unit, sandbox.FormatNumber(n))}
}

func (f *Field) refuse(got string) *breach {
	return &breach{why: "wanted " + f.wanted() + ", got " + got}
}

func (f *Field) wanted() string {
	var choices []string
	for _, choice := range f.Choices[:min(len(f.Choices), maxListed)] {
		choices = append(choices, quote(choice))
	}
	switch {
	case len(f.Choices) > maxListed:
		return fmt.Sprintf("%s or one of %d more", strings.Join(choices, ", "), len(f.Choices)-maxListed)
	case len(choices) > 0:
		return either(choices)
	case f.Type == Any:
		return "a value"
	case f.Type == Integer:
		return "an integer"
	}
	return "a " + string(f.Type)
}

// either gives "a, b or c".
func either(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func isWhole(n float64) bool { return n == math.Trunc(n) && math.Abs(n) <= maxWhole }

// quote writes a key or a small value of a message as harmless text.
func quote(v lua.LValue) string {
	switch v := v.(type) {
	case lua.LString:
		return fmt.Sprintf("%.40q", string(v))
	case lua.LNumber:
		return sandbox.FormatNumber(float64(v))
	}
	return v.String()
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// step is the way from a table to one of its fields, as Lua writes it.
func step(name string) string {
	if len(name) <= maxName && plainName.MatchString(name) {
		return "." + name
	}
	return "[" + quote(lua.LString(name)) + "]"
}

func stepTo(key lua.LValue) string {
	if name, ok := key.(lua.LString); ok {
		return step(string(name))
	}
	return "[" + quote(key) + "]"
}
