package model

import (
	"strings"
	"unicode/utf8"
)

// Excerpt copies at most so many bytes of a text, in whole characters. It copies
// because a decoder's text may be a slice of its whole file.
func Excerpt(text string, bytes int) string {
	end := min(len(text), bytes)
	for end < len(text) && end > max(0, bytes-utf8.UTFMax) && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.Clone(text[:end])
}

func (r *Rig) cutNames() {
	for i := range r.Nodes {
		r.Nodes[i].Name = Excerpt(r.Nodes[i].Name, maxName)
	}
	for i := range r.Clips {
		r.Clips[i].Name = Excerpt(r.Clips[i].Name, maxName)
	}
}
