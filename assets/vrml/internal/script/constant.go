package script

import (
	"fmt"
	"slices"
	"strings"

	"paranode/assets/vrml/internal/graph"
)

const (
	// A Lua function has 2^18 constants. Lists get half of the main one's, and after
	// that functions of their own, each of so many numbers or strings.
	maxConstants = 1 << 17
	// longText is written once, however many instances have it.
	longText = 1024
)

// fits reports whether the main function has room for a list's constants, and takes it.
func (w *writer) fits(v graph.Value) bool {
	if len(w.numbers)+len(w.texts)+len(v.Numbers)+len(v.Strings) > maxConstants {
		return false
	}
	for _, number := range v.Numbers {
		w.numbers[number] = true
	}
	for _, text := range v.Strings {
		w.texts[text] = true
	}
	return true
}

// apart writes a list as a list of lists, each made by a function.
func apart(items []string, kind graph.Kind, depth int) string {
	var lists []string
	for some := range slices.Chunk(items, maxConstants/kind.Width) {
		lists = append(lists, "(function() return "+list(some, kind, depth)+" end)()")
	}
	return "{" + strings.Join(lists, ", ") + "}"
}

// text writes a string, or names the part that has it.
func (w *writer) text(text string) string {
	if len(text) < longText {
		return Quote(text)
	}
	if w.long[text] == "" {
		w.spend(len(text))
		w.long[text] = w.part(Quote(text))
	}
	return w.long[text]
}

// part puts an expression in a statement of its own, and gives its name.
func (w *writer) part(expression string) string {
	name := fmt.Sprintf("parts[%d]", len(w.parts)+1)
	w.parts = append(w.parts, name+" = "+expression+"\n")
	return name
}
