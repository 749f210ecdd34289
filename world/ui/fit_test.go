package ui

import (
	"image"
	"testing"
)

func TestATextSizesItself(t *testing.T) {
	for place, want := range map[Place]struct {
		box   image.Rectangle
		lines int
	}{
		{}:                             {image.Rect(0, 0, 63, 40), 2},
		{Width: 40, Height: 16}:        {image.Rect(0, 0, 40, 60), 3},
		{Width: 90, Height: 99}:        {image.Rect(0, 0, 90, 99), 2},
		{Anchor: Anchor{AtEnd, AtEnd}}: {image.Rect(1217, 680, 1280, 720), 2},
		{Anchor: Anchor{Down: Stretched}, Width: 90, Height: 700}: {image.Rect(0, 0, 90, 20), 1},
	} {
		d := newDesk(t)
		o := d.add(Text, "text", "", 0, 0, 0, 0)
		o.Place, o.Font, o.Color = place, BuiltinFont("mono"), Paint{black, true}
		o.SetText("one two\nsix")
		if lines := len(d.Screen().Shapes(image.Pt(1280, 720))); o.Box() != want.box || lines != want.lines {
			t.Errorf("%+v is at %v, with %d lines", place, o.Box(), lines)
		}
	}
}

func TestOnlyAControlInReachHasTheFocus(t *testing.T) {
	d := form(t)
	loose, _ := d.Create(Button)
	if d.Focus(loose); d.Focused() != nil {
		t.Error("one that is not attached has it")
	}
	if _ = d.Attach(loose, d.objects["panel"]); d.Focused() != loose {
		t.Error("attached in the same tick, it should have it")
	}
	if restyle(d.objects["panel"], func(s *Style) { s.Disabled = true }); d.Focused() != nil {
		t.Error("one in a disabled container has it")
	}
}

func TestAModifierMayNameItsSide(t *testing.T) {
	for _, name := range []string{"DIK_LCONTROL", "DIK_RCONTROL", "LCtrl", "ControlLeft", "Control_L"} {
		if k, _ := KeyNamed(name); k != "ctrl" {
			t.Errorf("%s is %q", name, k)
		}
	}
}
