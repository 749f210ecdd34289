package stage

import (
	"math"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage/relief"
	"paranode/npl"
	"paranode/world"
)

// Edits are a layer over the scene that scripts build. Their file only declares them. They
// are laid on before each tick and lifted for a reload, so top levels always meet the scene
// as on a first start, and a member that has followed every release agrees with a newcomer.

// editing is a scene's edits.
type editing struct {
	// declared is by the file's latest run, and edition counts its changes.
	declared edits.Layout
	keys     map[edits.Key]bool
	edition  int
	// dabs and text, the bytes of names and paths, count towards the limits.
	dabs, text int
	// behaviors and clicks have the addresses that the file has been allowed, the
	// former with how members spell them.
	behaviors map[string]string
	clicks    map[string]bool
	// preview, unless nil, stands in for declared.
	preview *edits.Layout

	// due says that the objects must be compared with the edits.
	due bool
	// wanted has those of scripts' objects that have an edit.
	wanted map[edits.Key]bool
	coats  map[edits.Key]*coat
	ground relief.Sculpture
}

func (e *editing) layout() edits.Layout {
	if e.preview != nil {
		return *e.preview
	}
	return e.declared
}

func (e *editing) changed() {
	e.due = true
	e.ground.Outdate()
}

// busy reports whether the scene has yet to show the edits.
func (e *editing) busy() bool { return e.due || e.ground.Busy() }

// tendEdits costs next to nothing in a world that has none.
func (s *Stage) tendEdits() {
	if s.edits.due {
		s.coatThings()
	}
	if s.edits.ground.Tend(s.scene, s.edits.layout().Strokes, s.paging.pager != nil) {
		s.sharingNotice("the edits' strokes cover too much ground, so the last are left out: use a height map")
	}
}

// liftEdits is for a reload, in which the file declares them again.
func (s *Stage) liftEdits() {
	e := &s.edits
	if e.edition == 0 && e.preview == nil {
		return
	}
	s.liftCoats()
	e.ground.Lift(s.scene)
	e.declared, e.dabs, e.text = edits.Layout{}, 0, 0
	clear(e.keys)
	clear(e.behaviors)
	clear(e.clicks)
	e.edition++
	e.changed()
}

// Declared gives the edits of the release that runs, and a number that changes with them.
func (s *Stage) Declared() (edits.Layout, int) { return s.edits.declared, s.edits.edition }

// Preview shows other edits than the release's, until it is given nil. They must be within
// the limits. A neuron is attached only once a release has attached it to something.
func (s *Stage) Preview(layout *edits.Layout) {
	s.edits.preview = layout
	s.edits.changed()
	s.coatThings()
}

// CanSculpt reports whether so many strokes would all be shown.
func (s *Stage) CanSculpt(strokes []edits.Stroke) bool {
	return relief.Fits(strokes, s.scene.TileSize())
}

// Overlook sees the scene from another camera than the scripts', until it is given nil.
func (s *Stage) Overlook(camera *world.Camera) { s.scene.Overlook(camera) }

// GroundAt is the height of the ground, if it is known.
func (s *Stage) GroundAt(x, z float64) (float64, bool) { return s.scene.GroundAt(x, z) }

// Subject is an object as an editor sees it.
type Subject struct {
	// Item has all that is so now. Its key has the neuron of a placed one too.
	edits.Item
	// Refusal says why it cannot be edited, if it cannot.
	Refusal   string
	Character bool
}

// Subject describes an object, if it is in the scene.
func (s *Stage) Subject(id world.ID) (Subject, bool) {
	t := s.byID.get(id)
	if t == nil || !t.valid() || !t.object.Entered() {
		return Subject{}, false
	}
	o, color := t.object, t.object.Color()
	it := edits.Item{
		Key: t.key(), Model: s.outfitOf(t).model, Position: edits.Some(o.Position()), Facing: edits.Some(o.Facing()), Scale: edits.Some(o.Scale()),
		Solid: edits.Some(o.Kind() != world.Scenery), Behavior: edits.Some(s.behaviorOf(t)),
	}
	for i, part := range color {
		it.Color.V[i], it.Color.Set = math.Round(1000*float64(part))/1000, true
	}
	if h := t.handler(world.Click); h != nil {
		it.Click = edits.Some(h.Saved().Address)
	}
	return Subject{it, s.refusal(t), o.Kind() == world.Character}, true
}

// Find gives the object that a neuron has by that name, or zero.
func (s *Stage) Find(key edits.Key) world.ID {
	if t := s.keyed(key); t != nil {
		return t.object.ID()
	}
	return 0
}

func (s *Stage) refusal(t *thing) string {
	switch {
	case t == s.player || s.playerOf(t) != "":
		return "This is a player, which is no part of the world's files."
	case !t.madeHere() || !s.owns(t):
		return "This is a ghost: another group owns the object. Change the script that makes it."
	case t.name() == "" && s.originOf(t).file != "":
		return "This has no name, so an edit could not find it again. Name it in " + s.originOf(t).file + "."
	case t.name() == "" || t.more.neuron == "":
		return "This has no name, so an edit could not find it again. Name it in the script that makes it."
	case t.object.Mounted() != nil:
		return "This is attached to " + s.byID.get(t.object.Mounted().ID()).String() + ", and goes where that does."
	}
	return ""
}

func (t *thing) key() edits.Key {
	if t.more == nil {
		return edits.Key{}
	}
	return edits.Key{Neuron: t.more.neuron, Name: t.more.name}
}

// inScene is the key that an item's object has there.
func inScene(key edits.Key) edits.Key {
	if key.Placed() {
		key.Neuron = npl.EditsFile
	}
	return key
}

func (s *Stage) keyed(key edits.Key) *thing {
	key = inScene(key)
	for _, t := range s.byName[key.Name] {
		if t.more.neuron == key.Neuron {
			return t
		}
	}
	return nil
}
