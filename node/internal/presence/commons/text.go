package commons

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes text one line of valid UTF-8, of at most MaxText bytes, with no
// control characters and none that change the direction of writing.
func Clean(text string) string {
	var b strings.Builder
	marks := 0
	for _, r := range text[:min(len(text), 4*MaxText)] {
		if marks++; !unicode.IsMark(r) {
			marks = 0
		}
		switch {
		case r == '\t', r == '\n', r == '\r', r == '\u0085', unicode.In(r, unicode.Zl, unicode.Zp):
			r = ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), marks > 2*maxMarks:
			continue
		}
		if b.Len()+utf8.RuneLen(r) > MaxText {
			break
		}
		b.WriteRune(r)
	}
	return strings.TrimSpace(b.String())
}

// plain reports whether text is a name that can be shown as it is.
func plain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool {
		return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	})
}

func validNode(node string) bool { return node != "" && len(node) <= MaxNode && plain(node) }
