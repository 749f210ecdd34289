package terminal

import (
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

// hang starts every row of a line but the first.
const hang = "    "

// Prose is Report for a line whose start says whose it is. On a terminal it is wrapped
// with an indent, so that no part of it can pass for the start of another.
func (o *Output) Prose(result any, line string) { o.Report(result, fitted(o.stdout, line)) }

// SayProse is Prose for stderr.
func (o *Output) SayProse(line string) { o.Say("%s", fitted(o.stderr, line)) }

// fitted wraps a line if it is for a terminal.
func fitted(to io.Writer, line string) string {
	if file, ok := to.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 2*len(hang) {
			return wrap(Clean(line), columns-1)
		}
	}
	return line
}

// Barred marks a script's line unless it starts with a digit or a letter that has case. The
// lines of talk start with marks, and other letters may look like those, or like nothing.
func Barred(line string) string {
	if first, _ := utf8.DecodeRuneInString(line); line == "" || unicode.IsDigit(first) || unicode.IsUpper(first) || unicode.IsLower(first) {
		return line
	}
	return "| " + line
}

// logEntry writes lines of the log, which may have a script's words anywhere.
func (o *Output) logEntry(text string) {
	if o.Talking {
		lines := strings.Split(Barred(text), "\n")
		for i, line := range lines {
			lines[i] = fitted(o.stderr, line)
		}
		text = strings.Join(lines, "\n")
	}
	o.Say("%s", text)
}

// wrap breaks after the last space that fits, or else anywhere.
func wrap(line string, columns int) string {
	var rows []string
	for room := columns; ; room = columns - len(hang) {
		end, used := len(line), 0
		for i, r := range line {
			if used += columnsOf(r); used > room && i > 0 {
				end = i
				break
			}
		}
		if end == len(line) {
			return strings.Join(append(rows, line), "\n"+hang)
		}
		if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 {
			end = space
		}
		rows, line = append(rows, line[:end]), strings.TrimPrefix(line[end:], " ")
	}
}

// columnsOf errs on the wide side, where terminals differ.
func columnsOf(r rune) int {
	const tabStop, firstSymbol = 8, 0x2190
	switch kind := width.LookupRune(r).Kind(); {
	case r == '\t':
		return tabStop
	case r >= firstSymbol, kind == width.EastAsianWide:
		return 2
	}
	return 1
}

// Typed reports whether a person is typing into a file, and it is no pipe.
func Typed(input *os.File) bool { return term.IsTerminal(int(input.Fd())) }
