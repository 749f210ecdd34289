package world

import (
	"paranode/assets/model"
	"paranode/world/internal/geom"
)

// Look is a model that any number of objects share. Its zero value shows
// nothing, as befits an asset that is still on its way.
type Look struct {
	model *model.Model
	// reach is how far the model extends from its origin, and scale the greatest
	// that any object has had with it.
	reach, scale float64
	// glow is how far from its origin its lights reach.
	glow float64
}

// SetModel changes every object that has the look.
func (s *Scene) SetModel(look *Look, m *model.Model) {
	if look.model == m {
		return
	}
	before := look.reach
	if look.model, look.reach, look.glow = m, 0, 0; m != nil {
		low, high := m.Reach()
		look.reach = geom.From(low).Abs().Max(geom.From(high).Abs()).Len()
		for _, light := range m.Lights {
			look.glow = max(look.glow, min(geom.From(light.Position).Len()+light.Range, MaxSize))
		}
	}
	if v := &s.sight; look.scale > 0 {
		v.stale, v.remodelled = true, true
		v.regrown = v.regrown || geom.Mul(max(before, look.reach), look.scale) > giantReach
	}
}

// SetLook chooses the object's model.
func (o *Object) SetLook(look *Look) {
	if o.look != look {
		o.look = look
		o.restyled()
	}
}

func (o *Object) model() *model.Model {
	if o.look == nil {
		return nil
	}
	return o.look.model
}

// modelBounds is the box round the model and its light, relative to the position.
func (o *Object) modelBounds() geom.Box {
	m := o.model()
	if m == nil {
		return geom.Box{}
	}
	low, high := m.Reach()
	glow := geom.Mul(o.look.glow, max(1, o.scale.X, o.scale.Y, o.scale.Z))
	lit := geom.Around(geom.Vec2{}, glow).Between(-glow, glow)
	return geom.Box{Min: geom.From(low), Max: geom.From(high)}.Times(o.scale).Rotated(o.rotation).Union(lit)
}

// restyled notes a change that only snapshots depend on.
func (o *Object) restyled() {
	if o.is(entered) {
		o.index().Touch(o.place)
		o.fileGiant()
		o.scene.sight.stale = true
	}
}

func (o *Object) fileGiant() {
	s, reach := o.scene, 0.0
	if look := o.look; look != nil {
		scale := max(o.scale.X, o.scale.Y, o.scale.Z, allowance)
		look.scale, reach = max(look.scale, scale), geom.Mul(look.reach, scale)
	}
	was := o.has().giant.Somewhere()
	switch {
	case reach > giantReach:
		o.extras()
		reach = min(reach, 4*MaxCoordinate)
		s.giants.Put(o, o.position.Flat(), geom.Vec2{X: reach, Z: reach})
	case was:
		s.giants.Remove(o)
	}
	if was != (reach > giantReach) {
		o.index().Touch(o.place)
		o.tidy()
	}
}

// refileGiants looks at every object, which only the arrival of a huge model
// makes necessary.
func (s *Scene) refileGiants() {
	for _, index := range s.indexes() {
		index.Walk(func(geom.Rect) bool { return true }, (*Object).fileGiant)
	}
	s.sight.regrown = false
}
