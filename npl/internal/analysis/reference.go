package analysis

import (
	"maps"
	"path"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// use notes the files that one argument names.
func (w *walker) use(c invocation, use Use) {
	if !w.surveyed {
		return
	}
	r := reference{place: w.at, as: use.As, guessed: c.guessed, message: message{open: true}}
	r.probing = c.probing && (c.key == "NPL.activate" || c.key == "NPL.call")
	if use.Message > 0 {
		r.message = messageOf(c.arg(use.Message))
	}
	for _, given := range options(c.arg(use.Arg), use.Option) {
		for _, v := range given.each() {
			if v.function != nil || v.constant != nil || v.table != nil || v.word != nil {
				continue
			}
			r.text = v.asText()
			if name, known := v.known(); known && use.File != nil {
				r.text.head = use.File(name)
			}
			if namesFile(c, r, v) {
				w.references = append(w.references, r)
			}
		}
	}
}

// namesFile tells an address from what is more likely a function, a colour or nothing.
func namesFile(c invocation, r reference, v value) bool {
	switch {
	case r.text.partial && v.text == nil:
		takesFunction := r.as == Handler || r.as == Tile || r.as == Timer && len(c.args) < 3
		return !takesFunction && r.as != Asset && r.as != Portal
	case r.text.partial:
		return r.as != Asset && r.as != Portal
	case r.text.head == "":
		return r.as == Activate || r.as == Ask || r.as == Call || r.as == Load
	}
	return r.guessed == "" || r.as == Portal || path.Ext(r.text.head) != ""
}

// options gives the argument itself, or those of its fields that are meant.
func options(v value, option string) (values []value) {
	switch {
	case option == "":
		return []value{v}
	case option == AnyOption && (v.table == nil || !v.table.settled()):
		return []value{{}}
	case v.table == nil:
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(v.table.fields)) {
		if option == AnyOption || option == name {
			values = append(values, v.table.field(name))
		}
	}
	return values
}

// message is what is known of one.
type message struct {
	// fields are those that it may have, in order. If it is open it may have others.
	fields []string
	open   bool
	// literal has the fields whose values are known, if the table is just as it was written.
	literal *lua.LTable
}

func messageOf(v value) message {
	t := v.table
	switch {
	case v.constant == lua.LNil:
		return message{literal: sandbox.NewTable(0, 0)}
	case t == nil || len(t.fields) > maxMessageFields:
		return message{open: true}
	}
	m := message{fields: slices.Sorted(maps.Keys(t.fields)), open: t.loose || t.irregular}
	if t.settled() {
		m.literal = sandbox.NewTable(0, len(m.fields))
		for _, name := range m.fields {
			budget := maxMessageFields
			if data := dataOf(t.fields[name], &budget); data != nil && data != lua.LNil {
				sandbox.Set(m.literal, lua.LString(name), data)
			}
		}
	}
	return m
}

// dataOf gives a value that is known whole and has at most budget parts, or else nil.
func dataOf(v value, budget *int) lua.LValue {
	if s, known := v.known(); known {
		return lua.LString(s)
	}
	t := v.table
	if t == nil {
		return v.constant
	}
	if *budget -= 1 + len(t.items) + len(t.fields); *budget < 0 || !t.settled() {
		return nil
	}
	data := sandbox.NewTable(len(t.items), len(t.fields))
	set := func(key lua.LValue, v value) bool {
		part := dataOf(v, budget)
		if part != nil {
			sandbox.Set(data, key, part)
		}
		return part != nil
	}
	for i, item := range t.items {
		if !set(lua.LNumber(i+1), item) {
			return nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.fields)) {
		if !set(lua.LString(name), t.fields[name]) {
			return nil
		}
	}
	return data
}
