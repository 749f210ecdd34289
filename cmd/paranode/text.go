package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/node"
)

// maxInputLine is more than any command takes. The rest of a longer line is dropped.
const maxInputLine = 64 << 10

// printKind is that of a script's line, in JSON.
const printKind node.LineKind = "print"

func (a *app) showLine(line node.Line) { a.out.Prose(line, line.String()) }

// showPrinted keeps a script's lines from passing for talk.
func (a *app) showPrinted(text string) {
	if a.out.JSON {
		a.out.Result(node.Line{Kind: printKind, Text: text})
		return
	}
	for line := range strings.SplitSeq(text, "\n") {
		a.out.Prose(nil, terminal.Barred(line))
	}
}

// playText gives the session the commands on stdin. Those of a pipe or a file each
// finish before the next; a person may stop a walk, or talk on the way.
func (a *app) playText(v *visit, show *showing) {
	stopWatching := v.watch(a.out)
	session, err := v.wait()
	if stopWatching(); err != nil {
		return
	}
	typed := terminal.Typed(os.Stdin)
	if typed {
		a.out.Hint("Type help for the commands, and quit to leave.")
	}
	// A read of stdin cannot be cancelled, so this may last until the process ends.
	go func() {
		// Even with no commands the arrival is awaited, and so described.
		last := session.Command("")
		err := eachLine(os.Stdin, func(line string) {
			if !typed {
				<-last
			}
			if v.playing.Err() == nil { // nothing is done after quit
				last = session.Command(line)
			}
		})
		if err != nil {
			a.out.Say("Cannot read more commands: %v", err)
		}
		if <-last; show.length == 0 {
			v.stop()
		}
	}()
	<-v.playing.Done()
}

func eachLine(input io.Reader, use func(string)) error {
	lines := bufio.NewReaderSize(input, maxInputLine)
	// Windows PowerShell writes files in UTF-16, whose mark is no UTF-8.
	if first, err := lines.Peek(1); errors.Is(err, io.EOF) {
		return nil // a terminal would wait for a second end
	} else if err == nil && first[0] >= 0xfe {
		lines = bufio.NewReaderSize(transform.NewReader(lines, unicode.BOMOverride(transform.Nop)), maxInputLine)
	}
	for atStart := true; ; {
		part, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if atStart {
			use(strings.TrimPrefix(string(part), "\ufeff")) // as Windows starts a file
		}
		atStart = !more
	}
}
