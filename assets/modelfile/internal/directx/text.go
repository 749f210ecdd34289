package directx

import (
	"errors"
	"regexp"
	"strings"

	"paranode/assets/internal/intake"
)

const (
	// guidBytes is room for a GUID and some spaces in its brackets.
	guidBytes = 48
	// noBreakSpace is in text that was copied from a web page.
	noBreakSpace = "\u00a0"
)

var guid = regexp.MustCompile(`^<\s*[[:xdigit:]]{8}-[-[:xdigit:]\s]+>`)

type textLexer struct {
	text string // what is left
	line int
}

func (l *textLexer) position() int { return l.line }
func (l *textLexer) unit() string  { return "line" }

func (l *textLexer) next(dst *numbers) (token, error) {
	for l.skipSpace(dst == nil); l.text != ""; l.skipSpace(dst == nil) {
		switch l.text[0] {
		case '{':
			return token{openBrace, l.take(1)}, nil
		case '}':
			return token{closeBrace, l.take(1)}, nil
		case '"':
			return l.quoted()
		case '<':
			if id := guid.FindString(l.text[:min(len(l.text), guidBytes)]); id != "" {
				l.take(len(id))
				continue
			}
		}
		text := l.word()
		x, ok := 0.0, false
		if dst != nil {
			x, ok = intake.Number(text)
		}
		if !ok {
			return token{word, text}, nil
		}
		if err := dst.spend(1); err != nil {
			return token{}, err
		}
		dst.list = append(dst.list, x)
	}
	return token{}, nil
}

// take consumes n bytes, and counts lines that end in LF, CRLF or CR.
func (l *textLexer) take(n int) (taken string) {
	for i := range n {
		if c := l.text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(l.text[i+1:], "\n") {
			l.line++
		}
	}
	taken, l.text = l.text[:n], l.text[n:]
	return taken
}

func separates(c byte) bool { return c <= ' ' || c == ',' || c == ';' }

// skipSpace passes comments too. In a name, as in 3ds Max's "Material #25", a #
// before a digit starts none.
func (l *textLexer) skipSpace(inName bool) {
	for l.text != "" {
		if inName && len(l.text) > 1 && l.text[0] == '#' && l.text[1] >= '0' && l.text[1] <= '9' {
			return
		}
		n := 1
		switch {
		case l.text[0] == '#' || strings.HasPrefix(l.text, "//"):
			if n = strings.IndexAny(l.text, "\r\n"); n < 0 {
				n = len(l.text)
			}
		case strings.HasPrefix(l.text, noBreakSpace):
			n = len(noBreakSpace)
		case !separates(l.text[0]):
			return
		}
		l.take(n)
	}
}

// word does not end at a #, which names such as Material_#1 and 1.#QNAN have.
func (l *textLexer) word() string {
	n := 1
	for ; n < len(l.text); n++ {
		c, rest := l.text[n], l.text[n:]
		if separates(c) || c == '{' || c == '}' || c == '"' || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, noBreakSpace) {
			break
		}
	}
	return l.take(n)
}

// quoted takes two backslashes for one, and one for itself: exporters write
// paths both ways.
func (l *textLexer) quoted() (token, error) {
	for n := 1; n < len(l.text); n++ {
		if escaped := l.text[n-1] == '\\' && n+1 < len(l.text) && !separates(l.text[n+1]); l.text[n] == '"' && !escaped {
			return token{quoted, strings.ReplaceAll(l.take(n + 1)[1:n], `\\`, `\`)}, nil
		}
	}
	return token{}, errors.New("a string has no closing quote")
}
