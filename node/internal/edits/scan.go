package edits

import (
	"fmt"
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	word tokenKind = iota // a name, a keyword or a number
	quoted
	comment
	sign
)

type token struct {
	kind tokenKind
	// text is as written, but for a quoted string, where it is the value.
	text       string
	start, end int
}

func (t token) is(text string) bool { return t.kind != quoted && t.text == text }

// faultAt names the line that an offset is on.
func faultAt(source string, at int, what string) error {
	return fmt.Errorf("%d: %s", 1+strings.Count(source[:at], "\n"), what)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func inWord(c byte) bool { return isDigit(c) || c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// scan splits Lua into tokens, closely enough to tell code from strings and comments.
func scan(source string) (tokens []token, err error) {
	for at := 0; at < len(source); {
		rest := source[at:]
		t, length := token{kind: sign, start: at}, 1
		switch c := rest[0]; {
		case c <= ' ':
			at++
			continue
		case strings.HasPrefix(rest, "--"):
			if t.kind, length = comment, longBracket(rest[2:]); length > 0 {
				length += 2
			} else if length == 0 {
				line, _, _ := strings.Cut(rest, "\n")
				length = len(line)
			}
		case c == '"' || c == '\'':
			t.kind = quoted
			t.text, length = unquote(rest)
		case c == '[':
			// A long string is left as a sign, which no edit has.
			if long := longBracket(rest); long != 0 {
				length = long
			}
		case inWord(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
			t.kind, length = word, wordLength(rest)
		}
		if length < 0 {
			return nil, faultAt(source, at, "a string or a comment is not closed")
		}
		if at += length; t.kind != quoted {
			t.text = rest[:length]
		}
		t.end = at
		tokens = append(tokens, t)
	}
	return tokens, nil
}

func wordLength(text string) (n int) {
	number := isDigit(text[0]) || text[0] == '.'
	for n < len(text) && (inWord(text[n]) || number && (text[n] == '.' || (text[n] == '-' || text[n] == '+') && text[n-1]|0x20 == 'e')) {
		n++
	}
	return n
}

// longBracket measures [[this]] or [==[this]==]. It gives 0 for other text, and -1 if
// there is no end.
func longBracket(text string) int {
	inner, opens := strings.CutPrefix(text, "[")
	level := len(inner) - len(strings.TrimLeft(inner, "="))
	if !opens || !strings.HasPrefix(inner[level:], "[") {
		return 0
	}
	end := strings.Index(text[level+2:], "]"+inner[:level]+"]")
	if end < 0 {
		return -1
	}
	return end + 2*(level+2)
}

// unquote reads the string that text starts with. Its length is -1 if it has no end.
func unquote(text string) (value string, length int) {
	var out []byte
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		c := text[i]
		if c == text[0] {
			return string(out), i + 1
		}
		if c == '\\' && i+1 < len(text) {
			i++
			digits := 0
			for digits < 3 && i+digits < len(text) && isDigit(text[i+digits]) {
				digits++
			}
			if c = text[i]; digits > 0 {
				code, _ := strconv.Atoi(text[i : i+digits])
				c, i = byte(code), i+digits-1
			} else if at := strings.IndexByte("abfnrtv", c); at >= 0 {
				c = "\a\b\f\n\r\t\v"[at]
			}
		}
		out = append(out, c)
	}
	return "", -1
}

// nesting is how a token changes the depth of blocks and brackets.
func (t token) nesting() int {
	if t.kind != quoted {
		switch t.text {
		case "(", "{", "[", "function", "do", "if", "repeat":
			return 1
		case ")", "}", "]", "end", "until":
			return -1
		}
	}
	return 0
}

// leadsOn reports whether an expression must follow the token.
func (t token) leadsOn() bool {
	return t.is("and") || t.is("or") || t.is("not") || t.is("while") || t.is("in") || t.is("until") ||
		t.kind == sign && len(t.text) == 1 && !strings.ContainsAny(t.text, ")}];")
}
