package syntax

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"paranode/assets/vrml/internal/limit"
)

// scanner splits the classic encoding, or an XML attribute, into tokens. After
// its first error it gives only the end, so loops need no checks of their own.
type scanner struct {
	rest string
	// token is a word, a bracket, or a string with its quotes. It is "" at the end.
	token string
	line  int
	err   error
}

func (s *scanner) fail(err error) {
	if s.err == nil && err != nil {
		s.err, s.token, s.rest = At(s.line, err), "", ""
	}
}

func (s *scanner) expected(what string) {
	if s.token == "" {
		s.fail(fmt.Errorf("expected %s, but the file ends", what))
	} else {
		s.fail(fmt.Errorf("expected %s, not %.40q", what, s.token))
	}
}

func isBracket(c byte) bool { return c == '{' || c == '}' || c == '[' || c == ']' }

func isBlank(c byte) bool { return c <= ' ' || c == ',' }

// next moves on, and gives the token that it left.
func (s *scanner) next() string {
	left := s.token
	s.skipBlanks()
	end := min(1, len(s.rest))
	switch {
	case end == 0 || isBracket(s.rest[0]):
	case s.rest[0] == '"':
		for ; end < len(s.rest) && s.rest[end] != '"'; end++ {
			if s.rest[end] == '\\' {
				end++
			}
		}
		if end++; end > len(s.rest) {
			s.fail(errors.New("a string has no closing quote"))
			return left
		}
		if s.line > 0 {
			s.line += strings.Count(s.rest[:end], "\n")
		}
	default:
		for end < len(s.rest) && !isBlank(s.rest[end]) && !isBracket(s.rest[end]) && s.rest[end] != '"' && s.rest[end] != '#' {
			end++
		}
	}
	s.token, s.rest = s.rest[:end], s.rest[end:]
	return left
}

func (s *scanner) skipBlanks() {
	for s.rest != "" {
		switch c := s.rest[0]; {
		case c == '#':
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.rest = s.rest[len(comment):]
			continue
		case !isBlank(c):
			return
		case c == '\n' && s.line > 0:
			s.line++
		}
		s.rest = s.rest[1:]
	}
}

// skip moves past a token if it is next.
func (s *scanner) skip(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(token string) {
	if !s.skip(token) {
		s.expected(strconv.Quote(token))
	}
}

// word is a copy, so that a name does not keep the whole file in memory.
func (s *scanner) word(what string) string {
	if s.token == "" || isBracket(s.token[0]) || s.atString() || len(s.token) > limit.Name {
		s.expected(what)
	}
	return strings.Clone(s.next())
}

func (s *scanner) atString() bool { return strings.HasPrefix(s.token, `"`) }

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// literal adds the token to a field if it is a string, a boolean or a number.
func (s *scanner) literal(f *Field, room *limit.Budget) bool {
	switch {
	case s.token == "":
		return false
	case s.atString():
		f.Strings = append(f.Strings, strings.Clone(unescape.Replace(s.token[1:len(s.token)-1])))
		s.fail(room.Spend(limit.StringNumbers))
	case strings.IndexByte("0123456789+-.", s.token[0]) >= 0:
		v, err := parseNumber(s.token)
		f.Numbers = append(f.Numbers, v)
		s.fail(err)
	case strings.EqualFold(s.token, "TRUE"):
		f.Numbers = append(f.Numbers, 1)
	case strings.EqualFold(s.token, "FALSE"):
		f.Numbers = append(f.Numbers, 0)
	default:
		return false
	}
	s.fail(room.Spend(1))
	s.next()
	return true
}

func parseNumber(token string) (float64, error) {
	v, err := strconv.ParseFloat(token, 64)
	if err != nil && strings.ContainsAny(token, "xX") {
		var whole int64
		whole, err = strconv.ParseInt(token, 0, 64)
		v = float64(whole)
	}
	if err != nil && !errors.Is(err, strconv.ErrRange) || v != v {
		return 0, fmt.Errorf("%.40q is not a number", token)
	}
	return min(max(v, -limit.Magnitude), limit.Magnitude), nil
}

// ReadRaw reads an XML attribute as numbers or as a list of strings, in place.
func (p *Parser) ReadRaw(f *Field, asStrings bool) error {
	raw := f.Strings[0]
	f.Raw, f.Strings = false, nil
	if trimmed := strings.TrimSpace(raw); asStrings && trimmed != "" && trimmed[0] != '"' {
		f.Strings = []string{trimmed} // authors leave out the quotes round a single one
		return nil
	}
	s := scanner{rest: raw}
	for s.next(); s.token != ""; {
		if s.literal(f, &p.numbers) {
			continue
		}
		if asStrings {
			s.expected("a string in quotes")
		}
		s.expected("a number")
	}
	return s.err
}
