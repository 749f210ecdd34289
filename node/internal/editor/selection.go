package editor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
)

var (
	shapes          = []string{"builtin:box", "builtin:sphere", "builtin:cylinder", "builtin:cone", "builtin:plane", "builtin:biped"}
	modelExtensions = []string{".glb", ".gltf", ".obj", ".x", ".wrl", ".wrz", ".vrml", ".x3d", ".x3dz", ".x3dv"}
)

// selection goes by its key if it has one, since undoing may make its object anew.
type selection struct {
	id  world.ID
	key edits.Key
}

func (e *Editor) choose(id world.ID) {
	e.selection, e.panels.choosing = selection{id: id}, nil
	if subject, ok := e.selected(); ok && subject.Refusal == "" {
		e.selection.key = subject.Key
	}
}

// selected has the key that the file knows the object by.
func (e *Editor) selected() (stage.Subject, bool) {
	if e.selection.key != (edits.Key{}) {
		e.selection.id = e.stage.Find(e.selection.key)
	}
	subject, ok := e.stage.Subject(e.selection.id)
	if placed := (edits.Key{Name: subject.Name}); subject.Neuron == npl.EditsFile {
		if _, understood := e.work.doc.Item(placed); understood {
			subject.Key = placed
		}
	}
	return subject, ok
}

func (e *Editor) editable() bool {
	subject, ok := e.selected()
	return ok && subject.Refusal == ""
}

// subject is the selection for a command, which says why not if it cannot be edited.
func (e *Editor) subject() (stage.Subject, bool) {
	subject, ok := e.selected()
	if e.notice = subject.Refusal; !ok {
		e.notice = "Click an object first."
	}
	return subject, e.notice == ""
}

// amend changes some of an item, and leaves the rest as the file has it then.
func amend(key edits.Key, alter func(*edits.Item)) change {
	return func(d edits.Document) edits.Document {
		it, found := d.Item(key)
		if alter(&it); !found && key.Placed() {
			return d // its line has been deleted by hand
		}
		return d.With(it)
	}
}

// set changes the selection at a stroke.
func (e *Editor) set(what string, alter func(*edits.Item)) {
	if subject, ok := e.subject(); ok {
		e.commit(what+" "+subject.Name, amend(subject.Key, alter))
	}
}

func (e *Editor) remove() {
	subject, ok := e.subject()
	if ok && subject.Placed() {
		e.commit("deleting "+subject.Name, func(d edits.Document) edits.Document { return d.Without(subject.Key) })
	} else if ok {
		e.set("deleting", func(it *edits.Item) { *it = edits.Item{Key: it.Key, Removed: true} })
	}
}

// reset gives an object back to its script.
func (e *Editor) reset() {
	if subject, ok := e.subject(); ok && !subject.Placed() {
		e.commit("resetting "+subject.Name, func(d edits.Document) edits.Document { return d.Without(subject.Key) })
	}
}

func (e *Editor) rename(name string) {
	subject, ok := e.subject()
	key := edits.Key{Name: strings.TrimSpace(name)}
	if !ok || !subject.Placed() || key == subject.Key {
		return
	}
	renamed := e.commit("renaming "+subject.Name, func(d edits.Document) edits.Document {
		it, found := d.Item(subject.Key)
		if it.Key = key; !found || e.taken(d, key) {
			e.notice = fmt.Sprintf("There is already an object called %q.", key.Name)
			return d
		}
		return d.Replace(subject.Key, it)
	})
	if renamed {
		e.selection.key = key
	}
}

func (e *Editor) taken(d edits.Document, key edits.Key) bool {
	_, found := d.Item(key)
	return found || e.stage.Find(key) != 0 || slices.ContainsFunc(e.work.foreign.Items, func(it edits.Item) bool { return it.Key == key })
}

// add places an item under the first name like stem that is free, and selects it.
func (e *Editor) add(what, stem string, it edits.Item) {
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), maxStem)], ""), "0123456789")
	added := e.commit(what+" "+stem, func(d edits.Document) edits.Document {
		names := map[edits.Key]bool{}
		for _, other := range d.Layout().Items {
			names[other.Key] = true
		}
		for n := 1; ; n++ {
			if it.Key = (edits.Key{Name: fmt.Sprint(stem, n)}); !names[it.Key] && !e.taken(d, it.Key) {
				return d.With(it)
			}
		}
	})
	if added {
		e.selection = selection{key: it.Key}
	}
}

// spot is where a model would be placed.
func (e *Editor) spot() (mgl64.Vec3, bool) {
	id, at, near := e.pointed(true)
	if at[0], at[2] = e.snapped(at[0], gridStep), e.snapped(at[2], gridStep); id == 0 {
		at[1] = e.groundUnder(at)
	}
	return rounded(at), near
}

func (e *Editor) place() {
	at, near := e.spot()
	if !near {
		e.notice = "Point at the ground or at an object, not too far away."
		return
	}
	name := path.Base(strings.TrimPrefix(e.model, "builtin:"))
	e.add("placing", strings.TrimSuffix(name, path.Ext(name)), edits.Item{Model: e.model, Position: edits.Some(at), Solid: edits.Some(true)})
}

// duplicate puts a copy beside the selection.
func (e *Editor) duplicate() {
	subject, ok := e.subject()
	if !ok {
		return
	}
	it, _ := e.work.doc.Item(subject.Key)
	if !subject.Placed() {
		it = edits.Item{Model: subject.Model, Solid: subject.Solid, Click: it.Click, Behavior: it.Behavior}
		it.Facing = edits.Maybe[float64]{V: edits.Radians(edits.Degrees(subject.Facing.V)), Set: subject.Facing.V != 0}
		if one := (mgl64.Vec3{1, 1, 1}); subject.Scale.V != one {
			it.Scale = edits.Some(rounded(subject.Scale.V))
		}
		if white := (mgl64.Vec3{1, 1, 1}); subject.Color.V != white {
			it.Color = subject.Color
		}
	}
	way, width := axis(e.camera.right()), 0.0
	corners, _ := e.selectedBox()
	for _, a := range corners {
		for _, b := range corners {
			width = max(width, a.Sub(b).Dot(way))
		}
	}
	it.Position = edits.Some(e.slid(subject.Position.V, subject.Position.V.Add(way.Mul(max(gridStep, e.snapped(width, gridStep))))))
	e.add("duplicating", subject.Name, it)
}

func (e *Editor) offerModels() {
	models := slices.Concat(shapes, e.folder.list(func(file string) bool { return slices.Contains(modelExtensions, strings.ToLower(path.Ext(file))) }))
	if !slices.Contains(models, e.model) {
		e.model = shapes[0]
	}
	e.offer("Model", models, slices.Index(models, e.model))
}
