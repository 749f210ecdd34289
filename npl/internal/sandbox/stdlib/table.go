package stdlib

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

var tables = functions{
	"concat": concat, "insert": insert, "remove": remove, "sort": sort, "maxn": maxn,
	"foreach": foreach, "foreachi": foreachi,
	"getn": func(t *thread) int { return returnInt(t, t.Len(t.CheckTable(1))) },
}

func concat(t *thread) int {
	separator, tb := t.OptString(2, ""), t.CheckTable(1)
	first, last := t.OptInt(3, 1), t.OptInt(4, t.Len(tb))
	text := buffer{t: t}
	for i := first; i <= last; i++ {
		t.Spend(2)
		v := t.Item(tb, i)
		item, ok := t.ToText(v)
		if !ok {
			t.Fail(fmt.Sprintf("invalid value (%s) at index %d in table for 'concat'", v.Type(), i))
		}
		if text.add(item); i < last {
			text.add(separator)
		}
	}
	return t.Return(text.finish())
}

func insert(t *thread) int {
	tb := t.CheckTable(1)
	switch n := t.Len(tb); t.Args() {
	case 2:
		t.Insert(tb, n+1, n, t.Arg(2))
	case 3:
		t.Insert(tb, t.CheckInt(2), n, t.Arg(3))
	default:
		t.Fail("wrong number of arguments to 'insert'")
	}
	return 0
}

func remove(t *thread) int {
	tb := t.CheckTable(1)
	n := t.Len(tb)
	at := t.OptInt(2, n)
	if at < 1 || at > n {
		return 0
	}
	t.L.Push(t.Item(tb, at))
	t.Remove(tb, at, n)
	return 1
}

func maxn(t *thread) int {
	var most lua.LNumber
	t.Pairs(t.CheckTable(1), func(key, _ lua.LValue) bool {
		n, _ := key.(lua.LNumber)
		most = max(most, n)
		return true
	})
	return t.Return(most)
}

func foreach(t *thread) int {
	tb, fn, result := t.CheckTable(1), t.CheckFunction(2), lua.LNil
	t.Pairs(tb, func(key, v lua.LValue) bool {
		result = t.Apply(fn, key, v)
		return result == lua.LNil
	})
	if result == lua.LNil {
		return 0
	}
	return t.Return(result)
}

func foreachi(t *thread) int {
	tb, fn := t.CheckTable(1), t.CheckFunction(2)
	for i := range t.Len(tb) {
		if result := t.Apply(fn, t.Number(float64(i+1)), t.Item(tb, i+1)); result != lua.LNil {
			return t.Return(result)
		}
	}
	return 0
}
