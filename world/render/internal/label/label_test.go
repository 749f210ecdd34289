package label

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
)

func draw(s Spec) *image.RGBA {
	effort := math.MaxInt
	return s.Draw(&effort)
}

func TestWrap(t *testing.T) {
	face := typeset.Face{Fonts: [3]*typeset.Font{2: typeset.Mono()}, Size: fixed.I(10)}
	for text, want := range map[string][]string{
		" \t\n\x00":            nil,
		"ring the old bell":    {"ring the", "old bell"},
		"one\r\n\ntwo":         {"one", "two"},
		"unbreakable":          {"unbreaka", "ble"},
		"e\u0301\u202e\x1b!":   {"é!"},
		"1\n2\n3\n12345678\n5": {"1", "2", "3", "1234567…"},
		strings.Repeat(" ", MaxBytes-3) + "ééé": {"é…"},
	} {
		if got := wrap(text, face, face.Width("12345678").Ceil(), 4); !slices.Equal(got, want) {
			t.Errorf("%.30q gives %q, want %q", text, got, want)
		}
	}
}

func TestLatinGreekAndCyrillicHaveGlyphs(t *testing.T) {
	missing := draw(Spec{Text: "\U00010FFF", Size: 20, Width: 100})
	for _, letter := range []string{"ß", "ő", "λ", "ή", "Ж", "ї"} {
		img := draw(Spec{Text: letter, Size: 20, Width: 100})
		if bytes.Equal(img.Pix, missing.Pix) || slices.Max(img.Pix) != 255 {
			t.Errorf("%s is not drawn", letter)
		}
	}
}

func TestABubbleHasATailInTheMiddle(t *testing.T) {
	img := draw(Spec{Text: "Hello there", Bubble: true, Size: 20, Width: 300})
	middle, low := img.Rect.Dx()/2, img.Rect.Dy()-7
	if tail, beside := img.RGBAAt(middle, low), img.RGBAAt(middle-12, low); tail.R != paper.R || beside.A != 0 {
		t.Errorf("the tail is %v, and beside it is %v", tail, beside)
	}
}

func FuzzDraw(f *testing.F) {
	f.Add("Rung 3 times", 300, false)
	f.Add(strings.Repeat("W\xff", 400), -5, false)
	f.Add(strings.Repeat("W ", 400), 200, true)
	f.Fuzz(func(t *testing.T, text string, width int, bubble bool) {
		spec := Spec{Text: text, Bubble: bubble, Size: 12, Width: width % 500}
		if img := draw(spec); img != nil && img.Rect.Dx()*img.Rect.Dy() > spec.Area() {
			t.Errorf("%v is over the promised %d pixels", img.Rect, spec.Area())
		}
	})
}
