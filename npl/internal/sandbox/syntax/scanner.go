package syntax

import (
	"fmt"
	"strings"

	"paranode/npl/internal/sandbox/number"
)

// Error is a fault in the source.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// scanner holds the current token. Copying it saves a place in the source.
type scanner struct {
	source   string
	start    int // of the token
	at       int // just past the token
	line     int // where the token ends
	lastLine int // where the token before it ended
	token    Token
	text     string // the value of a name or string
	number   float64
}

// fail reports a fault near some text.
func (s *scanner) fail(message, near string) {
	if len(near) > maxQuoted {
		near = near[:maxQuoted] + "..."
	}
	if len(near) == 1 && (near[0] < ' ' || near[0] == 0x7f) {
		near = fmt.Sprintf("char(%d)", near[0])
	}
	panic(&Error{s.line, message + " near '" + near + "'"})
}

// reject reports a fault at the current token.
func (s *scanner) reject(message string) {
	if s.token == endOfSource {
		s.fail(message, string(endOfSource))
	}
	s.fail(message, s.source[s.start:s.at])
}

// peek returns the byte at an offset from here, or 0 past the end.
func (s *scanner) peek(offset int) byte {
	if s.at+offset < len(s.source) {
		return s.source[s.at+offset]
	}
	return 0
}

func isDigit(c byte) bool   { return c >= '0' && c <= '9' }
func isWord(c byte) bool    { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || isDigit(c) }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }

func (s *scanner) skipWhile(belongs func(byte) bool) {
	for s.at < len(s.source) && belongs(s.source[s.at]) {
		s.at++
	}
}

// newline passes one line ending, of any of the four kinds.
func (s *scanner) newline() {
	if isNewline(s.peek(1)) && s.peek(1) != s.peek(0) {
		s.at++
	}
	s.at++
	s.line++
}

func (s *scanner) skipBlanks() {
	for {
		switch c := s.peek(0); {
		case isNewline(c):
			s.newline()
		case c == ' ' || c == '\t' || c == '\v' || c == '\f':
			s.at++
		case c == '-' && s.peek(1) == '-':
			s.at += 2
			if level, opens := s.bracket('['); opens {
				s.longText(level, "comment")
			} else {
				s.skipWhile(func(c byte) bool { return !isNewline(c) })
			}
		default:
			return
		}
	}
}

// next moves to the next token.
func (s *scanner) next() {
	s.lastLine = s.line
	s.skipBlanks()
	s.start = s.at
	switch c := s.peek(0); {
	case s.at == len(s.source):
		s.token = endOfSource
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		s.numeral()
	case isWord(c):
		s.skipWhile(isWord)
		if s.token, s.text = nameToken, s.source[s.start:s.at]; isKeyword(s.text) {
			s.token = Token(s.text)
		}
	case c == '"' || c == '\'':
		s.token, s.text = stringToken, s.quoted(c)
	case c == '[' && (s.peek(1) == '[' || s.peek(1) == '='):
		level, opens := s.bracket('[')
		if !opens {
			s.fail("invalid long string delimiter", s.source[s.at:s.at+1+level])
		}
		s.token, s.text = stringToken, s.longText(level, "string")
	default:
		s.symbol(c)
	}
}

func (s *scanner) symbol(c byte) {
	s.at++
	switch {
	case c == '.':
		for s.peek(0) == '.' && s.at-s.start < len("...") {
			s.at++
		}
	case s.peek(0) == '=' && strings.IndexByte("=~<>", c) >= 0:
		s.at++
	}
	s.token = Token(s.source[s.start:s.at])
}

func (s *scanner) numeral() {
	s.skipWhile(func(c byte) bool { return isDigit(c) || c == '.' })
	if s.peek(0)|0x20 == 'e' && (s.peek(1) == '+' || s.peek(1) == '-') {
		s.at += 2
	}
	s.skipWhile(isWord)
	var ok bool
	s.token = numberToken
	if s.number, ok = number.Parse(s.source[s.start:s.at]); !ok {
		s.reject("malformed number")
	}
}
