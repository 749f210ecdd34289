package npl

import (
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// withTables runs a script with a library made of the Group's helpers.
func withTables(t testing.TB, source string) *rig {
	t.Helper()
	r := newRig(t, parseFiles(source), tight)
	r.Library("Host", map[string]lua.LGFunction{
		"get": func(L *lua.LState) int { return push(L, r.Field(L.CheckTable(1), L.Get(2))) },
		"invert": func(L *lua.LState) int {
			inverse := r.NewTable(L, 0, 0)
			r.Each(L, L.CheckTable(1), func(key, value lua.LValue) { r.Set(L, inverse, value, key) })
			return push(L, inverse)
		},
		"walk": func(L *lua.LState) int {
			r.Each(L, L.CheckTable(1), func(_, _ lua.LValue) {})
			return 0
		},
		"list": func(L *lua.LState) int { return push(L, r.NewTable(L, L.CheckInt(1), 0)) },
		"tabulate": func(L *lua.LState) int {
			values := r.NewTable(L, 0, 0)
			for i := range L.CheckInt(2) {
				r.Set(L, values, lua.LNumber(i+1), r.Call(L, L.Get(1), lua.LNumber(i+1), lua.LNumber(10)))
			}
			return push(L, values)
		},
	})
	return r.start()
}

func TestLibrariesReadAndMakeTablesAndCallScripts(t *testing.T) {
	for _, s := range []script{
		{name: "raw reads", want: "far nil nil nil", source: `
local t = setmetatable({[1e6] = "far"}, {__index = function() return "inherited" end})
print(Host.get(t, 1e6), Host.get(t, "x"), Host.get(t, nil), Host.get(t, 0/0))`},
		{name: "walks", want: "1 1000000 k", source: `local t = Host.invert({"a", [1e6] = "b", k = "c"}) print(t.a, t.b, t.c)`},
		{name: "bad keys", source: `Host.invert({0/0})`, faults: []string{"table index is NaN"}},
		{name: "calls", want: "10,20,30", source: `print(table.concat(Host.tabulate(function(a, b) return a * b, 0 end, 3), ","))`},
		{name: "no result", want: "0", source: `print(#Host.tabulate(function() end, 10000))`},
		{name: "errors pass", want: "false main.npl:1: deep", source: `print(pcall(Host.tabulate, function() error("deep") end, 3))`},
		{name: "no yield", want: "false", source: `print((coroutine.resume(coroutine.create(function() Host.tabulate(coroutine.yield, 1) end))))`},
		{name: "recursion", source: `local function f() Host.tabulate(f, 1) end f()`, faults: []string{"stack overflow"}},
		{name: "calls are paid", source: `pcall(Host.tabulate, function() end, 1e7) print("on")`, faults: []string{"instruction limit"}},
		{name: "tables are paid", source: `Host.list(2e6)`, faults: []string{"memory limit"}},
		{name: "walks are paid", source: `local t = {} for i = 1, 1e4 do t[i] = i end for _ = 1, 100 do Host.walk(t) end`,
			faults: []string{"instruction limit"}},
	} {
		t.Run(s.name, func(t *testing.T) {
			withTables(t, s.source).expect(strings.Split(s.want, " | ")...).expectFaults(s.faults...)
		})
	}
}
