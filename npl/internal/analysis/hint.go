package analysis

import (
	"regexp"
	"strings"

	"paranode/npl/internal/sandbox/syntax"
)

// habits are what other languages and word processors bring into a script. Each counts if
// Lua's message ends in near, and the line matches.
var habits = []struct {
	near   string
	line   *regexp.Regexp
	advice string
}{
	{"'!'", regexp.MustCompile(`!=`), "write ~= for !="},
	{"'!'", regexp.MustCompile(`!`), "write not for !"},
	{"'&'", regexp.MustCompile(`&&`), "write and for &&"},
	{"'|'", regexp.MustCompile(`\|\|`), "write or for ||"},
	{"'+'", regexp.MustCompile(`\+[=+]`), "Lua has no += or ++: write x = x + 1"},
	{"'-'", regexp.MustCompile(`-=`), "Lua has no -=: write x = x - 1"},
	{"'/'", regexp.MustCompile(`//`), "a comment starts with --, and whole division is math.floor(a / b)"},
	{"'\xe2'", regexp.MustCompile(`[“”„‘’]`), "a curly quote, as comes from a word processor: type a straight one"},
	{"'\xc2'", regexp.MustCompile(`\x{a0}`), "a no-break space, as comes from a web page: type an ordinary one"},
}

// syntaxHint ends Lua's message for a line, if one of the habits explains it.
func syntaxHint(file []byte, line int, message string) string {
	text, _ := syntax.FileText(file)
	lines := lineEnd.Split(text, line+1)
	for _, habit := range habits {
		if line <= len(lines) && strings.HasSuffix(message, "near "+habit.near) && habit.line.MatchString(lines[line-1]) {
			return ": " + habit.advice
		}
	}
	return ""
}
