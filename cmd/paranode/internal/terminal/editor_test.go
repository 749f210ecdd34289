package terminal

import (
	"io"
	"strings"
	"testing"

	"golang.org/x/term"
)

func TestCtrlCDropsALineAndNotTheInput(t *testing.T) {
	keys := &keyReader{input: strings.NewReader("one\rtwo\x1b[D\x03")}
	line := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, io.Discard}, "")
	for _, want := range []string{"one", ""} {
		if got, err := line.ReadLine(); got != want || err != nil || keys.abandoned != (want == "") {
			t.Errorf("read %q, %v, abandoned %v; want %q", got, err, keys.abandoned, want)
		}
	}
}
