package geometry

import (
	"cmp"
	"slices"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	// outlineSize is the size at which outlines are asked for, and lineHeight that
	// of a line of them, which is what a FontStyle's size measures.
	outlineSize = fixed.Int26_6(2048)
	lineHeight  = 1.15 * float64(outlineSize)
	// curveSteps straight edges stand for a curve, of which an O has eight a side.
	curveSteps = 3
)

// glyph is a letter, cut across into convex slices. Its origin is on the baseline.
type glyph struct {
	slices  [][][2]float64
	advance float64
	missing bool
}

// typeface keeps the glyphs that have been cut, of which a font has a few hundred.
type typeface struct {
	mu     sync.Mutex
	data   []byte
	font   *sfnt.Font
	glyphs map[sfnt.GlyphIndex]*glyph
}

var regular, bold, italic, boldItalic, typewriter = &typeface{data: goregular.TTF}, &typeface{data: gobold.TTF},
	&typeface{data: goitalic.TTF}, &typeface{data: gobolditalic.TTF}, &typeface{data: gomono.TTF}

func typefaceFor(isTypewriter, isBold, isItalic bool) *typeface {
	switch {
	case isTypewriter:
		return typewriter
	case isBold && isItalic:
		return boldItalic
	case isBold:
		return bold
	case isItalic:
		return italic
	}
	return regular
}

// glyph ignores errors, since the fonts are built in.
func (t *typeface) glyph(letter rune) *glyph {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.font == nil {
		t.font, _ = sfnt.Parse(t.data)
		t.glyphs = map[sfnt.GlyphIndex]*glyph{}
	}
	index, _ := t.font.GlyphIndex(nil, letter)
	if t.glyphs[index] == nil {
		advance, _ := t.font.GlyphAdvance(nil, index, outlineSize, font.HintingNone)
		outline, _ := t.font.LoadGlyph(nil, index, outlineSize, nil)
		t.glyphs[index] = &glyph{slices: slice(edgesOf(outline)), advance: float64(advance) / lineHeight, missing: index == 0}
	}
	return t.glyphs[index]
}

// edge goes up from low to high. Its winding says which way the outline went.
type edge struct {
	low, high [2]float64
	winding   int
}

func (e *edge) at(y float64) float64 {
	return e.low[0] + (e.high[0]-e.low[0])*(y-e.low[1])/(e.high[1]-e.low[1])
}

// edgesOf flattens a TrueType outline, whose curves are all quadratic.
func edgesOf(outline sfnt.Segments) (edges []edge) {
	point := func(p fixed.Point26_6) [2]float64 {
		return [2]float64{float64(p.X) / lineHeight, float64(-p.Y) / lineHeight}
	}
	between := func(a, b [2]float64, t float64) [2]float64 {
		return [2]float64{a[0] + float64((b[0]-a[0])*t), a[1] + float64((b[1]-a[1])*t)}
	}
	var pen [2]float64
	draw := func(to [2]float64) {
		if to[1] > pen[1] {
			edges = append(edges, edge{pen, to, 1})
		} else if to[1] < pen[1] {
			edges = append(edges, edge{to, pen, -1})
		}
		pen = to
	}
	for _, s := range outline {
		switch from, next, end := pen, point(s.Args[0]), point(s.Args[1]); s.Op {
		case sfnt.SegmentOpMoveTo:
			pen = next
		case sfnt.SegmentOpQuadTo:
			for step := 1.0; step < curveSteps; step++ {
				t := step / curveSteps
				draw(between(between(from, next, t), between(next, end, t), t))
			}
			draw(end)
		default:
			draw(next)
		}
	}
	return edges
}

// slice cuts at every corner's height, which deals with holes as with all else,
// and joins the trapezia that lie between the same two edges.
func slice(edges []edge) (all [][][2]float64) {
	var heights []float64
	for _, e := range edges {
		heights = append(heights, e.low[1], e.high[1])
	}
	slices.Sort(heights)
	heights = slices.Compact(heights)
	type sides struct {
		left, right *edge
		top         float64
	}
	open := map[sides]int{}
	for i := 1; i < len(heights); i++ {
		bottom, top := heights[i-1], heights[i]
		var crossing []*edge
		for j := range edges {
			if e := &edges[j]; e.low[1] <= bottom && e.high[1] >= top {
				crossing = append(crossing, e)
			}
		}
		slices.SortStableFunc(crossing, func(a, b *edge) int { return cmp.Compare(a.at(bottom)+a.at(top), b.at(bottom)+b.at(top)) })
		for j, winding := 0, 0; j+1 < len(crossing); j++ {
			left, right := crossing[j], crossing[j+1]
			if winding += left.winding; winding == 0 {
				continue
			}
			at, continues := open[sides{left, right, bottom}]
			if !continues {
				at, all = len(all), append(all, [][2]float64{{left.at(bottom), bottom}, {right.at(bottom), bottom}, {}, {}})
			}
			all[at][2], all[at][3] = [2]float64{right.at(top), top}, [2]float64{left.at(top), top}
			open[sides{left, right, top}] = at
		}
	}
	return all
}
