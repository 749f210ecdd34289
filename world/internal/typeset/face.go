package typeset

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

const ellipsis = "…"

// Face is fonts at a size. It measures texts of up to 64 KiB.
type Face struct {
	// Fonts are tried in order for each character. Only the last must be there.
	Fonts [3]*Font
	Size  fixed.Int26_6
}

// Glyph gives a letter that no font has without its accents, and failing that
// the last font's empty box.
func (f Face) Glyph(r rune) Glyph {
	g := f.exact(r)
	if g.index != 0 || !unicode.IsLetter(r) {
		return g
	}
	var spelt [utf8.UTFMax]byte
	if parts := norm.NFD.Properties(utf8.AppendRune(spelt[:0], r)).Decomposition(); parts != nil {
		base, _ := utf8.DecodeRune(parts)
		return f.exact(base)
	}
	return g
}

func (f Face) exact(r rune) (g Glyph) {
	for _, font := range f.Fonts {
		if font == nil {
			continue
		}
		if g = font.glyph(r); g.index != 0 {
			break
		}
	}
	return g
}

// Scale gives a length at the face's size.
func (f Face) Scale(l Length) fixed.Int26_6 {
	return fixed.Int26_6(min(int64(l)*int64(f.Size)/em, 1<<30))
}

// LineHeight is the distance between lines.
func (f Face) LineHeight() int { return (f.Size * 4 / 3).Round() }

// Baseline is how far down a box of that height a line of capitals is centred.
func (f Face) Baseline(height int) int { return ((fixed.I(height) + f.Size*45/64) / 2).Round() }

// Width measures one line.
func (f Face) Width(text string) fixed.Int26_6 {
	var sum Length
	for _, r := range text {
		sum += f.Glyph(r).Advance
	}
	return f.Scale(sum)
}

// Fit counts the bytes of text, up to any newline, that fit in a width.
func (f Face) Fit(text string, width fixed.Int26_6) int {
	var sum Length
	for i, r := range text {
		if sum += f.Glyph(r).Advance; r == '\n' || f.Scale(sum) > width {
			return i
		}
	}
	return len(text)
}

// Break takes a line off a text: at a newline, or else after the last word that
// fits, or else anywhere. The rest is always shorter than a text that is not empty.
func (f Face) Break(text string, width fixed.Int26_6) (line, rest string) {
	end := f.Fit(text, width)
	if end < len(text) && text[end] != '\n' && text[end] != ' ' {
		if word := strings.LastIndexAny(text[:end], " -"); word > 0 {
			end = word + 1
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
		}
	}
	return strings.TrimRight(text[:end], " "), strings.TrimPrefix(strings.TrimLeft(text[end:], " "), "\n")
}

// Shorten makes a line fit a width, with an ellipsis if it did not or if more follows.
func (f Face) Shorten(line string, width fixed.Int26_6, more bool) string {
	if !more && f.Fit(line, width) == len(line) {
		return line
	}
	return line[:f.Fit(line, width-f.Width(ellipsis))] + ellipsis
}

// Clean composes accents, which are not placed by themselves, and removes control
// and direction marks. Any space becomes a plain one, and so do newlines in oneLine.
func Clean(text string, oneLine bool) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~', r == '\n' && !oneLine:
			return r
		case r == '\r':
			return -1
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return r
	}, norm.NFC.String(text))
}

// Cut gives at most so many bytes of a text, in whole characters.
func Cut(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	end := max(bytes, 0)
	for end > max(0, bytes-utf8.UTFMax) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
