package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/number"
)

func (l *library) base() functions {
	return functions{
		"assert": assert, "error": raise, "pcall": pcall, "xpcall": xpcall,
		"collectgarbage": collectgarbage,
		"gcinfo":         func(t *thread) int { return returnInt(t, int(t.Live()>>10)) },
		"ipairs":         func(t *thread) int { return t.Return(machine.NextItem, t.CheckTable(1), t.Number(0)) },
		"pairs":          func(t *thread) int { return t.Return(machine.Next, t.CheckTable(1), lua.LNil) },
		"print":          l.print,
		"rawequal":       func(t *thread) int { return t.Return(lua.LBool(t.RawEqual(t.CheckAny(1), t.CheckAny(2)))) },
		"rawget":         func(t *thread) int { return t.Return(t.RawGet(t.CheckTable(1), t.CheckAny(2))) },
		"rawset":         rawset,
		"select":         selectFrom,
		"setmetatable":   setmetatable,
		"tonumber":       tonumber,
		"tostring":       func(t *thread) int { return t.Return(t.ToString(t.CheckAny(1))) },
		"type":           func(t *thread) int { return t.Return(typeNames[t.CheckAny(1).Type()]) },
		"unpack":         unpack,
	}
}

var typeNames = func() (names [lua.LTChannel + 1]lua.LValue) {
	for i := range names {
		names[i] = lua.LString(lua.LValueType(i).String())
	}
	return names
}()

func (l *library) print(t *thread) int {
	t.Spend(printCost)
	line := buffer{t: t}
	for i, n := 1, t.Args(); i <= n; i++ {
		text, ok := t.ToText(t.ToString(t.Arg(i)))
		if !ok {
			t.Fail("'tostring' must return a string to 'print'")
		}
		if t.Output(int64(len(text)) + 1); i > 1 {
			line.add("\t")
		}
		line.add(text)
	}
	l.Print(string(line.finish()))
	return 0
}

// collectgarbage can only count: Go's collector is not a script's to steer.
func collectgarbage(t *thread) int {
	switch option := t.OptString(1, "collect"); option {
	case "count":
		return t.Return(t.Number(float64(t.Live()) / 1024))
	case "step":
		return t.Return(lua.LTrue)
	case "collect", "stop", "restart", "setpause", "setstepmul":
	default:
		t.BadArgument(1, "invalid option '"+option+"'")
	}
	return returnInt(t, 0)
}

func rawset(t *thread) int {
	t.RawSet(t.CheckTable(1), t.CheckAny(2), t.CheckAny(3))
	return t.Return(t.Arg(1))
}

func getmetatable(t *thread) int {
	v := t.CheckAny(1)
	meta := t.Metatable(v)
	if v.Type() == lua.LTString {
		meta = t.StringMetatable()
	}
	if meta == nil {
		return t.Return(lua.LNil)
	}
	if stand := meta.RawGetString("__metatable"); stand != lua.LNil {
		return t.Return(stand)
	}
	return t.Return(meta)
}

func setmetatable(t *thread) int {
	tb := t.CheckTable(1)
	meta, ok := t.Arg(2).(*lua.LTable)
	if !ok && (t.Args() < 2 || !t.Absent(2)) {
		t.BadArgument(2, "nil or table expected")
	}
	if t.Metamethod(tb, "__metatable") != lua.LNil {
		t.Fail("cannot change a protected metatable")
	}
	machine.SetMetatable(tb, meta)
	return t.Return(tb)
}

func selectFrom(t *thread) int {
	count := t.Args() - 1
	if s, ok := t.Arg(1).(lua.LString); ok && strings.HasPrefix(string(s), "#") {
		return returnInt(t, count)
	}
	n := t.CheckInt(1)
	if n < 0 {
		n += count + 1
	}
	if n < 1 {
		t.BadArgument(1, "index out of range")
	}
	return max(count-n+1, 0)
}

func tonumber(t *thread) int {
	var f float64
	var ok bool
	if base := t.OptInt(2, 10); base == 10 {
		f, ok = t.ToNumber(t.CheckAny(1))
	} else {
		text := t.CheckString(1)
		if base < 2 || base > 36 {
			t.BadArgument(2, "base out of range")
		}
		t.Spend(directiveCost + int64(len(text)))
		f, ok = number.ParseInteger(text, base)
	}
	if !ok {
		return t.Return(lua.LNil)
	}
	return t.Return(t.Number(f))
}

func unpack(t *thread) int {
	tb := t.CheckTable(1)
	first, last := t.OptInt(2, 1), t.OptInt(3, t.Len(tb))
	if first > last {
		return 0
	}
	if last-first >= maxResults {
		t.Fail("too many results to unpack")
	}
	t.Reserve(last - first + 1)
	t.Spend(int64(last-first) / mappedPerOne)
	for i := first; i <= last; i++ {
		t.L.Push(t.Item(tb, i))
	}
	return last - first + 1
}
