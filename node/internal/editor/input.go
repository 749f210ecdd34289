package editor

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/world/ui"
)

type tool int

const (
	moveTool tool = iota
	turnTool
	scaleTool
	placeTool
	firstBrush // and the rest, in the order of edits.Brush
)

var tools = [...]struct {
	key        ui.Key
	name, help string
}{
	{"1", "Move", "Click to select, drag to move, with Shift up and down.  Arrows: a step"},
	{"2", "Turn", "Drag an object left or right to turn it.  Comma and period: a step"},
	{"3", "Scale", "Drag an object left or right to scale it, with Shift its height.  - and =: a step"},
	{"4", "Place", "Choose a model, and click where it is to stand."},
	{"5", "Raise", "Drag to raise the ground, with Shift to lower it.  [ and ]: size"},
	{"6", "Lower", "Drag to lower the ground, with Shift to raise it.  [ and ]: size"},
	{"7", "Flatten", "Drag to level the ground to where you start.  [ and ]: size"},
	{"8", "Smooth", "Drag to even out bumps.  [ and ]: size"},
}

// gesture lasts while a key or a button is down, and is one step to undo.
type gesture struct {
	key  ui.Key
	what string
	// move follows the pointer, and repeat a key that is held. Either may be nil.
	move, repeat func()
	// draft is what it would save, or nil.
	draft change
}

// stroke goes to the panels first, one at a time, since each may change them.
func (e *Editor) stroke(s ui.Stroke) {
	e.pointer = s.At
	e.shift, e.ctrl = s.Shift || s.Key == "shift" && s.Kind == ui.Press, s.Ctrl || s.Key == "ctrl" && s.Kind == ui.Press
	result := e.panels.tree.Step(ui.Input{Pointer: s.At, Held: e.ours, Strokes: []ui.Stroke{s}})
	passed := len(result.Passed) > 0
	for _, event := range slices.Clone(result.Events) {
		e.finish()
		e.panelEvent(event)
	}
	switch g := e.gesture; {
	case g != nil && s.Key == g.key && s.Kind == ui.Release:
		if g.move != nil {
			g.move()
		}
		e.finish()
	case g != nil && s.Key == g.key && s.Kind == ui.Repeat && g.repeat != nil:
		g.repeat()
	case !passed:
	case s.Kind == ui.Scroll:
		e.camera.eye = e.camera.eye.Add(e.ray().Direction.Mul(s.Notches * notchTime * speedAt(e.altitude())))
	case s.Kind != ui.Press:
	case s.Key == "escape":
		e.escape()
	case g != nil && g.key.Mouse():
	case s.Key.Mouse():
		e.finish()
		e.pressButton(s.Key)
	case s.Key != "shift" && s.Key != "ctrl":
		e.finish()
		e.pressKey(s.Key)
	}
	e.refreshPanels()
}

// finish saves the gesture that is under way, if there is one.
func (e *Editor) finish() {
	g := e.gesture
	if e.gesture = nil; g != nil && g.draft != nil {
		e.commit(g.what, g.draft)
	}
}

func (e *Editor) escape() {
	_, selected := e.selected()
	switch {
	case e.gesture != nil:
		e.gesture = nil
		e.preview()
	case e.panels.choosing != nil:
		e.take(e.tool)
	case selected:
		e.selection = selection{}
	default:
		e.close()
	}
}

func (e *Editor) pressButton(button ui.Key) {
	switch e.notice = ""; {
	case button != "mouseleft":
		e.steer(button)
	case e.tool >= firstBrush:
		e.paint(button)
	case e.tool == placeTool:
		e.place()
	default:
		id, at, _ := e.pointed(true)
		if e.choose(id); e.editable() {
			e.drag(button, at)
		} else {
			e.steer(button)
		}
	}
}

// take changes the tool, and closes any list of neurons.
func (e *Editor) take(t tool) {
	if e.tool, e.panels.choosing = t, nil; t == placeTool {
		e.offerModels()
	} else if t >= firstBrush {
		e.selection = selection{}
	}
}

func (e *Editor) pressKey(key ui.Key) {
	if e.ctrl {
		switch {
		case key == "y" || key == "z" && e.shift:
			e.redo()
		case key == "z":
			e.undo()
		case key == "d":
			e.duplicate()
		}
		return
	}
	for i, t := range tools {
		if t.key == key {
			e.take(tool(i))
		}
	}
	switch key {
	case "delete", "backspace":
		e.remove()
	case "f":
		e.approach()
	case "g":
		e.snap = !e.snap
	case "leftbracket":
		e.resizeBrush(-1)
	case "rightbracket":
		e.resizeBrush(1)
	default:
		e.nudge(key)
	}
}

func (e *Editor) resizeBrush(way float64) {
	e.radius = mgl64.Clamp(e.radius+way*max(1, edits.Round(e.radius/5, 0)), edits.MinRadius, edits.MaxRadius)
}
