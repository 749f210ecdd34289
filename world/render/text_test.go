package render

import (
	"image"
	"strings"
	"testing"

	"paranode/world"
	"paranode/world/ui"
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

func TestABubbleStandsAboveTheTag(t *testing.T) {
	speaker := card(unlit(red))
	speaker.Scale = vec{0.2, 0.2, 0.2}
	tag, quiet := tagArea(speaker, "Ann", side), speaker
	quiet.Text = "Ann"
	speaker.Text, speaker.Effects = "Ann", &world.Effects{Bubble: "Hello there"}
	bubble := changed(shoot(frame(ahead, quiet)), shoot(frame(ahead, speaker)))
	if bubble.Empty() || bubble.Max.Y > tag.Min.Y || bubble.Max.Y < tag.Min.Y-4 || bubble.Dx() <= tag.Dx() {
		t.Errorf("the bubble is at %v, and the tag at %v", bubble, tag)
	}
}

func TestTagsUseTheWorldsFont(t *testing.T) {
	tree, named := ui.NewTree(), card(unlit(red))
	tree.SetFont(ui.BuiltinFont("mono"))
	named.Text = "iiiiiiii"
	f := frame(ahead, named)
	f.Layers[0].Snapshot.UI = tree.Screen()
	if own, usual := changed(shoot(frame(ahead, card(unlit(red)))), shoot(f)), tagArea(card(unlit(red)), named.Text, side); own.Dx() < usual.Dx()+20 {
		t.Errorf("it is %d wide, and %d in the usual font", own.Dx(), usual.Dx())
	}
}

func TestTagsStayInPlaceWhenTheSceneIsDrawnSmaller(t *testing.T) {
	plain, named := frame(ahead, card(unlit(red))), card(unlit(red))
	named.Text = "Bell"
	tagged := frame(ahead, named)
	plain.Resolution, tagged.Resolution = 0.5, 0.5
	if got, want := changed(shoot(plain), shoot(tagged)), tagArea(card(unlit(red)), "Bell", side); got.Size() != want.Size() || !got.In(want.Inset(-2)) {
		t.Errorf("it is at %v, want %v", got, want)
	}
}

func TestATagClimbsOverANearerOneButNotOverACrowd(t *testing.T) {
	covered := func(count int) image.Rectangle {
		var plain, tagged []world.Visible
		for i := range count {
			o := visible(nil, ahead.LookAt.Sub(vec{0, 0, 0.01 * float64(i)}))
			plain, o.Text = append(plain, o), "Ann"
			tagged = append(tagged, o)
		}
		return changed(shoot(frame(ahead, plain...)), shoot(frame(ahead, tagged...)))
	}
	one, two, most, crowd := covered(1), covered(2), covered(maxTagLifts+1), covered(20)
	if two.Dy() < 2*one.Dy() || two.Max.Y != one.Max.Y || crowd.Min.Y < most.Min.Y {
		t.Errorf("one covers %v, two %v, and a crowd %v", one, two, crowd)
	}
}
