// Package excerpt bounds the texts that a decoded asset keeps from its file.
package excerpt

import (
	"strings"
	"unicode/utf8"
)

// Of copies at most so many bytes of a text, in whole characters. It copies
// because a decoder's text may be a slice of its whole file.
func Of(text string, bytes int) string {
	end := min(len(text), bytes)
	for end < len(text) && end > max(0, bytes-utf8.UTFMax) && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.Clone(text[:end])
}
