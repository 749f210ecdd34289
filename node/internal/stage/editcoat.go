package stage

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/edits"
	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

// coat is the edits that lie on one object.
type coat struct {
	thing *thing
	// item is what was last laid on.
	item edits.Item

	position, scale layer[mgl64.Vec3, mgl64.Vec3]
	facing          layer[float64, mgl64.Quat]
	color           layer[[3]float32, [3]float32]
	entered         layer[bool, bool]
	solid           layer[bool, solidity]
	behavior        layer[string, string]
	click           clickLayer
	// A behaviour is not lifted, which would start it again. reloaded says that any other
	// that it has now is a top level's.
	reloaded bool
}

// coatThings makes the objects what the edits say.
func (s *Stage) coatThings() {
	e := &s.edits
	items := e.layout().Items
	e.wanted = make(map[edits.Key]bool, len(items))
	for _, it := range items {
		e.wanted[it.Key] = true
	}
	for _, key := range s.coated(func(key edits.Key) bool { return !e.wanted[key] }) {
		s.strip(key)
	}
	// A line may change what a later one places.
	for _, placed := range [...]bool{true, false} {
		for _, it := range items {
			if it.Placed() == placed {
				_ = s.coat(it) // the file's own call has reported a scene that is full
			}
		}
	}
	e.due = false
}

// coated lists keys in an order that is the same in every run, with the placed last.
func (s *Stage) coated(chosen func(edits.Key) bool) []edits.Key {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(s.edits.coats)), func(key edits.Key) bool { return !chosen(key) })
	slices.SortFunc(keys, func(a, b edits.Key) int { return cmp.Or(cmp.Compare(b.Neuron, a.Neuron), cmp.Compare(a.Name, b.Name)) })
	return keys
}

func (s *Stage) coat(it edits.Item) error {
	e := &s.edits
	it = e.allowed(it)
	c := e.coats[it.Key]
	switch {
	case c == nil:
	case c.item == it && (c.thing.valid() || it.Placed()): // which stays deleted if play has deleted it
		return nil
	case !c.thing.valid() || c.item.Model != it.Model:
		s.strip(it.Key)
		c = nil
	}
	if c == nil {
		t := s.keyed(it.Key)
		if t == nil && it.Placed() {
			var err error
			if t, err = s.place(it); err != nil {
				return err
			}
		}
		if t == nil || !t.madeHere() {
			return nil
		}
		if c = (&coat{thing: t}); e.coats == nil {
			e.coats = map[edits.Key]*coat{}
		}
		e.coats[it.Key] = c
	}
	s.layCoat(c, it)
	return nil
}

// allowed leaves out the neurons that no release has, and spells the rest as members do.
func (e *editing) allowed(it edits.Item) edits.Item {
	if it.Click.V != "" && !e.clicks[it.Click.V] {
		it.Click = edits.Maybe[string]{}
	}
	if it.Behavior.V != "" {
		it.Behavior.V, it.Behavior.Set = e.behaviors[it.Behavior.V]
	}
	return it
}

func (s *Stage) place(it edits.Item) (*thing, error) {
	model, err := gallery.Resolve(npl.EditsFile, it.Model)
	if err != nil {
		return nil, err
	}
	look, err := s.takeLook(outfit{model: model})
	if err != nil {
		return nil, err
	}
	t, err := s.addAs(s.scene.LastID()+1, world.Body{Size: uniform(1)}, npl.EditsFile, it.Name)
	if err != nil {
		s.dropLook(look)
		return nil, err
	}
	s.dress(t, look)
	return t, nil
}

func (s *Stage) layCoat(c *coat, it edits.Item) {
	t, v := c.thing, it.Color.V
	color := edits.Maybe[[3]float32]{V: [3]float32{float32(v[0]), float32(v[1]), float32(v[2])}, Set: it.Color.Set}
	s.unnoticed(t, func() {
		if c.reloaded && s.behaviorOf(t) != c.behavior.left {
			c.behavior = layer[string, string]{}
		}
		c.item, c.reloaded = it, false
		positionAspect.lay(s, t, &c.position, it.Position)
		facingAspect.lay(s, t, &c.facing, it.Facing)
		scaleAspect.lay(s, t, &c.scale, it.Scale)
		colorAspect.lay(s, t, &c.color, color)
		solidAspect.lay(s, t, &c.solid, it.Solid)
		enteredAspect.lay(s, t, &c.entered, edits.Maybe[bool]{V: it.Placed(), Set: it.Placed() || it.Removed})
		behaviorAspect.lay(s, t, &c.behavior, it.Behavior)
		// A handler that was given during a top level would end with the next reload.
		if file, _ := s.loading(); file == "" {
			c.click.lay(s, t, it.Click)
		}
		c.item.Click = c.click.want
	})
}

// liftCoats leaves the placed objects in their places, as the file does at a first start.
func (s *Stage) liftCoats() {
	for _, key := range s.coated(func(edits.Key) bool { return true }) {
		c := s.edits.coats[key]
		t := c.thing
		s.unnoticed(t, func() {
			if c.click.lift(s, t); key.Placed() {
				c.item.Click = c.click.want
				return
			}
			c.item, c.reloaded = edits.Item{}, c.reloaded || s.behaviorOf(t) == c.behavior.left
			positionAspect.lift(s, t, &c.position)
			facingAspect.lift(s, t, &c.facing)
			scaleAspect.lift(s, t, &c.scale)
			colorAspect.lift(s, t, &c.color)
			solidAspect.lift(s, t, &c.solid)
			enteredAspect.lift(s, t, &c.entered)
		})
	}
}

// strip takes an edit back for good.
func (s *Stage) strip(key edits.Key) {
	c := s.edits.coats[key]
	if !key.Placed() {
		s.layCoat(c, edits.Item{Key: key})
	} else if c.thing.valid() {
		s.remove(c.thing)
	}
	c.click.under.Release()
	delete(s.edits.coats, key)
}

// unnoticed makes a change that a reload must not take for play's, and that carries nobody.
// An object that has gone, or is lent, is left alone.
func (s *Stage) unnoticed(t *thing, change func()) {
	if !t.valid() || !s.owns(t) {
		return
	}
	p, drift := s.plans.of[t], traits(0)
	if p != nil {
		drift = p.drift(t)
	}
	s.scene.SetEditing(true)
	change()
	if s.scene.SetEditing(s.plans.reloading); p != nil {
		p.notePose(t, (placeTrait|turnTrait)&^drift)
	}
	s.restyled(t)
}
