package editor

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/world/ui"
)

// Sizes, in units. All fits a window of 640×360.
const (
	gap, row      = 4, 24
	textSize      = 13
	buttonPadding = 17
	barHeight     = 2*gap + row + 36
	sideWidth     = 196
	innerWidth    = sideWidth - 4*gap
	swatchWidth   = innerWidth / len(swatches)
	maxListShown  = 10
)

var (
	plateColor  = paint(0x1c, 0x21, 0x2b, 0xe6)
	buttonColor = paint(0x3a, 0x42, 0x52, 0xff)
	onColor     = paint(0xf2, 0xc2, 0x20, 0xff)
	dimColor    = paint(0xb4, 0xbd, 0xcc, 0xff)
	alarmColor  = paint(0x8c, 0x22, 0x22, 0xf0)

	swatches = [...]mgl64.Vec3{
		{1, 1, 1}, {0.55, 0.55, 0.55}, {0.15, 0.15, 0.15}, {0.9, 0.2, 0.2}, {0.95, 0.55, 0.15}, {0.95, 0.85, 0.25},
		{0.3, 0.7, 0.3}, {0.25, 0.5, 0.9}, {0.6, 0.35, 0.8}, {0.55, 0.35, 0.2},
	}
)

func paint(r, g, b, a uint8) ui.Paint {
	return ui.Paint{NRGBA: color.NRGBA{R: r, G: g, B: b, A: a}, Set: true}
}

// panels are the editor's interface, which takes the place of the world's.
type panels struct {
	tree    *ui.Tree
	actions map[*ui.Object]func(ui.Event)

	tools                         [len(tools)]*ui.Object
	undo, redo, snap, help, state *ui.Object
	notice, label                 *ui.Object

	// The list has the palette's models, or the neurons for the role that is being chosen.
	shelf, shelfTitle, list *ui.Object
	choosing                *role

	side, name, title, facts, controls *ui.Object
	solid, click, behavior, reset      *ui.Object
}

// add makes an object. The panels are far within a tree's limits.
func (p *panels) add(parent *ui.Object, kind ui.Kind, place ui.Place, text string, action func(ui.Event)) *ui.Object {
	o, _ := p.tree.Create(kind)
	style := ui.DefaultStyle(kind)
	style.Place, style.FontSize, style.Skipped = place, textSize, true
	if kind == ui.Button {
		style.Background, style.Radius = buttonColor, gap
	} else if kind == ui.Container && parent == p.tree.Root() {
		style.Background, style.Radius = plateColor, gap
	}
	o.Restyle(style)
	if _ = p.tree.Attach(o, parent); text != "" {
		o.SetText(text)
	}
	p.actions[o] = action
	return o
}

func box(x, y, width, height int) ui.Place { return ui.Place{X: x, Y: y, Width: width, Height: height} }

func does(action func()) func(ui.Event) { return func(ui.Event) { action() } }

func restyle(o *ui.Object, alter func(*ui.Style)) {
	style := o.Style
	if alter(&style); style != o.Style {
		o.Restyle(style)
	}
}

func (e *Editor) buildPanels() {
	p := &e.panels
	p.tree, p.actions = ui.NewTree(), map[*ui.Object]func(ui.Event){}
	p.label = p.add(p.tree.Root(), ui.Container, box(0, 0, 0, 20), "", nil)
	p.add(p.label, ui.Text, box(2*gap, 1, 0, 0), "", nil)
	e.buildBar()
	e.buildShelf()
	e.buildSide()
	p.notice = p.add(p.tree.Root(), ui.Container, box(0, barHeight+gap, 0, 0), "", nil)
	p.add(p.notice, ui.Text, box(2*gap, gap, 0, 0), "", nil)
}

func (e *Editor) buildBar() {
	p, wide := &e.panels, ui.Anchor{Across: ui.Stretched}
	bar := p.add(p.tree.Root(), ui.Container, ui.Place{Anchor: wide, Height: barHeight}, "", nil)
	restyle(bar, func(s *ui.Style) { s.Radius = 0 })
	x := gap
	button := func(text string, action func()) *ui.Object {
		o := p.add(bar, ui.Button, box(x, gap, sideWidth, row), text, does(action))
		restyle(o, func(s *ui.Style) { s.Width = o.TextSize().X + buttonPadding })
		x += o.Width + 2
		return o
	}
	for i, t := range tools {
		p.tools[i] = button(t.name, func() { e.take(tool(i)) })
	}
	x += 2 * gap
	p.undo, p.redo = button("Undo", e.undo), button("Redo", e.redo)
	p.snap = button("Snap", func() { e.snap = !e.snap })
	p.state = p.add(bar, ui.Text, ui.Place{Anchor: wide, X: x, Y: 2 * gap, Width: 2 * gap}, "", nil)
	p.help = p.add(bar, ui.Text, box(2*gap, gap+row+2, 0, 0), "", nil)
	keys := p.add(bar, ui.Text, box(2*gap, gap+row+20, 0, 0), "1-8: tools    WASD, E, Q: fly    right drag: look    Ctrl+D: duplicate    Del: delete    Ctrl+Z: undo    F4: play", nil)
	restyle(keys, func(s *ui.Style) { s.Color, s.FontSize = dimColor, textSize-1 })
	restyle(p.state, func(s *ui.Style) { s.Color, s.Align = dimColor, ui.End })
}

