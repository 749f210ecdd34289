package obj

import (
	"fmt"
	"iter"
	"strings"

	"paranode/assets/internal/intake"
)

// polypaint is the comment in which ZBrush writes vertex colours.
const polypaint = "#mrgb"

// statement is a line of an OBJ or MTL file, with those that continue it.
type statement struct {
	line          int
	keyword, rest string // the keyword is in lower case
}

func statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		number := 0
		next := func() (line string) {
			number++
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				end = len(text)
			}
			line, text = text[:end], strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
			return strings.TrimFunc(line, blank)
		}
		for text != "" {
			line := next()
			s := statement{line: number}
			if strings.HasSuffix(line, `\`) && line[0] != '#' {
				var joined strings.Builder
				for ; strings.HasSuffix(line, `\`); line = next() {
					joined.WriteString(line[:len(line)-1] + " ")
				}
				line = strings.TrimFunc(joined.String()+line, blank)
			}
			s.keyword, s.rest = cutWord(line)
			s.keyword = strings.ToLower(s.keyword)
			if line != "" && (line[0] != '#' || s.keyword == polypaint) && !yield(s) {
				return
			}
		}
	}
}

// blank takes in the padding and end marks of old tools, the no-break spaces of
// web pages, and the byte order marks within files that were joined.
func blank(r rune) bool { return r <= ' ' || r == '\u00a0' || r == '\ufeff' }

func cutWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, blank); end >= 0 {
		return text[:end], strings.TrimLeftFunc(text[end:], blank)
	}
	return text, ""
}

// numbers fills dst from the text, as far as a comment, and says how many it read.
func numbers(dst []float64, text string) (n int, err error) {
	for ; n < len(dst) && text != "" && text[0] != '#'; n++ {
		var word string
		word, text = cutWord(text)
		x, ok := number(word)
		if before, _, comment := strings.Cut(word, "#"); !ok && comment {
			x, ok = number(before)
			text = ""
		}
		if !ok {
			return n, fmt.Errorf("%.40q is not a number", word)
		}
		dst[n] = x
	}
	return n, nil
}

// number allows a comma after a number, and one for its point: tools that print
// by the user's locale do that, and none groups thousands.
func number(word string) (float64, bool) {
	return intake.Number(strings.Replace(strings.TrimSuffix(word, ","), ",", ".", 1))
}

// fileName strips quotes, or a comment after the extension. Elsewhere a # is part
// of the name, as in 3ds Max's "Map #1.png".
func fileName(text string) string {
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		name, _, _ := strings.Cut(quoted, `"`)
		return name
	}
	for dot, i := false, 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '.' || c == '/' || c == '\\':
			dot = c == '.'
		case dot && c == '#' && text[i-1] <= ' ':
			return strings.TrimRightFunc(text[:i], blank)
		}
	}
	return text
}

func uncommented(text string) string {
	for i := 1; i < len(text); i++ {
		if text[i] == '#' && text[i-1] <= ' ' {
			return strings.TrimRightFunc(text[:i], blank)
		}
	}
	return text
}
