package stage

import (
	"strings"
	"testing"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage/relief"
	"paranode/npl"
)

func TestEditsOutlastARestartAndCanBeTakenBackAfterIt(t *testing.T) {
	const change = `ParaEdit.Change{neuron = "main.npl", name = "hall", position = {20, 0, 9}, facing = 1, scale = 2}`
	w := lasting(t, `hall = global(block("hall", 9, 9)) wall = ParaScene.GetObject("wall")`, npl.EditsFile,
		`ParaEdit.Place{name = "wall", model = "builtin:box", position = {3, 0, 0}, solid = true} ParaEdit.Raise{radius = 4, amount = 2, at = {{0, 30}}} `+change)
	w.settle()
	w.do(w.host, `hall:SetField("hp", 1) kept = wall`).want()
	const all = `(hall:GetPosition()), hall:GetFacing(), (hall:GetScale()), (wall:GetPosition()), wall:GetCollider(), kept == wall, ParaTerrain.GetHeight(0, 30)`
	for range 2 {
		w.restart().settle()
		(&draft{play: w.host}).says(all, "20 1 2 3 box true 2")
	}
	d := &draft{w.host, w.assets}
	d.save(d.edited(npl.EditsFile, change, ""))
	w.settle()
	d.says(all, "9 0 1 3 box true 2")
}

func TestAGhostCannotBeEdited(t *testing.T) {
	w := lasting(t, `global(block("hall", 9, 9))`)
	ann := w.enter("ann", 0, "")
	w.settle()
	if subject, _ := ann.Subject(ann.named("hall").object.ID()); !strings.Contains(subject.Refusal, "ghost") {
		t.Errorf("it is %+v", subject)
	}
}

func TestAReleaseWithoutTheFileHasNoEdits(t *testing.T) {
	d := drafted(t, `crate = block("crate", 9, 9)`, npl.EditsFile,
		`ParaEdit.Place{name = "wall", model = "builtin:box"} ParaEdit.Remove{neuron = "main.npl", name = "crate"} ParaEdit.Lower{radius = 4, amount = 2, at = {{0, 30}}}`)
	const all = `ParaScene.GetObject("wall"):IsValid(), crate:IsValid(), ParaScene.Pick(9, 5, 9, 0, -1, 0).y, ParaTerrain.GetHeight(0, 30)`
	d.run(1)
	d.says(all, "true true 0 -2")
	next := d.edited("main.npl")
	delete(next, npl.EditsFile)
	d.save(next).run(1)
	d.says(all, "false true 1 0")
}

func TestStrokesAreBoundedInAreaAndInEachTick(t *testing.T) {
	p := startWith(t, files{"main.npl": "", npl.EditsFile: `local at = {} for i = 1, 400 do at[i] = {32, 32} end ParaEdit.Raise{radius = 30, amount = 1, at = at}`}, Config{}, npl.Limits{})
	ticks := 0
	for ; p.edits.busy(); ticks++ {
		p.tendEdits()
	}
	if height, _ := p.GroundAt(32, 32); height != 400 || ticks != 2 {
		t.Errorf("the hill is %v m high after %d ticks", height, ticks)
	}
	wide := edits.Stroke{Radius: 1}
	for i := range relief.MaxSculptedTiles {
		wide.Dabs = append(wide.Dabs, edits.Dab{float64(64*i + 32), 32})
	}
	if more := (edits.Stroke{Radius: 1, Dabs: []edits.Dab{{-32, 32}}}); !p.CanSculpt([]edits.Stroke{wide}) || p.CanSculpt([]edits.Stroke{wide, more}) {
		t.Errorf("the limit is not %d tiles", relief.MaxSculptedTiles)
	}
}
