package editor

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world/ui"
)

func write(o *ui.Object, text string) {
	if o.Text() != text {
		o.SetText(text)
	}
}

func show(o *ui.Object, shown bool) { restyle(o, func(s *ui.Style) { s.Hidden = !shown }) }

func enable(o *ui.Object, enabled bool) { restyle(o, func(s *ui.Style) { s.Disabled = !enabled }) }

func light(o *ui.Object, on bool) {
	restyle(o, func(s *ui.Style) {
		if s.Background = buttonColor; on {
			s.Background = onColor
		}
	})
}

// refreshPanels touches only what differs, so that a still screen stays the same one.
func (e *Editor) refreshPanels() {
	p, w := &e.panels, &e.work
	for i, button := range p.tools {
		light(button, tool(i) == e.tool)
	}
	light(p.snap, e.snap)
	enable(p.undo, len(w.done) > 0)
	enable(p.redo, len(w.undone) > 0)
	help := tools[e.tool].help
	if e.tool >= firstBrush {
		help += fmt.Sprintf(" (%g m)", e.radius)
	}
	write(p.help, help)
	write(p.state, e.state())
	show(p.shelf, p.choosing != nil || e.tool == placeTool)
	// The arrows are the selection's, once the list has had its click.
	if p.tree.Focused() == p.list && len(e.ours) == 0 {
		p.tree.Focus(nil)
	}
	subject, selected := e.selected()
	if show(p.side, selected); selected {
		e.refreshSide(subject)
	}
	e.refreshLabel(subject)
	e.refreshNotice()
}

func (e *Editor) state() string {
	const room = 760 // a narrower bar has none for it
	switch w := &e.work; {
	case len(w.text) == 0 || w.fault != nil || e.panels.tree.Display().Units().X < room:
		return ""
	case w.released:
		return "Saved and published"
	}
	return "Saved, not yet published"
}

func (e *Editor) refreshSide(subject stage.Subject) {
	p := &e.panels
	editable := subject.Refusal == ""
	show(p.name, editable && subject.Placed())
	show(p.title, !editable || !subject.Placed())
	if write(p.title, nameOf(subject)); p.tree.Focused() != p.name {
		write(p.name, subject.Name)
	}
	write(p.facts, cmp.Or(subject.Refusal, facts(subject)))
	end := p.facts.Y + p.facts.TextSize().Y + 2*gap
	restyle(p.controls, func(s *ui.Style) { s.Y, s.Hidden = end, !editable })
	if editable {
		end += p.controls.Height + gap
	}
	restyle(p.side, func(s *ui.Style) { s.Height = end })

	it, edited := e.work.doc.Item(subject.Key)
	light(p.solid, subject.Solid.V)
	enable(p.solid, !subject.Character)
	enable(p.reset, edited && !subject.Placed())
	click := subject.Click.V
	if click == "" && subject.Click.Set {
		click = "its script's"
	}
	write(p.click, clickRole.title+": "+path.Base(cmp.Or(it.Click.Or(click), "none")))
	write(p.behavior, behaviorRole.title+": "+path.Base(cmp.Or(it.Behavior.Or(subject.Behavior.V), "none")))
	light(p.click, p.choosing == clickRole)
	light(p.behavior, p.choosing == behaviorRole)
}

func nameOf(subject stage.Subject) string {
	const longest = 24
	if name := []rune(subject.Name); len(name) > longest {
		return string(name[:longest-1]) + "…"
	}
	return cmp.Or(subject.Name, "(no name)")
}

func facts(subject stage.Subject) string {
	list := func(v mgl64.Vec3) string {
		return edits.Number(edits.Round(v[0], 2)) + ", " + edits.Number(edits.Round(v[1], 2)) + ", " + edits.Number(edits.Round(v[2], 2))
	}
	origin, scale := "Made by "+subject.Neuron, list(subject.Scale.V)
	if subject.Placed() {
		origin = subject.Model
	} else if subject.Neuron == npl.EditsFile {
		origin = "Placed by your code"
	}
	if v := subject.Scale.V; v[0] == v[1] && v[1] == v[2] {
		scale, _, _ = strings.Cut(scale, ",")
	}
	return fmt.Sprintf("%s\nAt %s\nFacing %g°, scale %s", origin, list(subject.Position.V), edits.Degrees(subject.Facing.V), scale)
}

// refreshLabel puts the selection's name under it, where no text of its own is.
func (e *Editor) refreshLabel(subject stage.Subject) {
	label, size := e.panels.label, e.panels.tree.Display().Units()
	corners, shown := e.selectedBox()
	x, _, _ := e.project(corners[0].Add(corners[7]).Mul(0.5))
	var y float64
	for _, corner := range corners {
		_, down, ahead := e.project(corner)
		y, shown = max(y, down), shown && ahead
	}
	if shown = shown && x > 0 && x < float64(size.X) && y < float64(size.Y); !shown {
		show(label, false)
		return
	}
	text := label.Children()[0]
	write(text, nameOf(subject))
	width := text.TextSize().X + 4*gap
	restyle(text, func(s *ui.Style) { s.Color, s.Background, s.Radius = onColor, paint(0, 0, 0, 0), 0 })
	restyle(label, func(s *ui.Style) { s.Hidden, s.X, s.Y, s.Width = false, int(x)-width/2, int(y)+gap, width })
}

// refreshNotice shows it between the panels at the sides.
func (e *Editor) refreshNotice() {
	plate, notice, color := e.panels.notice, e.notice, plateColor
	if e.work.fault != nil {
		notice, color = "Nothing can be saved. "+e.work.fault.Error(), alarmColor
	} else if strings.HasPrefix(notice, "Cannot") {
		color = alarmColor
	}
	text := plate.Children()[0]
	room := max(sideWidth, e.panels.tree.Display().Units().X-2*sideWidth-8*gap)
	write(text, notice)
	restyle(text, func(s *ui.Style) { s.Width = room })
	size := text.TextSize()
	restyle(plate, func(s *ui.Style) {
		s.Hidden, s.Background, s.Across, s.Width, s.Height = notice == "", color, ui.Centred, size.X+4*gap, size.Y+2*gap
	})
}
