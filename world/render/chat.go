package render

import (
	"image"
	"image/color"
	"slices"
	"strings"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
	"paranode/world/render/internal/canvas"
	"paranode/world/render/internal/label"
)

const (
	// ChatLines is the most that a Chat holds, which is a page of help.
	ChatLines = 24
	// maxChatBytes is the longest that a player can say, with two names.
	maxChatBytes = 2048
	// chatScale is as tagScale, and chatWidth is in multiples of the font's size.
	chatScale, chatWidth = 44, 36
	// chatIndent, in the same, keeps the rest of a line from passing for a new one.
	chatIndent = 2
)

// Chat is a conversation. The zero Chat shows nothing.
type Chat struct {
	// Lines are oldest first. Those that do not fit are left out from the top.
	Lines [ChatLines]ChatLine
	// Typing shows Draft below them, with a caret before its byte at Caret.
	Typing bool
	Draft  string
	Caret  int
}

// ChatLine is plain text in a colour, whose alpha fades its plate too.
type ChatLine struct {
	Text  string
	Color color.NRGBA
}

// chatColumn is where a chat is drawn, from the bottom up.
type chatColumn struct {
	sheet
	face                      typeset.Face
	em, left, width, top, low int
}

// drawChat stands the chat at the left, above what else the node has drawn there.
func (s *sheet) drawChat(chat *Chat, above ...image.Rectangle) {
	em := s.fontSize(chatScale)
	c := chatColumn{
		sheet: *s, face: typeset.Face{Fonts: [3]*typeset.Font{2: typeset.Medium()}, Size: fixed.I(em)},
		em: em, left: em / 2, width: min(chatWidth*em, s.size.Y*3/2, s.size.X-em), top: s.size.Y / 8, low: s.size.Y - em/2,
	}
	for _, taken := range above {
		if !taken.Empty() && taken.Min.X < c.left+c.width {
			c.low = min(c.low, taken.Min.Y-em/2)
		}
	}
	if c.width < 3*chatIndent*em {
		return
	}
	if chat.Typing {
		c.drawDraft(chat.Draft, chat.Caret)
	}
	for i := len(chat.Lines) - 1; i >= 0 && c.low > c.top; i-- {
		if line := chat.Lines[i]; line.Color.A > 0 {
			c.drawLine(line)
		}
	}
}

func chatText(text string) string { return typeset.Clean(typeset.Cut(text, maxChatBytes), true) }

// drawLine leaves out the end of a line that has no room, and never its start,
// which says whose it is.
func (c *chatColumn) drawLine(line ChatLine) {
	var rows []string
	height, pad := c.face.LineHeight(), c.em/2
	room, indent := (c.low-c.top)/height, 0
	rest := strings.TrimSpace(chatText(line.Text))
	for ; rest != "" && len(rows) < room; indent = chatIndent * c.em {
		var row string
		row, rest = c.face.Break(rest, fixed.I(c.width-2*pad-indent))
		rows = append(rows, row)
	}
	if last := len(rows) - 1; rest != "" && last >= 0 {
		rows[last] = c.face.Shorten(rows[last], fixed.I(c.width-2*pad-chatIndent*c.em), true)
	}
	fill := nodePlate
	fill.A = uint8(int(fill.A) * int(line.Color.A) / 255)
	for i, row := range slices.Backward(rows) {
		x := c.left + pad + min(i, 1)*chatIndent*c.em
		plate := image.Rect(c.left, c.low-height, x+c.face.Width(row).Ceil()+pad, c.low)
		c.Plate(canvas.Plate{Box: plate, Fill: fill}, plate)
		c.Text(row, c.face, fixed.P(x, plate.Min.Y+c.face.Baseline(height)), plate, line.Color)
		c.low -= height
	}
}

// drawDraft slides a long draft to keep the caret in view.
func (c *chatColumn) drawDraft(draft string, caret int) {
	height, pad := c.face.LineHeight()+c.em/2, c.em/2
	plate := image.Rect(c.left, c.low-height, c.left+c.width, c.low)
	c.Plate(canvas.Plate{Box: plate, Radius: c.em / 4, Thickness: max(1, c.em/12), Fill: nodePlate, Border: barColor}, plate)
	inside := image.Rect(plate.Min.X+pad, plate.Min.Y, plate.Max.X-pad, plate.Max.Y)
	before := c.face.Width(chatText(typeset.Cut(draft, caret))).Round()
	x := inside.Min.X - max(0, before-inside.Dx()+c.em)
	c.Text(chatText(draft), c.face, fixed.P(x, plate.Min.Y+c.face.Baseline(height)), inside, label.Ink)
	bar := image.Rect(0, plate.Min.Y+c.em/3, max(1, c.em/10), plate.Max.Y-c.em/3).Add(image.Pt(x+before, 0))
	c.Plate(canvas.Plate{Box: bar, Fill: label.Ink}, plate)
	c.low -= height + c.em/4
}
