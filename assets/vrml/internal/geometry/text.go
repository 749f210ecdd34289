package geometry

import (
	"slices"
	"strings"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/graph"
)

// ascent is the share of a line's height that is above its baseline.
const ascent = 0.8

// Any number of Texts may share a FontStyle, so only this much of it is read:
// more families than a file falls back on, and more bytes than "BOLDITALIC".
const maxFamilies, maxStyle = 16, 32

// line is one string of a Text, measured in units of the font's size.
type line struct {
	glyphs []*glyph
	// length is what it takes, once its glyphs are stretched along it.
	length, stretch float64
}

func (b *builder) text() {
	style := b.node.Child("fontStyle")
	if !style.Is("FontStyle") {
		style = graph.Default("FontStyle")
	}
	size, spacing, horizontal := style.Number("size"), style.Number("spacing"), style.Bool("horizontal")
	if size <= 0 {
		return
	}
	lines := b.measure(style, size, horizontal)
	var justify [2]string
	copy(justify[:], style.Strings("justify"))
	// Along a line, and from each line to the next, the reading goes with or against an axis.
	major, minor := sign(style.Bool("leftToRight")), -sign(style.Bool("topToBottom"))
	if !horizontal {
		major, minor = minor, major
	}
	for i, l := range lines {
		across := start(minor, float64(float64(i)*spacing)-float64(shareOf(justify[1])*(float64(float64(len(lines)-1)*spacing)+1)), 1)
		if horizontal && minor < 0 && (justify[1] == "" || justify[1] == "FIRST") {
			across += ascent
		}
		gone := -float64(shareOf(justify[0]) * l.length)
		for _, g := range l.glyphs {
			step := float64(g.step(horizontal) * l.stretch)
			if along := start(major, gone, step); horizontal {
				b.glyph(g, along, across+(1-ascent), l.stretch, 1, size)
			} else {
				b.glyph(g, across+float64((1-g.advance)/2), along+float64((1-ascent)*l.stretch), 1, l.stretch, size)
			}
			gone += step
		}
	}
}

func sign(positive bool) float64 {
	if positive {
		return 1
	}
	return -1
}

// start is the lower end of what takes up so much, so far along a way.
func start(way, gone, takes float64) float64 {
	if way > 0 {
		return gone
	}
	return -gone - takes
}

func shareOf(justify string) float64 {
	switch justify {
	case "MIDDLE":
		return 0.5
	case "END":
		return 1
	}
	return 0
}

func (g *glyph) step(horizontal bool) float64 {
	if horizontal {
		return g.advance
	}
	return 1
}

func (b *builder) measure(style *graph.Node, size float64, horizontal bool) (lines []line) {
	families, slant := style.Strings("family"), style.Text("style")
	families, slant = families[:min(len(families), maxFamilies)], slant[:min(len(slant), maxStyle)]
	face := typefaceFor(slices.Contains(families, "TYPEWRITER"), strings.Contains(slant, "BOLD"), strings.Contains(slant, "ITALIC"))
	lengths, longest := b.node.Numbers("length"), 0.0
	for i, text := range b.node.Strings("string") {
		if !b.afford(float64(len(text)+1), true) {
			return nil
		}
		l := line{stretch: 1}
		for _, letter := range text {
			g := face.glyph(max(letter, ' '))
			if g.missing {
				b.warnings.Add("Text has letters that the font lacks: it has Latin, Greek and Cyrillic")
			}
			l.glyphs, l.length = append(l.glyphs, g), l.length+g.step(horizontal)
		}
		if i < len(lengths) && lengths[i] > 0 && l.length > 0 {
			l.length, l.stretch = lengths[i]/size, lengths[i]/size/l.length
		}
		lines, longest = append(lines, l), max(longest, l.length)
	}
	if most := b.node.Number("maxExtent") / size; most > 0 && longest > most {
		for i, l := range lines {
			lines[i].length, lines[i].stretch = l.length*most/longest, l.stretch*most/longest
		}
	}
	return lines
}

func (b *builder) glyph(g *glyph, x, y, wide, high, size float64) {
	for _, slice := range g.slices {
		if b.err != nil {
			return
		}
		var corners []corner
		for _, p := range slice {
			s, t := x+float64(p[0]*wide), y+float64(p[1]*high)
			corners = append(corners, b.add(spatial.Vector{s * size, t * size}, spatial.Vector{2: 1}, s, t))
		}
		b.polygon(corners...)
	}
}
