// Package editor lets a world's owner change it from inside. It is a state machine round
// each tick of the player's stage: input goes in, and out come a preview on the stage,
// marks and panels on the snapshot, and the text of the folder's file of edits. It has no
// goroutine or clock, and knows nothing of publishing, which follows from the save.
package editor

import (
	"slices"
	"sync/atomic"

	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// toggleKey opens and closes the editor. Scripts never hear of it.
const toggleKey ui.Key = "f4"

// World is what the editor asks of the world that it is in.
type World interface {
	// Inhabited reports whether the player is there, and not looking on from another.
	Inhabited() bool
	Manifest() *npl.Manifest
}

// Editor edits one folder. But for Open, it belongs to the goroutine of the stage that it
// was last given, and keeps its history from one stage to the next.
type Editor struct {
	folder folder
	open   atomic.Bool

	world World
	stage *stage.Stage
	// seen is the last snapshot, without the editor's marks.
	seen  *world.Snapshot
	ticks int

	work   work
	camera camera
	panels panels
	marks  *world.Cluster

	pointer     ui.Point
	shift, ctrl bool
	// theirs are the keys that are down for the world, and ours those that went down for the editor.
	theirs, ours []ui.Key

	tool      tool
	snap      bool
	radius    float64
	model     string
	selection selection
	gesture   *gesture
	// notice answers the last thing that was done.
	notice string
}

// New touches nothing in the folder until it is opened.
func New(dir string) *Editor {
	e := &Editor{folder: folder(dir), snap: true, radius: startRadius, model: shapes[0]}
	e.buildPanels()
	return e
}

// Open is safe for any goroutine.
func (e *Editor) Open() bool { return e.open.Load() }

// Before takes a tick's input, and gives what the world is to have of it.
func (e *Editor) Before(w World, s *stage.Stage, in world.Input) world.Input {
	if e.ticks++; s != e.stage {
		e.stage, e.seen, e.gesture, e.selection, e.work.previewing = s, nil, nil, selection{}, false
		e.open.Store(false)
	}
	e.world = w
	e.panels.tree.SetDisplay(in.Devices.Display)
	if !w.Inhabited() && e.Open() {
		e.close()
	}
	concerned := e.Open()
	var passed []ui.Stroke
	for _, stroke := range in.Devices.Strokes {
		passed = e.route(stroke, passed)
		concerned = concerned || e.Open()
	}
	if e.Open() {
		e.hold(in.Devices)
	}
	e.tendWork()
	if concerned {
		return world.Input{Devices: ui.Input{Display: in.Devices.Display, Pointer: ui.Point{X: -1, Y: -1}, Strokes: passed}}
	}
	in.Devices.Strokes = passed
	if len(e.ours) > 0 {
		in.Devices.Held = slices.DeleteFunc(slices.Clone(in.Devices.Held), func(key ui.Key) bool { return slices.Contains(e.ours, key) })
	}
	return in
}

// route gives a stroke to the editor, or adds it to the world's. Whichever has had a key's
// press has its release.
func (e *Editor) route(s ui.Stroke, passed []ui.Stroke) []ui.Stroke {
	mine := e.Open() || s.Key == toggleKey || s.Kind != ui.Press && slices.Contains(e.ours, s.Key)
	keys := &e.theirs
	if mine {
		keys = &e.ours
	}
	if s.Kind == ui.Press || s.Kind == ui.Release {
		if *keys = slices.DeleteFunc(*keys, func(key ui.Key) bool { return key == s.Key }); s.Kind == ui.Press {
			*keys = append(*keys, s.Key)
		}
	}
	switch toggled := s.Key == toggleKey && s.Kind == ui.Press; {
	case !mine:
		return append(passed, s)
	case toggled && e.Open():
		e.close()
	case toggled && e.seen != nil && e.world.Inhabited():
		e.begin()
		// They are let go far from any button of the world's, which would be a click.
		for _, key := range e.theirs {
			passed = append(passed, ui.Stroke{Kind: ui.Release, Key: key, At: ui.Point{X: -1, Y: -1}})
		}
		e.theirs = nil
	case e.Open():
		e.stroke(s)
	}
	return passed
}

func (e *Editor) begin() {
	e.open.Store(true)
	e.camera, e.notice = cameraAt(e.seen.Camera), ""
	e.reread()
	e.work.stale = true
	e.take(e.tool)
	e.refreshPanels()
}

func (e *Editor) close() {
	e.finish()
	e.open.Store(false)
	e.panels.tree.Focus(nil)
	e.stage.Overlook(nil)
	e.work.closedAt = e.ticks
}

// hold does what takes time: flying, and a drag.
func (e *Editor) hold(in ui.Input) {
	in.Strokes, e.pointer = nil, in.Pointer
	held := e.panels.tree.Step(in).Held
	if !e.ctrl {
		e.camera.fly(held, e.altitude())
	}
	if g := e.gesture; g != nil && g.move != nil {
		g.move()
	}
	view := e.camera.view()
	e.stage.Overlook(&view)
}

// After takes the tick's snapshot, and gives the one to show.
func (e *Editor) After(seen *world.Snapshot) *world.Snapshot {
	if e.seen = seen; !e.Open() {
		return seen
	}
	e.panels.tree.SetFont(seen.UI.Font())
	e.refreshPanels()
	shown := *seen
	shown.UI = e.panels.tree.Screen()
	if marks := e.mark(); marks != nil {
		shown.Clusters = append(slices.Clip(shown.Clusters), marks)
	}
	return &shown
}
