package npl

import (
	"fmt"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
)

func (g *Group) installLogging() {
	g.vm.Global("log", g.log)
	g.vm.Global("echo", g.echo)
	g.vm.Library("LOG", map[string]lua.LGFunction{"std": g.logStd})
}

func (g *Group) writeLog(L *lua.LState, text string) int {
	g.vm.Charge(L, lookupCost+int64(len(text))/bytesPerInstruction, 0)
	if text = strings.TrimSuffix(fit(text, 0), "\n"); g.write(g.cfg.Log, g.running.neuron.name+": "+text) {
		g.observeScript(Logged, text)
	}
	return 0
}

// fit cuts text to what a line has room for after its first bytes.
func fit(text string, used int) string { return text[:max(0, min(len(text), maxLogLine-used))] }

// log is log(text) or log(format, ...).
func (g *Group) log(L *lua.LState) int { return g.writeLog(L, g.formatFrom(L, 1)) }

// logStd is LOG.std(thread, level, module, text or format or table, ...).
func (g *Group) logStd(L *lua.LState) int {
	label := func(n int) string {
		if L.Get(n) == lua.LNil {
			return ""
		}
		return fmt.Sprintf("%.100s: ", g.vm.ToString(L, L.Get(n)))
	}
	return g.writeLog(L, label(2)+label(3)+g.formatFrom(L, 4))
}

// formatFrom words the arguments from n on, through string.format if the first
// is a format for the others.
func (g *Group) formatFrom(L *lua.LState, n int) string {
	first := L.Get(n)
	if format, ok := first.(lua.LString); ok && n < L.GetTop() && strings.Contains(string(format), "%") {
		top := L.GetTop()
		L.Push(L.GetField(first, "format"))
		for i := n; i <= top; i++ {
			L.Push(L.Get(i))
		}
		L.Call(top-n+1, 1)
		return g.vm.ToString(L, L.Get(-1))
	}
	var text strings.Builder
	for i := n; i <= L.GetTop() && text.Len() < maxLogLine; i++ {
		if i > n {
			text.WriteByte(' ')
		}
		if s, ok := L.Get(i).(lua.LString); ok {
			text.WriteString(fit(string(s), text.Len()))
		} else {
			g.describe(L, &text, L.Get(i), nil)
		}
	}
	return text.String()
}

// echo logs a value as Lua would spell it.
func (g *Group) echo(L *lua.LState) int {
	var text strings.Builder
	g.describe(L, &text, L.Get(1), nil)
	return g.writeLog(L, text.String())
}

// describe spells v, which lies within the tables of outer.
func (g *Group) describe(L *lua.LState, text *strings.Builder, v lua.LValue, outer []*lua.LTable) {
	g.vm.Charge(L, sendCost+int64(len(outer)), 0)
	t, isTable := v.(*lua.LTable)
	if s, ok := v.(lua.LString); ok {
		shown := fit(string(s), text.Len())
		g.vm.Charge(L, 2*int64(len(shown)), 0)
		text.WriteString(strconv.Quote(shown))
		return
	} else if !isTable {
		text.WriteString(fit(g.vm.ToString(L, v), text.Len()))
		return
	}
	for _, enclosing := range outer {
		if enclosing == t || len(outer) >= codec.MaxDepth {
			text.WriteString("{…}")
			return
		}
	}
	outer = append(outer, t)
	text.WriteByte('{')
	count := 0
	g.walk(L, t, func(key, value lua.LValue) bool {
		if count++; count > 1 {
			text.WriteString(", ")
		}
		if name, ok := key.(lua.LString); ok && isIdentifier(string(name)) {
			text.WriteString(string(name) + " = ")
		} else if key != lua.LNumber(count) {
			text.WriteByte('[')
			g.describe(L, text, key, outer)
			text.WriteString("] = ")
		}
		g.describe(L, text, value, outer)
		return text.Len() < maxLogLine
	})
	text.WriteByte('}')
}

func isIdentifier(name string) bool {
	const letters = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return name != "" && len(name) <= maxName && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789") == ""
}
