package ui

import (
	"image"
	"image/color"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
)

func (d *drawing) node(n *node, at spot) {
	if n.kind == Text {
		// A box too low for one line would hide that there is any text.
		at.box.Max.Y = max(at.box.Max.Y, at.box.Min.Y+n.face(nil).LineHeight())
	}
	if at.seen().Empty() {
		return
	}
	d.background(n, at)
	ink := n.Color.or(inkOn(at.backing))
	if at.disabled {
		ink = fade(ink, 100)
	}
	switch n.kind {
	case EditBox:
		d.editBox(n, at, ink)
	case List:
		d.list(n, at, ink)
	default:
		d.paragraph(n, at, ink)
	}
	if n.ringed || n.focused && n.kind == EditBox {
		ring := Shape{Box: at.box, Clip: at.clip, Radius: d.pixels(n.radius()), Thickness: d.stroke(2), Border: accent}
		if n.kind == Button && n.Background.Set {
			ring.Border = inkOn(n.fill()) // it may be the accent's own color
		}
		d.add(ring)
	}
}

func (d *drawing) background(n *node, at spot) {
	fill, tint, pushable := n.fill(), white, n.kind == Button || n.kind == Image && n.Clickable
	if n.kind == Container || n.kind == Image {
		tint = n.Color.or(white)
	}
	var sheen color.NRGBA
	switch {
	case at.disabled && n.kind != Container:
		fill, tint = fade(fill, 120), fade(tint, 120)
	case pushable && n.pressed:
		sheen = fade(black, 70)
	case pushable && n.hovered:
		sheen = fade(white, 34)
	}
	plate := Shape{Box: at.box, Clip: at.clip, Color: fill, Radius: d.pixels(n.radius())}
	switch {
	case n.kind == Button:
		plate.Border = mix(fill, white, 30)
	case n.control() && n.hovered:
		plate.Border = mix(fill, inkOn(fill), 100)
	case n.control():
		plate.Border = mix(fill, inkOn(fill), 54)
	case n.kind == Container && !n.Background.Set:
		plate.Border = panelBorder
	}
	if plate.Border.A > 0 {
		plate.Thickness = d.stroke(1)
	}
	d.add(plate)
	if n.Picture.Image != nil {
		picture := Shape{Box: at.box, Clip: at.clip, Color: tint, Picture: n.Picture.halved()}
		for i, margin := range n.Picture.Margins {
			picture.Margins[i] = d.pixels(margin)
		}
		d.add(picture)
	}
	d.plate(at.box, at.clip, n.radius(), sheen)
}

// textBox is the part of an object's box that is for text.
func (w *widget) textBox(box image.Rectangle) image.Rectangle {
	if w.control() {
		// A small button needs its room.
		pad := min(padding, box.Dx()/8)
		box.Min.X, box.Max.X = box.Min.X+pad, box.Max.X-pad
	}
	return box
}

func wrap(face typeset.Face, text string, width int) (lines []string) {
	for rest := typeset.Clean(text, false); rest != ""; {
		var line string
		line, rest = face.Break(rest, fixed.I(width))
		lines = append(lines, line)
	}
	return lines
}

// start is where a line of text begins in a box.
func (a Align) start(face typeset.Face, line string, box image.Rectangle) fixed.Int26_6 {
	if a == Start {
		return fixed.I(box.Min.X)
	}
	return fixed.I(box.Min.X) + (fixed.I(box.Dx())-face.Width(line))/2*fixed.Int26_6(a)
}

func (d *drawing) paragraph(n *node, at spot, ink color.NRGBA) {
	if n.text == "" || !d.afford(n.text) {
		return
	}
	face, box := n.face(d.font), n.textBox(at.box)
	lines, height := wrap(face, n.text, box.Dx()), face.LineHeight()
	if fit := max(1, box.Dy()/height); len(lines) > fit {
		lines = append(lines[:fit-1], face.Shorten(lines[fit-1], fixed.I(box.Dx()), true))
	}
	row := box
	row.Min.Y += (box.Dy() - len(lines)*height) * int(n.VertAlign) / 2
	if n.pressed && n.kind == Button {
		row.Min.Y++
	}
	// Some letters lean out of their line.
	clip := at.box.Inset(-n.FontSize / 4).Intersect(at.clip)
	for _, line := range lines {
		row.Max.Y = row.Min.Y + height
		x := n.Align.start(face, line, box)
		if at.backing.A == 0 && inkOn(ink) == darkInk {
			// Light text on the scene, or on a picture, needs a shadow.
			d.line(line, face, x+32, row.Add(image.Pt(0, 1)), clip, fade(black, int(ink.A)*3/4))
		}
		d.line(line, face, x, row, clip, ink)
		row.Min.Y += height
	}
}

func (d *drawing) editBox(n *node, at spot, ink color.NRGBA) {
	face, box, text := n.face(d.font), n.textBox(at.box), n.text
	if !d.afford(text) || text == "" && !d.afford(n.Placeholder) {
		return
	}
	clip := box.Inset(-1).Intersect(at.seen())
	var shift fixed.Int26_6
	if n.focused {
		shift = n.shiftFor(face, box.Dx())
	}
	x := func(i int) fixed.Int26_6 { return fixed.I(box.Min.X) + face.Width(text[:i]) - shift }
	top := box.Min.Y + (box.Dy()-face.LineHeight())/2
	span := func(from, to int) image.Rectangle { return image.Rect(from, top, to, top+face.LineHeight()) }
	from, to := n.selection()
	if n.focused && from < to {
		d.plate(span(x(from).Floor(), x(to).Ceil()), clip, 2, fade(accent, 120))
	}
	if text == "" {
		d.line(face.Shorten(typeset.Clean(n.Placeholder, true), fixed.I(box.Dx()), false), face, x(0), box, clip, fade(ink, 115))
	}
	first := face.Fit(text, shift)
	d.line(text[first:], face, x(first), box, clip, ink)
	if caret := x(n.caret).Round(); n.focused && n.caretOn && from == to {
		d.plate(span(caret, caret+1), clip, 0, ink)
	}
}

func (d *drawing) list(n *node, at spot, ink color.NRGBA) {
	r, face := n.rows(at.box), n.face(d.font)
	clip := r.view.Intersect(at.clip)
	for i := (clip.Min.Y - r.view.Min.Y + r.scroll) / r.height; !clip.Empty() && i < r.count; i++ {
		row, rowInk := r.box(i), ink
		if d.text--; row.Min.Y >= clip.Max.Y || !d.afford(n.items[i]) {
			break
		}
		switch {
		case i == n.selected && at.disabled:
			d.plate(row, clip, controlRadius-2, fade(selection, 100))
		case i == n.selected:
			d.plate(row, clip, controlRadius-2, selection)
			rowInk = white
		case i == n.row:
			d.plate(row, clip, controlRadius-2, fade(ink, 24))
		}
		box := n.textBox(row)
		line := face.Shorten(typeset.Clean(n.items[i], true), fixed.I(box.Dx()), false)
		d.line(line, face, n.Align.start(face, line, box), row, clip, rowInk)
	}
	if !r.bar.Empty() {
		thumb, strength := r.thumb(), 70
		if n.hovered || n.pressed {
			strength = 120
		}
		thumb.Min.X, thumb.Max.X = thumb.Min.X+3, thumb.Max.X-3
		d.plate(thumb, at.seen(), 3, fade(ink, strength))
	}
}
