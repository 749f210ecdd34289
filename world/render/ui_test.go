package render

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"testing"

	"paranode/world"
	"paranode/world/ui"
)

var paper = color.RGBA{100, 100, 100, 255}

// panel adds an object to the root of a tree.
func panel(tree *ui.Tree, kind ui.Kind, at ui.Place, change func(*ui.Style)) *ui.Object {
	o, _ := tree.Create(kind)
	style := o.Style
	if style.Place = at; change != nil {
		change(&style)
	}
	o.Restyle(style)
	_ = tree.Attach(o, tree.Root())
	return o
}

func filled(c color.NRGBA) func(*ui.Style) {
	return func(s *ui.Style) { s.Background = ui.Paint{NRGBA: c, Set: true} }
}

func showing(tree *ui.Tree) Frame {
	return Frame{Camera: ahead, Layers: []Layer{{Snapshot: &world.Snapshot{UI: tree.Screen()}}}}
}

// flat draws only the flat part of a frame, on grey.
func flat(f Frame, width, height int) *image.RGBA {
	// Its corner is not the origin, as with part of a larger picture.
	img := image.NewRGBA(image.Rect(-3, -5, width-3, height-5))
	draw.Draw(img, img.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	New().drawText(img, f)
	img.Rect = image.Rect(0, 0, width, height)
	return img
}

func marked(img *image.RGBA) image.Rectangle {
	return changed(flat(Frame{}, img.Rect.Dx(), img.Rect.Dy()), img)
}

func TestTheInterfaceFollowsTheScaleAndThePictureItIsDrawnOn(t *testing.T) {
	tree := ui.NewTree()
	corner := ui.Place{Anchor: ui.Anchor{Across: ui.FromEnd, Down: ui.FromEnd}, X: -50, Y: -30, Width: 40, Height: 20}
	panel(tree, ui.Container, corner, filled(color.NRGBA{255, 0, 0, 128}))
	for scale, want := range map[float64]image.Rectangle{
		1: image.Rect(250, 120, 290, 140), 1.5: image.Rect(225, 105, 285, 135), 2: image.Rect(200, 90, 280, 130),
	} {
		tree.SetDisplay(ui.Display{Width: 1280, Height: 720, Scale: scale})
		img := flat(showing(tree), 300, 150)
		if got, c := marked(img), img.RGBAAt(want.Min.X, want.Min.Y); got != want || c != (color.RGBA{178, 50, 50, 255}) {
			t.Errorf("at %g it covers %v with %v, want %v", scale, got, c, want)
		}
	}
}

func TestAContainerClipsItsChildren(t *testing.T) {
	tree := ui.NewTree()
	outer := panel(tree, ui.Container, ui.Place{X: 20, Y: 20, Width: 50, Height: 12}, filled(color.NRGBA{}))
	for _, kind := range []ui.Kind{ui.Button, ui.Text} {
		child := panel(tree, kind, ui.Place{X: -10, Y: -5, Width: 200, Height: 30}, nil)
		child.SetText("WWWWWWWWWWWW")
		_ = tree.Attach(child, outer)
	}
	if got := marked(flat(showing(tree), side, side)); got != image.Rect(20, 20, 70, 32) {
		t.Errorf("it covers %v", got)
	}
}

func TestTextIsAlignedInItsBox(t *testing.T) {
	for align, want := range map[ui.Align]image.Point{ui.Start: {10, 10}, ui.Middle: {100, 100}, ui.End: {190, 190}} {
		tree := ui.NewTree()
		panel(tree, ui.Text, ui.Place{Width: side, Height: side}, func(s *ui.Style) { s.Align, s.VertAlign = align, align }).SetText("HH")
		got := marked(flat(showing(tree), side, side))
		if off := got.Min.Add(got.Max).Div(2).Sub(want); !off.In(image.Rect(-1, -1, 3, 3)) {
			t.Errorf("with %d it covers %v", align, got)
		}
	}
}

func TestAButtonLooksDifferentInEachState(t *testing.T) {
	tree := ui.NewTree()
	button := panel(tree, ui.Button, ui.Place{Width: 100, Height: 40}, nil)
	shade := func(in ui.Input) uint8 {
		tree.Step(in)
		return flat(showing(tree), side, side).RGBAAt(50, 20).G
	}
	at := ui.Point{X: 9, Y: 9}
	rest, hovered := shade(ui.Input{}), shade(ui.Input{Pointer: at})
	pressed := shade(ui.Input{Pointer: at, Strokes: []ui.Stroke{{Kind: ui.Press, Key: "mouseleft", At: at}}})
	style := button.Style
	style.Disabled = true
	button.Restyle(style)
	if disabled := shade(ui.Input{Pointer: at}); pressed >= rest || hovered <= rest || disabled <= rest || disabled >= paper.G {
		t.Errorf("at rest %d, hovered %d, pressed %d, disabled %d", rest, hovered, pressed, disabled)
	}
	if corner := flat(showing(tree), side, side).RGBAAt(0, 0); corner != paper {
		t.Errorf("its corner is %v", corner)
	}
}

func TestAPictureKeepsItsMargins(t *testing.T) {
	source := image.NewNRGBA(image.Rect(0, 0, 16, 8))
	draw.Draw(source, image.Rect(8, 0, 16, 8), image.NewUniform(red), image.Point{}, draw.Src)
	draw.Draw(source, image.Rect(10, 2, 14, 6), image.NewUniform(blue), image.Point{}, draw.Src)
	tree := ui.NewTree()
	tree.SetDisplay(ui.Display{Width: side, Height: side, Scale: 2})
	panel(tree, ui.Image, ui.Place{X: 10, Y: 10, Width: 80, Height: 50}, func(s *ui.Style) {
		s.Picture = ui.Picture{Image: source, Part: image.Rect(8, 0, 16, 8), Margins: [4]int{2, 2, 2, 2}}
	})
	img := flat(showing(tree), side, side)
	for at, want := range map[image.Point]color.RGBA{
		{19, 60}: paper, {20, 20}: red, {23, 60}: red, {24, 24}: blue, {175, 115}: blue, {176, 60}: red, {100, 119}: red, {100, 120}: paper,
	} {
		if got := img.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}

func TestNoWorldHidesTheNodesOwnText(t *testing.T) {
	tree := ui.NewTree()
	for range 500 {
		panel(tree, ui.Container, ui.Place{Anchor: ui.Anchor{Across: ui.Stretched, Down: ui.Stretched}}, filled(color.NRGBA(paper)))
	}
	panel(tree, ui.Button, ui.Place{Width: 400, Height: 400}, nil) // beyond the area that may be drawn
	for want, change := range map[image.Rectangle]func(*Frame){
		image.Rect(0, 0, 80, 50):       func(f *Frame) { f.Overlay = "60 fps\n3 peers\n" },
		image.Rect(60, 300, 340, 370):  func(f *Frame) { f.Progress = Progress{Label: "Loading", Done: 0.5} },
		image.Rect(150, 360, 250, 400): func(f *Frame) { f.Caption = "Hint" },
	} {
		f := showing(tree)
		change(&f)
		if got := marked(flat(f, 400, 400)); got.Empty() || !got.In(want) {
			t.Errorf("it covers %v, want within %v", got, want)
		}
	}
	bar := flat(Frame{Progress: Progress{Done: 0.5}}, 400, 400)
	if full, empty := bar.RGBAAt(195, 343), bar.RGBAAt(205, 343); full != color.RGBA(barColor) || empty == full {
		t.Errorf("the bar is %v and then %v", full, empty)
	}
}

// window is a panel with a long list and a row of buttons.
func window() Frame {
	tree := ui.NewTree()
	panel(tree, ui.Container, ui.Place{X: 16, Y: 16, Width: 320, Height: 620}, nil)
	list := panel(tree, ui.List, ui.Place{X: 32, Y: 100, Width: 288, Height: 460}, nil)
	for i := range 5000 {
		list.AddItem(fmt.Sprint("I have counted to ", i))
	}
	for i := range 6 {
		panel(tree, ui.Button, ui.Place{X: 360 + 130*i, Y: 660, Width: 120, Height: 36}, nil).SetText("Кнопка")
	}
	panel(tree, ui.Image, ui.Place{X: 900, Width: 64, Height: 64}, func(s *ui.Style) { s.Picture.Image = image.NewNRGBA(image.Rect(0, 0, 256, 256)) })
	return showing(tree)
}

func TestDrawingTheSameInterfaceAgainAllocatesNothing(t *testing.T) {
	r, f, img := New(), window(), image.NewRGBA(image.Rect(0, 0, 1280, 720))
	f.Overlay, f.Caption, f.Progress = "60 fps\n3 peers", "Hint", Progress{"Loading", 0.5}
	if allocations := testing.AllocsPerRun(5, func() { r.drawText(img, f) }); allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}

func BenchmarkInterface(b *testing.B) {
	r, f, img := New(), window(), image.NewRGBA(image.Rect(0, 0, 1280, 720))
	for b.Loop() {
		r.drawText(img, f)
	}
}
