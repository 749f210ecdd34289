package terminal

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

const (
	watchTime = 100 * time.Millisecond
	// barWidth and usualWidth are in columns.
	barWidth, usualWidth = 12, 80
)

// Watch keeps a bar on stderr's last line, if that is a terminal, whenever
// progress has had a label for a while. Other output passes above it, so unlike a
// Bar it can run alongside scripts. done is from 0 to 1.
func (o *Output) Watch(progress func() (label string, done float64)) (stop func()) {
	if !o.stderrSeen {
		return func() {}
	}
	stopping := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		poll := time.NewTicker(watchTime)
		defer poll.Stop()
		defer o.setStatus("")
		for quiet := time.Now(); ; {
			if label, done := progress(); label == "" {
				quiet = time.Now()
				o.setStatus("")
			} else if time.Since(quiet) >= longTransfer {
				o.setStatus(o.statusLine(label, done))
			}
			select {
			case <-poll.C:
			case <-stopping:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stopping)
		watching.Wait()
	})
}

// statusLine fits the terminal, since a line that wraps cannot be wiped.
func (o *Output) statusLine(label string, done float64) string {
	full, width := min(max(int(done*barWidth), 0), barWidth), usualWidth
	if file, ok := o.stderr.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			width = columns
		}
	}
	line := []rune("[" + strings.Repeat("=", full) + strings.Repeat("-", barWidth-full) + "] " + Clean(label))
	return string(line[:min(len(line), width-1)])
}

func (o *Output) setStatus(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if text != o.status {
		o.wipeStatus()
		o.status = text
		o.showStatus()
	}
}

// wipeStatus uses spaces for one line, which every console understands.
func (o *Output) wipeStatus() {
	if above := strings.Count(o.status, "\n"); above > 0 {
		// Row by row, since tmux keeps a screen that is cleared at once in its history.
		_, _ = io.WriteString(o.stderr, "\r\x1b[K"+strings.Repeat("\x1b[A\x1b[K", above))
	} else if o.status != "" {
		_, _ = io.WriteString(o.stderr, "\r"+strings.Repeat(" ", utf8.RuneCountInString(o.status))+"\r")
	}
}

func (o *Output) showStatus() {
	if o.status != "" {
		_, _ = io.WriteString(o.stderr, o.status)
	}
}
