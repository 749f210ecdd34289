// Package terminal writes a command's results to stdout, and its progress,
// logs and errors to stderr. Text from scripts and peers stays text: nothing in
// it can move the cursor or retitle a terminal.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/term"
)

// Output is safe for concurrent use.
type Output struct {
	// JSON asks for every result as a line of JSON.
	JSON bool
	// Talking says that talk is shown too, for which no entry of the log may pass.
	Talking bool
	// LogJSON makes every line of stderr a JSON object, and LogLevel is the least that is logged.
	LogJSON  bool
	LogLevel slog.Level

	mu             sync.Mutex
	stdout, stderr io.Writer
	// These say which of the two a person is watching.
	stdoutSeen, stderrSeen bool
	// status is the unfinished last line of stderr.
	status string
}

// New writes to the two files.
func New(stdout, stderr *os.File) *Output {
	return &Output{stdout: stdout, stderr: stderr,
		stdoutSeen: term.IsTerminal(int(stdout.Fd())), stderrSeen: term.IsTerminal(int(stderr.Fd()))}
}

func (o *Output) line(to io.Writer, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.wipeStatus()
	_, _ = io.WriteString(to, text+"\n") // there is nowhere left to say so
	o.showStatus()
}

// Result prints a result as JSON: indented for a person, else on one line.
func (o *Output) Result(result any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if o.stdoutSeen && !o.JSON {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(result); err != nil {
		o.Fail(err)
		return
	}
	o.line(o.stdout, cleanJSON(text.String()))
}

// cleanJSON escapes what an encoder leaves that a terminal would act on.
func cleanJSON(encoded string) string {
	return replaceUnsafe(strings.TrimSuffix(encoded, "\n"), func(r rune, _ string) string {
		var escaped string
		for _, unit := range utf16.Encode([]rune{r}) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

// Report prints a result as a sentence, unless JSON was asked for.
func (o *Output) Report(result any, sentence string) {
	if o.JSON {
		o.Result(result)
	} else {
		o.line(o.stdout, Clean(sentence))
	}
}

// Print prints a script's line. Into a file or a pipe it goes byte for byte.
func (o *Output) Print(line string) {
	if o.stdoutSeen {
		line = Clean(line)
	}
	o.line(o.stdout, line)
}

// Say writes a line to stderr.
func (o *Output) Say(format string, args ...any) {
	o.say(slog.LevelInfo, fmt.Sprintf(format, args...))
}

// Hint is Say for what only a person at a terminal needs.
func (o *Output) Hint(format string, args ...any) {
	if o.stderrSeen {
		o.Say(format, args...)
	}
}

// placed matches an error that starts with path:line.
var placed = regexp.MustCompile(`^[^:\n]+:\d+: `)

// Fail reports an error. One about a place in a file starts with that place,
// so that editors can jump to it.
func (o *Output) Fail(err error) {
	if o.LogJSON || placed.MatchString(err.Error()) {
		o.say(slog.LevelError, err.Error())
	} else {
		o.Say("paranode: %v", err)
	}
}

// Clean spells out the bytes and characters that a terminal would act on.
func Clean(text string) string {
	return replaceUnsafe(text, func(r rune, raw string) string {
		if len(raw) == 1 {
			return fmt.Sprintf(`\x%02x`, raw[0])
		}
		return fmt.Sprintf(`\u%04x`, r)
	})
}

func replaceUnsafe(text string, spell func(r rune, raw string) string) string {
	var clean strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		// The two ranges are the marks that reverse the direction of what follows.
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && r != '\n' && r != '\t' ||
			r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069' {
			clean.WriteString(spell(r, text[:size]))
		} else {
			clean.WriteString(text[:size])
		}
		text = text[size:]
	}
	return clean.String()
}
