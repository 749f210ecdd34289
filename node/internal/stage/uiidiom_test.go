package stage

import (
	"image"
	"testing"
)

func TestABadHandlerAddressNamesItsField(t *testing.T) {
	const advice = ": assign a function or a neuron's address"
	for code, want := range map[string]string{
		`ParaUI.CreateUIObject("button", "", "_lt", 0, 0, 9, 9).onclick = ";DoIt();"`: `onclick cannot be ";DoIt();": code after a semicolon is not run` + advice,
		`me.onclick = "main.npl;DoIt();"`:                                             `setting "onclick": a handler cannot be "main.npl;DoIt();"`,
		`me.onlost = "gone.npl"`:                                                      advice,
	} {
		player(t, code).wantFault(want)
	}
}

func TestAPartAndMarginsCountTheFilesOwnPixels(t *testing.T) {
	row := make([]uint16, 4096)
	for background, want := range map[string]struct {
		part           image.Rectangle
		margins, drawn [4]int
	}{
		"a.png;":                     {},
		"a.png;3000 0 100 4:8 0 6 0": {image.Rect(1500, 0, 1550, 2), [4]int{4, 0, 3, 0}, [4]int{8, 0, 6, 0}},
		"a.png;3001 1 1 1":           {part: image.Rect(1500, 0, 1501, 1)},
	} {
		p := player(t, `local o = ParaUI.CreateUIObject("image", "", "_lt", 0, 0, 99, 99)  o:AttachToRoot()
			o.background = "`+background+`"`, "a.png", heightMap(row, row, row, row))
		got := p.want().screen().Shapes(image.Pt(1280, 720))[0]
		if got.Picture.Image.Rect.Dx() != 2048 || got.Picture.Part != want.part || got.Picture.Margins != want.margins || got.Margins != want.drawn {
			t.Errorf("%s: the part is %v, with margins of %v drawn as %v", background, got.Picture.Part, got.Picture.Margins, got.Margins)
		}
	}
}
