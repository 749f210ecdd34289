package render

import (
	"image"
	"image/color"
	"strings"
	"testing"
)

// chatArea is where a chat shows in a picture of 640×360.
func chatArea(chat Chat, caption string) image.Rectangle {
	plain, chatty := image.NewRGBA(image.Rect(0, 0, 640, 360)), image.NewRGBA(image.Rect(0, 0, 640, 360))
	f := frame(ahead)
	f.Caption = caption
	shared.Draw(plain, f)
	f.Chat = chat
	shared.Draw(chatty, f)
	return changed(plain, chatty)
}

func chatOf(texts ...string) (chat Chat) {
	for i, text := range texts {
		chat.Lines[i] = ChatLine{text, color.NRGBA{255, 255, 255, 255}}
	}
	return chat
}

func TestChatStandsAtTheBottomLeftAndWraps(t *testing.T) {
	short, long := chatArea(chatOf("hello"), ""), chatArea(chatOf(strings.Repeat("hello ", 30)), "")
	if short.Min.X > 10 || short.Max.Y < 345 || short.Dx() > 100 || long.Dy() < 2*short.Dy() || long.Max.X > 500 {
		t.Errorf("a short line is at %v and a long one at %v", short, long)
	}
	if broken := chatArea(chatOf("he\nllo\x1b"), ""); broken.Dy() != short.Dy() {
		t.Errorf("a newline starts a row: %v", broken)
	}
	if faded := chatArea(Chat{Lines: [ChatLines]ChatLine{{Text: "hello"}}}, ""); !faded.Empty() {
		t.Errorf("a line that has faded shows at %v", faded)
	}
}

func TestChatKeepsClearOfTheCaptionAndTheTop(t *testing.T) {
	huge := strings.Repeat("w", 1<<20)
	if area := chatArea(chatOf(huge, huge, huge), "a caption"); area.Min.Y < 40 || area.Max.Y > 335 || area.Dy() < 200 {
		t.Errorf("it is at %v", area)
	}
}

func TestALongDraftStaysInItsBoxWhereverTheCaretIs(t *testing.T) {
	box := chatArea(Chat{Typing: true}, "")
	for _, caret := range []int{-1, 0, 501, 1 << 30} {
		if area := chatArea(Chat{Typing: true, Draft: strings.Repeat("я", 500), Caret: caret}, ""); area != box || box.Empty() {
			t.Errorf("with the caret at %d it is at %v, not %v", caret, area, box)
		}
	}
}
