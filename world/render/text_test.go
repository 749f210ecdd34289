package render

import (
	"image"
	"strings"
	"testing"

	"paranode/world"
)

// tagArea is where an object's text shows in a picture of the given height.
func tagArea(o world.Visible, text string, height int) image.Rectangle {
	plain, tagged := image.NewRGBA(image.Rect(0, 0, height, height)), image.NewRGBA(image.Rect(0, 0, height, height))
	shared.Draw(plain, frame(ahead, o))
	o.Text = text
	shared.Draw(tagged, frame(ahead, o))
	return changed(plain, tagged)
}

func TestTextStandsAboveItsObjectAndGrowsWithThePicture(t *testing.T) {
	small, large := tagArea(card(unlit(red)), "Bell", 400), tagArea(card(unlit(red)), "Bell", 800)
	if middle := (small.Min.X + small.Max.X) / 2; middle < 199 || middle > 201 || small.Max.Y > 100 || small.Max.Y < 70 {
		t.Errorf("the text is at %v, and the card starts at (100, 100)", small)
	}
	if large.Dy() < 2*small.Dy() {
		t.Errorf("it is %d high at 400 and %d at 800", small.Dy(), large.Dy())
	}
}

func TestWhenTextShows(t *testing.T) {
	tall := card(unlit(red))
	tall.Scale[1] = 10
	for _, c := range []struct {
		name   string
		object world.Visible
		want   bool
	}{
		{"before the model has arrived", visible(nil, ahead.LookAt), true},
		{"the top is out of view", tall, true},
		{"behind the camera", visible(builtin("box"), vec{0, 10, 5}), false},
		{"off to the side", visible(builtin("box"), vec{20, 10, 0}), false},
		{"far away", visible(builtin("box"), vec{0, 10, -tagDistance - 1}), false},
	} {
		if shown := !tagArea(c.object, "text", side).Empty(); shown != c.want {
			t.Errorf("%s: shown is %v", c.name, shown)
		}
	}
}

func TestLongTextCoversLittle(t *testing.T) {
	if area := tagArea(card(unlit(red)), strings.Repeat("word ", 1<<18), 400); area.Empty() || area.Dx() > 200 || area.Dy() > 60 {
		t.Errorf("it covers %v", area)
	}
}

func TestCaptionIsAtTheBottom(t *testing.T) {
	area := changed(shoot(Frame{Camera: ahead}), shoot(Frame{Camera: ahead, Caption: "Click the bell"}))
	if area.Empty() || !area.In(image.Rect(40, 165, 160, 198)) {
		t.Errorf("it covers %v", area)
	}
}