func (e *Editor) buildShelf() {
	p := &e.panels
	p.shelf = p.add(p.tree.Root(), ui.Container, box(gap, barHeight+gap, sideWidth, 0), "", nil)
	p.shelfTitle = p.add(p.shelf, ui.Text, box(2*gap, gap, 0, 0), "", nil)
	inset := ui.Place{Anchor: ui.Anchor{Across: ui.Stretched, Down: ui.Stretched}, X: gap, Y: row, Width: gap, Height: gap}
	p.list = p.add(p.shelf, ui.List, inset, "", func(event ui.Event) {
		switch {
		case event.Kind != ui.Selected:
			return
		case p.choosing != nil:
			e.attach(p.choosing, event.Selected, event.Text)
		default:
			e.model = event.Text
		}
	})
}

func (e *Editor) offer(title string, items []string, chosen int) {
	p := &e.panels
	p.shelfTitle.SetText(title)
	p.list.SetItems(items)
	restyle(p.shelf, func(s *ui.Style) { s.Height = row + 3*gap + row*min(len(items), maxListShown) })
	p.list.Select(chosen)
}

func (e *Editor) buildSide() {
	p := &e.panels
	p.side = p.add(p.tree.Root(), ui.Container, ui.Place{Anchor: ui.Anchor{Across: ui.BeforeEnd}, X: gap, Y: barHeight + gap, Width: sideWidth}, "", nil)
	p.name = p.add(p.side, ui.EditBox, box(2*gap, 2*gap, innerWidth, row), "", func(event ui.Event) {
		if event.Kind == ui.Submitted {
			e.rename(event.Text)
			p.tree.Focus(nil)
		}
	})
	restyle(p.name, func(s *ui.Style) { s.MaxLength = maxStem })
	p.title = p.add(p.side, ui.Text, box(2*gap, 3*gap, 0, 0), "", nil)
	restyle(p.title, func(s *ui.Style) { s.Font, s.Color = ui.BuiltinFont("bold"), onColor })
	p.facts = p.add(p.side, ui.Text, box(2*gap, 3*gap+row, innerWidth, 0), "", nil)
	restyle(p.facts, func(s *ui.Style) { s.Color = dimColor })

	p.controls = p.add(p.side, ui.Container, box(2*gap, 0, innerWidth, 5*(row+gap)), "", nil)
	restyle(p.controls, func(s *ui.Style) { s.Background = paint(0, 0, 0, 0) })
	for i, c := range swatches {
		swatch := p.add(p.controls, ui.Button, box(i*swatchWidth, 0, swatchWidth-2, row), "", does(func() {
			e.set("colouring", func(it *edits.Item) { it.Color = edits.Some(c) })
		}))
		restyle(swatch, func(s *ui.Style) { s.Background = paint(uint8(255*c[0]), uint8(255*c[1]), uint8(255*c[2]), 255) })
	}
	button := func(line, x, width int, text string, action func()) *ui.Object {
		return p.add(p.controls, ui.Button, box(x, line*(row+gap), width, row), text, does(action))
	}
	const half = (innerWidth - gap) / 2
	p.solid = button(1, 0, half, "Solid", func() {
		subject, _ := e.selected()
		e.set("the solidity of", func(it *edits.Item) { it.Solid = edits.Some(!subject.Solid.V) })
	})
	p.reset = button(1, half+gap, half, "Reset", e.reset)
	p.click = button(2, 0, innerWidth, "", func() { e.offerNeurons(clickRole) })
	p.behavior = button(3, 0, innerWidth, "", func() { e.offerNeurons(behaviorRole) })
	button(4, 0, half, "Duplicate", e.duplicate)
	button(4, half+gap, half, "Delete", e.remove)
}

func (e *Editor) panelEvent(event ui.Event) {
	if action := e.panels.actions[event.Object]; action != nil {
		action(event)
	}
}
