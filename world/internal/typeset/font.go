// Package typeset measures, wraps and rasterises plain text, one glyph to a
// character from left to right. Its measures are whole numbers, the same on every
// processor. A font may be a stranger's: whatever its bytes, the work is bounded.
package typeset

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
)

// The built-in fonts, which cover Latin, Greek and Cyrillic.
var (
	Regular = builtin(goregular.TTF)
	Medium  = builtin(gomedium.TTF)
	Bold    = builtin(gobold.TTF)
	Mono    = builtin(gomono.TTF)
)

func builtin(data []byte) func() *Font {
	return sync.OnceValue(func() *Font {
		f, err := Parse(data)
		if err != nil {
			panic("typeset: a built-in font is unusable: " + err.Error())
		}
		return f
	})
}

// Font is a TrueType or OpenType font. It is safe for use by several goroutines.
type Font struct {
	mu     sync.Mutex
	file   meter
	sfnt   *sfnt.Font
	buffer sfnt.Buffer
	// xHeight is in ems' units, and zero if there is no x.
	xHeight int

	glyphs    map[rune]Glyph
	masks     map[maskKey]*image.Alpha
	maskBytes int
}

// Glyph is how one font shows one character.
type Glyph struct {
	font    *Font
	index   sfnt.GlyphIndex
	Advance Length
}

// Length is a distance along a line, for text of any size.
type Length int32

// Parse reads a font, or the first of a collection, which goes on using data.
func Parse(data []byte) (*Font, error) {
	f := &Font{file: newMeter(data), glyphs: map[rune]Glyph{}, masks: map[maskKey]*image.Alpha{}}
	err := f.read(parseBudget, func() (err error) {
		f.sfnt, err = f.file.parse()
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("not a usable TrueType or OpenType font: %w", err)
	}
	if x := f.glyph('x'); x.index != 0 {
		f.xHeight = -int(f.outline(x.index).Bounds().Min.Y)
	}
	return f, nil
}

// Describe gives its full name, or "" if that cannot be read, and counts its glyphs.
func (f *Font) Describe() (name string, glyphs int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = f.read(parseBudget, func() (err error) {
		name, err = f.sfnt.Name(&f.buffer, sfnt.NameIDFull)
		return err
	})
	return name, f.sfnt.NumGlyphs()
}

// read runs a call of sfnt, which is not hardened against malformed files.
func (f *Font) read(budget int, call func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it is malformed")
		}
		if err != nil {
			f.buffer = sfnt.Buffer{} // which may have grown large
		}
	}()
	f.file.left = budget
	return call()
}

// glyph has index zero, the font's mark for what it lacks, if there is none.
func (f *Font) glyph(r rune) Glyph {
	f.mu.Lock()
	defer f.mu.Unlock()
	g, known := f.glyphs[r]
	if !known {
		if len(f.glyphs) == maxRunes {
			clear(f.glyphs)
		}
		g = f.lookUp(r)
		f.glyphs[r] = g
	}
	return g
}

func (f *Font) lookUp(r rune) Glyph {
	g := Glyph{font: f}
	_ = f.read(glyphBudget, func() error { // what cannot be read is lacking
		index, err := f.sfnt.GlyphIndex(&f.buffer, r)
		if err != nil {
			return err
		}
		advance, err := f.sfnt.GlyphAdvance(&f.buffer, index, em, font.HintingNone)
		if err == nil {
			g.index, g.Advance = index, Length(min(max(advance, 0), Reach*em))
		}
		return err
	})
	return g
}

// outline is empty for a glyph that is broken or beyond the limits. It lasts
// until the next read.
func (f *Font) outline(index sfnt.GlyphIndex) (segments sfnt.Segments) {
	err := f.read(glyphBudget, func() (err error) {
		segments, err = f.sfnt.LoadGlyph(&f.buffer, index, em, nil)
		return err
	})
	if err != nil || len(segments) > maxSegments {
		return nil
	}
	if b := segments.Bounds(); min(b.Min.X, b.Min.Y) < -Reach*em || max(b.Max.X, b.Max.Y) > Reach*em {
		return nil
	}
	return segments
}
