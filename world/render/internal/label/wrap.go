package label

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// MaxBytes is how much of a text is looked at; scripts can set any length.
	MaxBytes = 512
	// maxLines keeps a label from covering the scene.
	maxLines = 4
	ellipsis = "…"
)

// wrap breaks text into lines no wider than width: at newlines, then at spaces,
// then anywhere. An ellipsis marks where text was left out.
func wrap(text string, width int, measure func(string) int) []string {
	cut := len(text) > MaxBytes
	rest := []rune(clean(text))
	var lines []string
	for len(rest) > 0 && len(lines) < maxLines {
		end := lineEnd(rest, width, measure)
		lines = append(lines, strings.TrimSpace(string(rest[:end])))
		rest = []rune(strings.TrimSpace(string(rest[end:])))
	}
	if len(lines) > 0 && (cut || len(rest) > 0) {
		last := []rune(lines[len(lines)-1])
		lines[len(lines)-1] = string(last[:lineEnd(last, width-measure(ellipsis), measure)]) + ellipsis
	}
	return lines
}

// lineEnd counts the runes that make the next line: always at least one.
func lineEnd(text []rune, width int, measure func(string) int) int {
	used, space := 0, 0
	for i, r := range text {
		if r == '\n' {
			return i
		}
		if r == ' ' {
			space = i
		}
		if used += measure(string(r)); used > width && i > 0 {
			if space > 0 {
				return space
			}
			return i
		}
	}
	return len(text)
}

// clean bounds the text, composes its accents, which the font cannot place by
// themselves, and removes what is not to be seen.
func clean(text string) string {
	if len(text) > MaxBytes {
		end := MaxBytes
		for end > MaxBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, norm.NFC.String(text)))
}
