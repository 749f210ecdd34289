package terminal

import (
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// ErrAbandoned says that Ctrl-C was pressed in a line.
var ErrAbandoned = errors.New("the line was abandoned")

// LineEditor reads the lines that a person types, with editing keys and a history.
type LineEditor struct {
	input *os.File
	keys  *keyReader
	line  *term.Terminal

	mu sync.Mutex
	// cooked is how the terminal was, while a line is being read.
	cooked *term.State
	closed bool
}

// NewLineEditor shows the lines on stderr, so that stdout has only results.
func NewLineEditor(input *os.File) *LineEditor {
	e := &LineEditor{input: input, keys: &keyReader{input: input}}
	e.line = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{e.keys, os.Stderr}, "")
	return e
}

// ReadLine gives io.EOF for Ctrl-D.
func (e *LineEditor) ReadLine(prompt string) (string, error) {
	if err := e.makeRaw(); err != nil {
		return "", err
	}
	defer e.restore(false)
	if width, height, err := term.GetSize(int(e.input.Fd())); err == nil && width > 0 {
		_ = e.line.SetSize(width, height) // it fails only as the read will
	}
	e.line.SetPrompt(Clean(prompt))
	line, err := e.line.ReadLine()
	if errors.Is(err, io.EOF) {
		_, _ = os.Stderr.WriteString("\r\n")
	} else if e.keys.abandoned {
		e.keys.abandoned = false
		return "", ErrAbandoned
	}
	return line, err
}

// Close gives the terminal back as it was, even while a line is being read.
func (e *LineEditor) Close() { e.restore(true) }

func (e *LineEditor) makeRaw() (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return io.EOF
	}
	e.cooked, err = term.MakeRaw(int(e.input.Fd()))
	return err
}

func (e *LineEditor) restore(closing bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed = e.closed || closing; e.cooked != nil {
		_ = term.Restore(int(e.input.Fd()), e.cooked) // the terminal may have gone
		e.cooked = nil
	}
}

// keyReader gives a byte at a time, so that none is read beyond its line. It turns Ctrl-C,
// which a term.Terminal takes for the end of the input, into keys that erase and end the line.
type keyReader struct {
	input     io.Reader
	pending   string
	abandoned bool
}

func (k *keyReader) Read(p []byte) (int, error) {
	const ctrlC, eraseAndEnd = 3, "\x05\x15\r"
	if k.pending == "" {
		if n, err := k.input.Read(p[:1]); n == 0 || p[0] != ctrlC {
			return n, err
		}
		k.pending, k.abandoned = eraseAndEnd, true
	}
	n := copy(p, k.pending)
	k.pending = k.pending[n:]
	return n, nil
}
