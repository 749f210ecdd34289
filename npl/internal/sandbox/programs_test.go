package sandbox_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// author writes programs that end, and that do nothing the manual leaves open.
// Many of their statements fail, so that the errors are compared too.
type author struct {
	dice
	names    []string // in scope
	variadic bool
	looping  bool
	depth    int
}

// preamble gives programs a fuel that calls and loops burn, and things to use.
const preamble = `local fuel = 150
local function burn() fuel = fuel - 1 if fuel < 0 then error("spent", 0) end end
local function two(...) return 1, ... end
local function none() end
local meta = {__lt = function() note("lt") return 1 end, __eq = function() note("eq") return 1 end}
for _, event in ipairs{"add", "sub", "mul", "div", "mod", "unm", "concat", "call", "index", "newindex"} do
  meta["__" .. event] = function(...) note(event, ...) return 3 end
end
o1, o2, g, list = setmetatable({}, meta), setmetatable({}, meta), 5, {4, 5, 6, x = 2}
`

func (a author) name() string {
	if a.IntN(6) == 0 || len(a.names) == 0 {
		return a.pick("g", "g", "o1", "o2", "h")
	}
	return a.pick(a.names...)
}

func (a author) expressions(least, most int) string { return a.join(least, most, ", ", a.expression) }

func (a author) atom() string {
	switch a.IntN(12) {
	case 0:
		return a.pick("nil", "true", "false", `"10"`, `"a"`, "0.5", "list.x", "list[2]")
	case 1, 2, 3:
		return strconv.Itoa(1 + a.IntN(9))
	case 4:
		if a.variadic {
			return "..."
		}
	}
	return a.name()
}

func (a author) expression() string {
	if a.depth++; a.IntN(7) < a.depth {
		return a.atom()
	}
	switch a.IntN(16) {
	case 0, 1:
		// The reference confuses the constants 0 and -0, so none may be folded.
		return a.name() + a.pick(" + ", " - ", " * ", " / ", " % ") + a.expression()
	case 2, 3, 4:
		return a.expression() + a.pick(" and ", " or ") + a.expression()
	case 5:
		return "(" + a.expression() + a.pick(" == ", " ~= ", " < ", " <= ", " > ", " >= ") + a.expression() + ")"
	case 6:
		return a.pick("not ", "not ", "- ") + a.name()
	case 7:
		return a.pick("", "not ") + "(" + a.expression() + ")"
	case 8, 9:
		return a.call()
	case 10:
		return "note(unpack({" + a.join(0, 4, ", ", func() string { return a.pick("", "", "x = ", "[9] = ") + a.expression() }) + "}, 1, 9))"
	case 11:
		return a.pick("list", "list", a.name()) + a.pick(".x", "["+a.expression()+"]")
	case 12:
		return "two(" + a.function() + ")"
	case 14:
		return "(#note(" + a.name() + " .. " + a.join(1, 3, " .. ", func() string { return "(" + a.expression() + ")" }) + "))" // no string may grow
	case 13:
		return "select('#', " + a.expressions(1, 3) + ")"
	}
	return a.atom()
}

func (a author) call() string {
	switch a.IntN(8) {
	case 0:
		return a.name() + a.pick("", ":x", ":sub") + "(" + a.pick("", "2") + ")"
	case 1, 2:
		return "pcall(" + a.pick(a.function(), a.name()) + ", " + a.expressions(1, 3) + ")"
	case 3:
		return "coroutine.yield(" + a.expressions(0, 2) + ")"
	}
	return a.pick("note", "note", "two", "none") + "(" + a.expressions(0, 3) + ")"
}

func (a *author) declare(most int) string {
	return a.join(1, most, ", ", func() string {
		a.names = append(slices.Clip(a.names), a.pick("a", "b", "c", "d", "e"))
		return a.names[len(a.names)-1]
	})
}

func (a author) function() string {
	parameters := a.declare(2)
	if a.variadic, a.looping = a.IntN(2) == 0, false; a.variadic {
		parameters += ", ..."
	}
	return "function(" + parameters + ") burn()\n" + a.block() + "end"
}

