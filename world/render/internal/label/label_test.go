package label

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		" \t\n\x00":            nil,
		"ring the old bell":    {"ring the", "old bell"},
		"one\r\ntwo":           {"one", "two"},
		"unbreakable":          {"unbreaka", "ble"},
		"e\u0301\u202e\x1b!":   {"é!"},
		"1\n2\n3\n12345678\n5": {"1", "2", "3", "1234567…"},
		strings.Repeat(" ", MaxBytes-3) + "ééé": {"é…"},
	} {
		if got := wrap(text, 8, utf8.RuneCountInString); !slices.Equal(got, want) {
			t.Errorf("%.30q gives %q, want %q", text, got, want)
		}
	}
}

func TestLatinGreekAndCyrillicHaveGlyphs(t *testing.T) {
	missing := Spec{Text: "\U00010FFF", Size: 20, Width: 100}.Draw()
	for _, letter := range []string{"ß", "ő", "λ", "ή", "Ж", "ї"} {
		img := Spec{Text: letter, Size: 20, Width: 100}.Draw()
		if bytes.Equal(img.Pix, missing.Pix) || slices.Max(img.Pix) != 255 {
			t.Errorf("%s is not drawn", letter)
		}
	}
}

func FuzzDraw(f *testing.F) {
	f.Add("Rung 3 times", 300)
	f.Add(strings.Repeat("W\xff", 400), -5)
	f.Fuzz(func(t *testing.T, text string, width int) {
		spec := Spec{Text: text, Size: 12, Width: width % 500}
		if img := spec.Draw(); img != nil && img.Rect.Dx()*img.Rect.Dy() > spec.Area() {
			t.Errorf("%v is over the promised %d pixels", img.Rect, spec.Area())
		}
	})
}
