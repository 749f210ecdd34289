package worldtest

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// copyAll brings values of the world's into the test's VM. Tables keep what they share, and
// lose their metatables. What is not data becomes the name of its type, such as "<function>".
func (c call) copyAll(values []lua.LValue) []lua.LValue {
	copies := map[*lua.LTable]*lua.LTable{}
	var pending []*lua.LTable
	copyOf := func(v lua.LValue) lua.LValue {
		switch v := v.(type) {
		case *lua.LTable:
			if copies[v] == nil {
				copies[v], pending = c.script.NewTable(c.L, 0, 0), append(pending, v)
			}
			return copies[v]
		case lua.LString, lua.LNumber, lua.LBool, *lua.LNilType:
			return v
		}
		return lua.LString("<" + v.Type().String() + ">")
	}
	results := make([]lua.LValue, len(values))
	for i, v := range values {
		results[i] = copyOf(v)
	}
	for i := 0; i < len(pending); i++ {
		c.script.Each(c.L, pending[i], func(key, value lua.LValue) {
			c.script.Set(c.L, copies[pending[i]], copyOf(key), copyOf(value))
		})
	}
	return results
}

// comparison finds where two values differ. Tables are the same if their entries are.
type comparison struct {
	call
	// met are the pairs of tables that have been entered, so that cycles end.
	met map[[2]*lua.LTable]bool
}

// difference is the first one found, at the end of some keys.
type difference struct {
	keys      []lua.LValue
	got, want lua.LValue
}

func (c call) differ(got, want lua.LValue) *difference {
	return comparison{c, map[[2]*lua.LTable]bool{}}.differ(got, want, 0)
}

func (c comparison) differ(got, want lua.LValue, depth int) (found *difference) {
	a, isTable := got.(*lua.LTable)
	b, bothTables := want.(*lua.LTable)
	switch bothTables = bothTables && isTable; {
	case got == want, bothTables && c.met[[2]*lua.LTable{a, b}]:
		return nil
	case !bothTables:
		return &difference{got: got, want: want}
	case depth == maxDepth:
		c.raise("cannot compare tables that are over %d deep", maxDepth)
	}
	c.met[[2]*lua.LTable{a, b}] = true
	compare := func(key, _ lua.LValue) {
		if found != nil {
			return
		}
		if found = c.differ(c.script.Field(a, key), c.script.Field(b, key), depth+1); found != nil {
			found.keys = append([]lua.LValue{key}, found.keys...)
		}
	}
	c.script.Each(c.L, b, compare)
	c.script.Each(c.L, a, compare)
	return found
}

// holds says whether a text contains another, whether a table has the fields of another,
// or whether one of a table's values is or holds what is wanted.
func (c call) holds(whole, part lua.LValue) (found bool) {
	table, isTable := whole.(*lua.LTable)
	if !isTable || c.matches(whole, part) {
		return c.matches(whole, part)
	}
	c.script.Each(c.L, table, func(_, item lua.LValue) { found = found || c.matches(item, part) })
	return found
}

func (c call) matches(whole, part lua.LValue) bool {
	switch part := part.(type) {
	case lua.LString:
		text, isText := whole.(lua.LString)
		c.script.Charge(c.L, int64(len(text))/8, 0)
		return isText && strings.Contains(string(text), string(part))
	case *lua.LTable:
		table, all := whole.(*lua.LTable)
		c.script.Each(c.L, part, func(key, value lua.LValue) { all = all && c.differ(c.script.Field(table, key), value) == nil })
		return all
	}
	return whole == part
}
