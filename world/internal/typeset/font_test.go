package typeset

import (
	"encoding/binary"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/math/fixed"
)

func mask(f *Font, r rune, size int) *image.Alpha {
	effort := math.MaxInt
	m, _ := f.glyph(r).Mask(fixed.I(size), 0, &effort)
	return m
}

func words(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(v))
	}
	return data
}

// record finds a table's line in a font's directory.
func record(file []byte, tag string) []byte {
	return file[strings.Index(string(file), tag):][:16]
}

func table(file []byte, tag string) []byte {
	return file[binary.BigEndian.Uint32(record(file, tag)[8:]):]
}

// forge is Go Mono with other outlines for the glyphs from A on.
func forge(t *testing.T, outlines func(a int) [][]byte) *Font {
	t.Helper()
	file, a := slices.Clone(gomono.TTF), int(Mono().glyph('A').index)
	glyf, loca := table(file, "glyf"), table(file, "loca")
	if binary.BigEndian.Uint16(table(file, "head")[50:]) != 1 {
		t.Fatal("the font's offsets are no longer long ones")
	}
	at := int(binary.BigEndian.Uint32(loca[4*a:]))
	for i, outline := range outlines(a) {
		at += copy(glyf[at:], outline)
		binary.BigEndian.PutUint32(loca[4*(a+i+1):], uint32(at))
	}
	f, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func compound(of, copies int) []byte {
	const asOffsets, more = 0x02, 0x20
	return slices.Concat(words(-1, 0, 0, 0, 0), slices.Repeat(words(asOffsets|more, of, 0), copies-1), words(asOffsets, of, 0))
}

func triangle(side int) []byte {
	return slices.Concat(words(1, 0, 0, 0, 0, 2, 0), []byte{1, 1, 1}, words(0, side, -side, 0, 0, side))
}

func TestAGlyphBeyondTheLimitsIsBlank(t *testing.T) {
	for name, c := range map[string]struct {
		outlines func(a int) [][]byte
		drawn    bool
	}{
		"an honest compound": {func(a int) [][]byte { return [][]byte{compound(a+1, 3), triangle(1000)} }, true},
		"huge":               {func(int) [][]byte { return [][]byte{triangle(30000)} }, false},
		"part of itself":     {func(a int) [][]byte { return [][]byte{compound(a, 8)} }, false},
		"millions of parts": {func(a int) (all [][]byte) {
			for i := range 7 {
				all = append(all, compound(a+i+1, 9))
			}
			return append(all, triangle(1000))
		}, false},
		"millions of points in a few bytes": {func(a int) [][]byte {
			const onCurveUnmovedRepeated = 0x39
			return [][]byte{compound(a+1, 60), slices.Concat(words(1, 0, 0, 0, 0, 65535, 0), slices.Repeat([]byte{onCurveUnmovedRepeated, 255}, 256))}
		}, false},
	} {
		f := forge(t, c.outlines)
		if drawn := mask(f, 'A', 20) != nil; drawn != c.drawn {
			t.Errorf("%s: drawn is %v", name, drawn)
		}
		if strings.HasPrefix(name, "millions") && f.file.left >= 0 {
			t.Errorf("%s: it was read to the end", name)
		}
		if mask(f, 'z', 20) == nil {
			t.Errorf("%s: the other glyphs are lost", name)
		}
	}
}

func TestACollectionGivesItsFirstFont(t *testing.T) {
	const header = 16
	file := slices.Concat([]byte("ttcf"), words(1, 0, 0, 1, 0, header), gomono.TTF)
	for i := range int(binary.BigEndian.Uint16(gomono.TTF[4:])) {
		offset := file[header+12+16*i+8:]
		binary.BigEndian.PutUint32(offset, binary.BigEndian.Uint32(offset)+header)
	}
	f, err := Parse(file)
	if err != nil || !slices.Equal(mask(f, 'Ж', 20).Pix, mask(Mono(), 'Ж', 20).Pix) {
		t.Errorf("it draws differently, or fails: %v", err)
	}
}

func TestNewGlyphsWaitWhenEffortIsSpent(t *testing.T) {
	f, _ := Parse(gomono.TTF)
	effort := 1
	drawn := func(r rune) bool {
		m, _ := f.glyph(r).Mask(fixed.I(20), 0, &effort)
		return m != nil
	}
	if got := []bool{drawn('a'), drawn('b'), drawn('a')}; !slices.Equal(got, []bool{true, false, true}) {
		t.Errorf("a, b and a again are drawn: %v", got)
	}
}

func TestAFontKeepsBoundedMemory(t *testing.T) {
	f, _ := Parse(gomono.TTF)
	for r := range rune(2 * maxRunes) {
		f.glyph(r)
	}
	for size := MaxSize - 60; size <= MaxSize; size++ {
		mask(f, 'W', size)
	}
	held := 0
	for _, m := range f.masks {
		held += len(m.Pix)
	}
	if len(f.glyphs) > maxRunes || held > maxMaskBytes || held == 0 {
		t.Errorf("it holds %d runes, and %d bytes of masks", len(f.glyphs), held)
	}
}

// FuzzParse damages a font in one place, or reads the damage as a font.
func FuzzParse(f *testing.F) {
	f.Add(uint32(0), []byte("OTTO"))
	f.Add(uint32(4), []byte{0xff, 0xff})
	f.Add(uint32(0), []byte("ttcf\x00\x01\x00\x00\x00\x00\x00\x01\xff\xff\xff\xff"))
	f.Add(uint32(9000), compound(36, 40))
	f.Fuzz(func(_ *testing.T, at uint32, damage []byte) {
		file := slices.Clone(gomono.TTF)
		copy(file[int(at)%len(file):], damage)
		for _, data := range [][]byte{file, damage} {
			if font, err := Parse(data); err == nil {
				for _, r := range "Ax%éЖ\U00010FFF" {
					mask(font, r, 30)
				}
			}
		}
	})
}
