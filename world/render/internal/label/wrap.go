package label

import (
	"strings"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
)

const (
	// MaxBytes is how much of a text is looked at; scripts can set any length.
	MaxBytes = 512
	// maxOverdraw, in times a label's area, stops glyphs that pile up in one place.
	maxOverdraw = 12
)

// wrap breaks text into lines no wider than width, none of them blank. An
// ellipsis marks where text was left out.
func wrap(text string, face typeset.Face, width, most int) (lines []string) {
	rest := strings.TrimSpace(typeset.Clean(typeset.Cut(text, MaxBytes), false))
	for rest != "" && len(lines) < most {
		line, after := face.Break(rest, fixed.I(width))
		lines, rest = append(lines, line), strings.TrimSpace(after)
	}
	if last := len(lines) - 1; last >= 0 && (len(text) > MaxBytes || rest != "") {
		lines[last] = face.Shorten(lines[last], fixed.I(width), true)
	}
	return lines
}
