package ui

import (
	"image"
	"slices"
	"strings"
	"testing"
)

func texts(s *Screen, size image.Point) (lines []string) {
	for _, shape := range s.Shapes(size) {
		if shape.Text != "" {
			lines = append(lines, shape.Text)
		}
	}
	return lines
}

var usual = image.Pt(1280, 720)

func TestWhatCoversThePointer(t *testing.T) {
	d := newDesk(t)
	d.SetDisplay(Display{1280, 720, 2})
	d.add(Container, "clear", "", 0, 0, 100, 100).Background.Set = true
	d.add(Button, "cut", "clear", 90, 0, 50, 10)
	d.add(Text, "label", "clear", 0, 20, 50, 10)
	d.add(Image, "link", "clear", 0, 40, 50, 10).Clickable = true
	d.add(Container, "panel", "", 200, 0, 50, 50).Disabled = true
	for p, want := range map[Point]bool{
		{179, 5}: false, {180, 5}: true, {199.5, 19.5}: true, {200, 5}: false, {10, 50}: false, {10, 90}: true, {450, 50}: true,
	} {
		if d.Screen().Covers(p) != want {
			t.Errorf("at %v it is not %v", p, want)
		}
	}
}

func TestTheGreatestZAndThenTheLastAttachedIsOnTop(t *testing.T) {
	d := newDesk(t)
	first := d.add(Button, "first", "", 0, 0, 50, 50)
	d.add(Button, "second", "", 0, 0, 50, 50)
	_ = d.Attach(first, d.Root())
	d.play(`click 9 9 -> click second, @second`)
	restyle(first, func(s *Style) { s.Z = 1 })
	d.play(`click 9 9 -> click first, @first`)
	restyle(first, func(s *Style) { s.Z = 0 })
	d.play(`click 9 9 -> click second, @second`)
}

func TestTextWrapsAlikeAtEveryScale(t *testing.T) {
	d := newDesk(t)
	d.add(Container, "panel", "", 0, 0, 300, 300)
	text := d.add(Text, "text", "panel", 0, 0, 100, 255)
	text.Down = Stretched // so that it cannot grow past 45
	text.SetText("The quick brown fox jumps over the dog")
	for _, scale := range []float64{1, 1.25, 1.5, 2} {
		d.SetDisplay(Display{1280, 720, scale})
		if got := texts(d.Screen(), usual); !slices.Equal(got, []string{"The quick", "brown fox…"}) {
			t.Errorf("at %g it shows %q", scale, got)
		}
	}
	if size := text.TextSize(); size.Y != 4*20 || size.X > 100 || size.X < 80 {
		t.Errorf("all of it takes %v", size)
	}
}

func TestAListDrawsOnlyTheRowsInView(t *testing.T) {
	d := form(t)
	list := d.objects["list"]
	list.Select(500)
	before := d.Screen()
	list.RemoveItem(499)
	if got := texts(before, usual); !slices.Equal(got, []string{"row497", "row498", "row499", "row500"}) {
		t.Errorf("the earlier screen shows %q", got)
	}
	if list.Selected() != 499 || list.Text() != "row500" {
		t.Errorf("%d, %q is selected", list.Selected(), list.Text())
	}
}

func TestAnUnchangedInterfaceIsTheSameScreenAndAllocatesNothing(t *testing.T) {
	d := form(t)
	in := Input{Display: d.Display(), Pointer: Point{150, 190}, Held: []Key{"w"}}
	d.Step(in)
	first, ok := d.Screen(), d.objects["ok"]
	allocations := testing.AllocsPerRun(50, func() {
		d.Step(in)
		ok.Restyle(ok.Style)
		ok.SetText("")
		d.Screen().Shapes(usual)
	})
	if allocations > 0 || d.Screen() != first {
		t.Errorf("%g allocations, and the screen is the same: %v", allocations, d.Screen() == first)
	}
	if d.Destroy(d.objects["panel"], func(*Object) {}); d.Screen() != nil {
		t.Error("an empty tree has a screen")
	}
}

func TestTheCaretBlinks(t *testing.T) {
	d := form(t)
	d.Focus(d.objects["edit"])
	on := len(d.Screen().Shapes(usual))
	for tick := 1; tick <= 2*blinkTicks; tick++ {
		d.Step(Input{})
		if shown := len(d.Screen().Shapes(usual)) == on; shown != (tick/blinkTicks != 1) {
			t.Fatalf("at tick %d shown is %v", tick, shown)
		}
	}
}

func TestLimits(t *testing.T) {
	d := newDesk(t)
	outer := d.add(Container, "inner", "", 0, 0, 500, 500)
	for range MaxDepth - 1 {
		d.add(Container, "inner", "inner", 0, 0, 500, 500)
	}
	extra, _ := d.Create(Container)
	if d.Attach(extra, d.objects["inner"]) == nil || d.Attach(outer, extra) == nil {
		t.Error("it is too deep")
	}
	if d.Attach(extra, extra) == nil || d.Attach(d.Root(), extra) == nil {
		t.Error("it has a loop")
	}
	page := strings.Repeat("w ", MaxText/2)
	for range MaxObjects - MaxDepth - 1 {
		d.add(Button, "page", "", 0, 0, 1280, 720).SetText(page)
	}
	if _, err := d.Create(Text); err == nil {
		t.Error("it has too many objects")
	}
	if shown := len(strings.Join(texts(d.Screen(), usual), "")); shown == 0 || shown > maxShownText {
		t.Errorf("it shows %d bytes", shown)
	}
}
