package syntax

import "strings"

// quoted reads a string in quotes.
func (s *scanner) quoted(quote byte) string {
	var text []byte
	sofar := func() string { return string(rune(quote)) + string(text) }
	for s.at++; ; {
		switch c := s.peek(0); {
		case s.at >= len(s.source):
			s.fail("unfinished string", string(endOfSource))
		case isNewline(c):
			s.fail("unfinished string", sofar())
		case c == quote:
			s.at++
			return string(text)
		case c == '\\':
			s.at++
			value := s.escape()
			if value > 0xff {
				s.fail("escape sequence too large", sofar())
			}
			text = append(text, byte(value))
		default:
			text = append(text, c)
			s.at++
		}
	}
}

// escape reads what follows a backslash.
func (s *scanner) escape() (value int) {
	c := s.peek(0)
	switch {
	case isNewline(c):
		s.newline()
		return '\n'
	case isDigit(c):
		for end := s.at + 3; s.at < end && isDigit(s.peek(0)); s.at++ {
			value = value*10 + int(s.peek(0)-'0')
		}
		return value
	}
	s.at++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		return int("\a\b\f\n\r\t\v"[i])
	}
	return int(c)
}

// bracket looks for a long bracket, such as [==[, without passing it.
func (s *scanner) bracket(side byte) (level int, found bool) {
	if s.peek(0) != side {
		return 0, false
	}
	for s.peek(1+level) == '=' {
		level++
	}
	return level, s.peek(1+level) == side
}

// longText reads a string or comment in long brackets.
func (s *scanner) longText(level int, what string) string {
	if s.at += level + 2; isNewline(s.peek(0)) {
		s.newline()
	}
	var text []byte
	for s.at < len(s.source) {
		if closing, found := s.bracket(']'); found && closing == level {
			s.at += level + 2
			return string(text)
		}
		if c := s.peek(0); isNewline(c) {
			s.newline()
			text = append(text, '\n')
		} else {
			s.at++
			text = append(text, c)
		}
	}
	s.fail("unfinished long "+what, string(endOfSource))
	return ""
}
