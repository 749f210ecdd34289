package typeset

import (
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/math/fixed"
)

func TestBreak(t *testing.T) {
	face := Face{Fonts: [3]*Font{2: Mono()}, Size: fixed.I(10)}
	for text, want := range map[string][]string{
		"ring the old bell": {"ring the", "old bell"},
		"well-known":        {"well-", "known"},
		"a\n\n  b":          {"a", "", "  b"},
		"12345678 \nx":      {"12345678", "x"},
		"непреодолимый":     {"непреодо", "лимый"},
	} {
		var got []string
		for line, rest := "", text; rest != ""; got = append(got, line) {
			line, rest = face.Break(rest, face.Width("12345678"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if line, rest := face.Break("да", -1); line != "д" || rest != "а" {
		t.Errorf("with no room it gives %q and %q", line, rest)
	}
}

func TestCleanLeavesOnlyWhatIsSeen(t *testing.T) {
	if got := Clean("a\u202eb\x00\x1b[1m\te\u0301\r\n\u2066\ufe0f\xff", false); got != "ab[1m é\n\ufffd" {
		t.Errorf("got %q", got)
	}
}

func TestALackingGlyphComesFromTheNextFont(t *testing.T) {
	file := slices.Clone(gomono.TTF)
	// End the ranges of Greek before they start.
	cmap := table(file, "cmap")
	for i := range int(cmap[3]) {
		if sub := cmap[int(cmap[4+8*i+6])<<8|int(cmap[4+8*i+7]):]; sub[1] == 4 {
			for at := 14; at < 14+int(sub[6])<<8+int(sub[7]); at += 2 {
				if sub[at] == 0x03 {
					sub[at], sub[at+1] = 0x02, 0xff
				}
			}
		}
	}
	own, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	face := Face{Fonts: [3]*Font{own, nil, Regular()}}
	if face.Glyph('a').font != own || face.Glyph('λ') != Regular().glyph('λ') || face.Glyph('\U00010FFF').font != Regular() {
		t.Error("a glyph is from the wrong font")
	}
}

func TestALetterThatIsLackingLosesItsAccents(t *testing.T) {
	f := Face{Fonts: [3]*Font{2: Regular()}}
	for letter, base := range map[rune]rune{'Ệ': 'E', 'ἄ': 'α'} {
		if g := f.Glyph(letter); g.index == 0 || g != f.Glyph(base) {
			t.Errorf("%c is not shown as %c", letter, base)
		}
	}
	if f.Glyph('é') == f.Glyph('e') || f.Glyph('≮').index != 0 || f.Glyph('語').index != 0 {
		t.Error("only letters that are lacking should fall back")
	}
}
