package ui

import (
	"image"
	"image/color"

	"paranode/world/internal/typeset"
)

// Kind is what an object is.
type Kind uint8

// The kinds. Only a Container has children.
const (
	Container Kind = iota
	Text
	Button
	EditBox
	List
	Image
)

// Align is where text goes along an axis of its box.
type Align uint8

// The alignments.
const (
	Start Align = iota
	Middle
	End
)

// Font is a TrueType or OpenType font.
type Font = typeset.Font

// ParseFont reads a font that may be a stranger's, and goes on using data.
func ParseFont(data []byte) (*Font, error) { return typeset.Parse(data) }

// BuiltinFont gives "regular", "bold" or "mono", and nil for any other name.
func BuiltinFont(name string) *Font {
	switch name {
	case "regular":
		return typeset.Regular()
	case "bold":
		return typeset.Bold()
	case "mono":
		return typeset.Mono()
	}
	return nil
}

// Picture is an image, stretched over a box.
type Picture struct {
	// Image is never changed. It is nil while it is on its way.
	Image *image.NRGBA
	// Part is all of it if empty.
	Part image.Rectangle
	// Margins are the pixels at the left, top, right and bottom that are drawn a
	// unit each, however large the box.
	Margins [4]int
	Nearest bool
	// Halvings is how often Image has been halved. Part and Margins count the
	// pixels that it had before.
	Halvings uint8
}

// halved has Part and Margins in the pixels of Image. A part is rounded inwards
// if it is large enough, to keep its neighbours out.
func (p Picture) halved() Picture {
	down := func(v int) int { return v >> p.Halvings }
	up := func(v int) int { return -down(-v) }
	span := func(from, to int) (int, int) {
		if up(from) < down(to) {
			return up(from), down(to)
		}
		return down(from), down(from) + 1
	}
	if !p.Part.Empty() {
		p.Part.Min.X, p.Part.Max.X = span(p.Part.Min.X, p.Part.Max.X)
		p.Part.Min.Y, p.Part.Max.Y = span(p.Part.Min.Y, p.Part.Max.Y)
	}
	for i, margin := range p.Margins {
		p.Margins[i] = up(margin)
	}
	p.Halvings = 0
	return p
}

// Paint is a color that the theme chooses unless it is Set.
type Paint struct {
	color.NRGBA
	Set bool
}

func (p Paint) or(theme color.NRGBA) color.NRGBA {
	if p.Set {
		return p.NRGBA
	}
	return theme
}

// Style is all of an object that only a script changes. Its numbers must be
// within the limits.
type Style struct {
	Place
	// Z orders siblings, the greatest on top. Of equals the last attached is.
	Z                int
	Hidden, Disabled bool
	// Clickable makes any kind of object take the pointer.
	Clickable bool
	// Skipped keeps Tab and the d-pad from stopping at it.
	Skipped bool

	Background Paint
	Picture    Picture
	// Radius is of its corners. It is the theme's if negative.
	Radius int

	// Color is its text's. For a Container and an Image it also tints the picture.
	Color            Paint
	Font             *Font
	FontSize         int
	Align, VertAlign Align

	// Placeholder shows in an empty EditBox, and MaxLength is its most characters.
	Placeholder string
	MaxLength   int
}

// DefaultStyle is that of a new object.
func DefaultStyle(kind Kind) Style {
	s := Style{Radius: -1, FontSize: defaultFontSize, MaxLength: MaxLine}
	if kind == Button || kind == Image {
		s.Align, s.VertAlign = Middle, Middle
	}
	return s
}
