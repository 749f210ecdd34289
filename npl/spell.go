package npl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// What Spell shows of a value: some screenfuls, however large that is.
const (
	spellWidth, spellDepth     = 80, 8
	spellEntries, spellValues  = 200, 2000
	spellText, spellTotalBytes = 4 << 10, 128 << 10
)

// Spell writes a value for a person, much as Lua would read it. A table that does not fit
// a line takes one for each entry. It runs no script, and cuts short what is very large.
func (g *Group) Spell(L *lua.LState, v lua.LValue) string {
	return g.spellAll(L, []lua.LValue{v})[0]
}

func (g *Group) spellAll(L *lua.LState, values []lua.LValue) (texts []string) {
	s := speller{g: g, L: L}
	for i, v := range values {
		if i > 0 && (i == spellEntries || s.full()) {
			return append(texts, fmt.Sprintf("… %d more", len(values)-i))
		}
		texts = append(texts, s.value(v))
	}
	return texts
}

type speller struct {
	g *Group
	L *lua.LState
	// outer are the tables round the value that is being spelt.
	outer         []*lua.LTable
	values, bytes int
}

func (s *speller) full() bool { return s.values >= spellValues || s.bytes >= spellTotalBytes }

func (s *speller) value(v lua.LValue) (text string) {
	s.values++
	s.g.vm.Charge(s.L, sendCost, 0)
	switch v := v.(type) {
	case *lua.LTable:
		return s.table(v)
	case lua.LString:
		if text = quote(shortened(string(v), spellText)); len(v) > spellText {
			text += fmt.Sprintf(" (%d bytes)", len(v))
		}
	case *lua.LFunction:
		if text = "<function>"; !v.IsG {
			text = fmt.Sprintf("<function %s:%d>", v.Proto.SourceName, v.Proto.LineDefined)
		}
	case lua.LNumber, lua.LBool, *lua.LNilType:
		text = s.g.vm.ToString(s.L, v)
	default:
		quoted := quote(shortened(s.g.vm.ToString(s.L, v), spellText))
		text = "<" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + ">"
	}
	s.bytes += len(text)
	return text
}

func (s *speller) table(t *lua.LTable) string {
	for _, enclosing := range s.outer {
		if enclosing == t {
			return "<cycle>"
		}
	}
	if len(s.outer) >= spellDepth {
		return "{…}"
	}
	s.outer = append(s.outer, t)
	defer func() { s.outer = s.outer[:len(s.outer)-1] }()
	var entries []string
	items := 0
	s.g.walk(s.L, t, func(key, value lua.LValue) bool {
		if len(entries) == spellEntries || s.full() {
			entries = append(entries, "…")
			return false
		}
		entry := ""
		if name, ok := key.(lua.LString); ok && isIdentifier(string(name)) {
			entry = string(name) + " = "
		} else if key == lua.LNumber(items+1) {
			items++
		} else {
			entry = "[" + s.value(key) + "] = "
		}
		entries = append(entries, entry+s.value(value))
		return true
	})
	return layOut(entries, spellWidth-2*len(s.outer), items+1 >= len(entries))
}

// layOut fills the lines of a list of plain values, and otherwise gives each entry its own.
func layOut(entries []string, width int, list bool) string {
	line := strings.Join(entries, ", ")
	if !strings.Contains(line, "\n") && utf8.RuneCountInString(line) <= width {
		return "{" + line + "}"
	}
	list = list && !strings.Contains(line, "{")
	var text strings.Builder
	text.WriteByte('{')
	column := width
	for _, entry := range entries {
		length := utf8.RuneCountInString(entry) + 2
		if column += length; !list || column > width {
			text.WriteString("\n ")
			column = length
		}
		text.WriteString(" " + strings.ReplaceAll(entry, "\n", "\n  ") + ",")
	}
	return text.String() + "\n}"
}

// quote writes a string as a Lua literal in which nothing is hidden.
func quote(text string) string {
	const plain, escaped = "\"\\\n\r\t", `"\nrt`
	var out strings.Builder
	out.WriteByte('"')
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if at := strings.IndexRune(plain, r); at >= 0 {
			out.WriteString(`\` + escaped[at:at+1])
		} else if unicode.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			out.WriteRune(r)
		} else {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\%03d`, b)
			}
		}
		text = text[size:]
	}
	return out.String() + `"`
}

// shortened cuts a text between two characters.
func shortened(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	for end := bytes; end > 0 && end > bytes-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end] + "…"
		}
	}
	return text[:bytes] + "…"
}
