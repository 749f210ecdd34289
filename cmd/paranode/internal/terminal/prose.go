package terminal

import (
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

// hang starts every row of a line but the first.
const hang = "    "

// Prose is Report for a line whose start says whose it is. On a terminal it is wrapped
// with an indent, so that no part of it can pass for the start of another.
func (o *Output) Prose(result any, line string) {
	if file, ok := o.stdout.(*os.File); ok && o.stdoutSeen {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 2*len(hang) {
			line = wrap(Clean(line), columns-1)
		}
	}
	o.Report(result, line)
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