func (a author) block() string {
	a.depth++
	body := a.join(1, 4, "", func() string { return a.statement() + ";\n" })
	switch {
	case a.IntN(6) == 0:
		return body + "return " + a.expressions(0, 3) + "\n"
	case a.IntN(6) == 0 && a.looping:
		return body + "break\n"
	}
	return body
}

func (a author) target() string {
	return a.pick(a.name(), a.name(), a.name(), a.name(), "list.x", "list["+a.name()+"]", a.name()+".x")
}

func (a *author) statement() string {
	inner := *a
	inner.depth, inner.looping = 0, true
	flat, kinds := inner, 16
	if inner.depth = a.depth; a.depth > 3 {
		kinds = 6
	}
	flat.depth = a.depth
	switch a.IntN(kinds) {
	case 0, 1:
		values := flat.expressions(1, 3)
		return "local " + a.declare(3) + " = " + values
	case 2:
		return a.target() + " = " + flat.expression()
	case 3:
		// Two targets that are the same variable would be assigned in no set order.
		return a.name() + ", " + a.pick("list.x", "list["+a.name()+"]", "other") + " = " + flat.expressions(1, 3)
	case 4:
		return "note(" + strings.Join(a.names, ", ") + ")"
	case 5:
		return flat.call()
	case 6, 7:
		return "if " + flat.expression() + " then\n" + a.block() + a.pick("", "elseif "+flat.expression()+" then\n"+a.block(), "else\n"+a.block()) + "end"
	case 8:
		limits := a.pick("1, 3", "3, 1, -1", "'1', 2, 0.5", "2, 1", "1, "+a.name())
		return "for " + inner.declare(1) + " = " + limits + " do burn()\n" + inner.block() + "end"
	case 9:
		iterator := a.pick("ipairs{4, 5}", "pairs{6, 7}", "next, {k = 1}", a.function()+", 1")
		return "for " + inner.declare(3) + " in " + iterator + " do burn()\n" + inner.block() + "end"
	case 10:
		return "while " + flat.expression() + " do burn()\n" + inner.block() + "end"
	case 11:
		return "repeat burn() local " + inner.declare(1) + " = " + a.atom() + ";\n" + inner.statement() + "\nuntil " + inner.expression()
	case 12:
		name := a.declare(1)
		return "local function " + name + strings.TrimPrefix(a.function(), "function")
	case 13:
		return "do local co = coroutine.create(" + a.function() + ") for i = 1, 3 do note(coroutine.resume(co, " + flat.expressions(1, 2) + ")) end end"
	case 14:
		return "h = " + a.function()
	}
	return "note(pcall(" + a.function() + ", 1, 2, 3))"
}

func (d dice) program() string {
	a := author{dice: d, names: []string{"a", "b", "c"}}
	return preamble + "local a, b, c = 1, 2, 3\n" + d.join(2, 5, "\n", func() string {
		return fmt.Sprintf("note(pcall(%s, 4, 5, 6)) note(a, b, c, g, pcall(h, 1))", a.function())
	})
}

func TestProgramsRunAsInTheReference(t *testing.T) { differ(t, 300, dice.program) }

func TestSyntaxErrorsAreWordedAsInTheReference(t *testing.T) {
	differ(t, 500, func(d dice) string {
		words := strings.SplitAfter(author{dice: d, variadic: true, depth: 1}.block(), " ")
		at := d.IntN(len(words))
		words[at] = d.pick("", words[at]) + d.word(2, "end ", "(", ")", "{", "}", "[", "]", "=", ",", ";", ".", "..", "...", ":", "~", "\n", "\r\n",
			"'", "\"\\300\"", "'text'", "[=[", "]=] ", "[=", "[==[x]==]", "--", "--[=[", "--[", "3x", "break ", "return ", "local ", "function ", "goto ",
			"for ", "until ", "\x01", "\f", "@")
		// In a constructor the reference overlooks a call that starts on a new line.
		return "return loadstring(" + quoted(strings.ReplaceAll(strings.Join(words, ""), "\n(", " (")) + ")"
	})
}
