package sandbox

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// habits are what other languages and word processors bring into a script. Each counts if
// Lua has stopped near that byte, and the line matches.
var habits = []struct {
	near   byte
	line   *regexp.Regexp
	advice string
}{
	{'!', regexp.MustCompile(`!=`), "write ~= for !="},
	{'!', regexp.MustCompile(`!`), "write not for !"},
	{'&', regexp.MustCompile(`&&`), "write and for &&"},
	{'|', regexp.MustCompile(`\|\|`), "write or for ||"},
	{'+', regexp.MustCompile(`\+[=+]`), "Lua has no += or ++: write x = x + 1"},
	{'-', regexp.MustCompile(`-=`), "Lua has no -=: write x = x - 1"},
	{'/', regexp.MustCompile(`//`), "a comment starts with --, and whole division is math.floor(a / b)"},
	{'\xe2', regexp.MustCompile(`[“”„‘’]`), "a curly quote, as comes from a word processor: type a straight one"},
	{'\xc2', regexp.MustCompile(`\x{a0}`), "a no-break space, as comes from a web page: type an ordinary one"},
}

var lineEnd = regexp.MustCompile("\r\n|\n\r|\r|\n")

// syntaxHint ends Lua's message about a line of a file, if it can be explained.
func syntaxHint(text string, line int, message string) string {
	_, near, _ := strings.Cut(message, " near ")
	if len(near) != len("'!'") || line < 1 {
		return ""
	}
	lines := lineEnd.Split(text, line+1)
	for _, habit := range habits {
		if near[1] == habit.near && line <= len(lines) && habit.line.MatchString(lines[line-1]) {
			return ": " + habit.advice
		}
	}
	if near[1] >= utf8.RuneSelf {
		return ": outside strings and comments, Lua takes only ASCII"
	}
	return ""
}
