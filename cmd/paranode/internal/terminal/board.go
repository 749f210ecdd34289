package terminal

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// Board keeps lines at the foot of stderr, in place of the last ones, while other output
// passes above. It reports false, and shows nothing, unless a person is watching.
func (o *Output) Board(lines []string) bool {
	file, ok := o.stderr.(*os.File)
	if !ok || !o.stderrSeen || o.LogJSON || os.Getenv("TERM") == "dumb" {
		return false
	}
	columns, rows, err := term.GetSize(int(file.Fd()))
	if err != nil || columns < 2 || rows < 3 {
		return false
	}
	o.setStatus(clip(lines, columns, rows))
	return true
}

// clip fits lines to a screen, since what has wrapped or scrolled away cannot be wiped.
func clip(lines []string, columns, rows int) string {
	if shown := rows - 2; len(lines) >= rows {
		lines = append(lines[:shown:shown], fmt.Sprintf("and %d more", len(lines)-shown))
	}
	var text strings.Builder
	for _, line := range lines {
		used := 0
		for _, r := range Clean(strings.ReplaceAll(line, "\n", " ")) {
			if used += columnsOf(r); used < columns {
				text.WriteRune(r)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}
