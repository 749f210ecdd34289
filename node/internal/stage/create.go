package stage

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// createCharacter takes (name, asset, "", isGlobal, radius, facing, scale).
func (c call) createCharacter() int {
	body := world.Body{Kind: world.Character, Radius: c.arg(5, "radius").numberOr(defaultRadius, valid.Sizes)}
	facing, scale := c.arg(6, "facing").numberOr(0, valid.Coordinates), c.arg(7, "scale").numberOr(1, valid.Sizes)
	if c.L.ToBool(4) && !c.cfg.Player && c.own(c.arg(1, "name").text(valid.MaxName)) == nil {
		c.room(entityBytes + 2*stateBytes) // so that it is not made and then left local
	}
	t, anew := c.create(body, characterBreed)
	if anew {
		c.change(t, turnTrait, func() { t.object.SetFacing(facing) })
		c.change(t, scaleTrait, func() { t.object.SetScale(uniform(scale)) })
	}
	if t.dozeWithTile(); c.L.ToBool(4) && !c.cfg.Player {
		c.change(t, globalTrait, func() { c.must(c.globalize(t)) })
	}
	return c.results(&t.handle)
}

// createMesh takes (name, asset, sx, sy, sz, solid, "").
func (c call) createMesh() int {
	along := func(n int, label string) float64 { return c.arg(n, label).numberOr(1, valid.Sizes) }
	body := world.Body{Size: mgl64.Vec3{along(3, "sx"), along(4, "sy"), along(5, "sz")}}
	if c.L.ToBool(6) {
		body.Kind = world.Solid
	}
	t, _ := c.create(body, meshBreed)
	return c.results(&t.handle)
}

// create makes the object that the first two arguments name. If the neuron has
// one of that name already, it takes the new asset and body and keeps the rest.
// anew says that it is new, or that a top level has come to it again.
func (c call) create(body world.Body, breed int) (t *thing, anew bool) {
	name, model := c.arg(1, "name").text(valid.MaxName), c.arg(2, "asset").asset(gallery.Model)
	c.group.Charge(c.L, createCost, huskBytes+int64(len(name)))
	from := c.nextOrigin(name, breed)
	if t = c.known(name, from); t == nil && name == "" {
		t = c.nextStray(model)
	}
	isNew := t == nil
	if isNew {
		// Before any collider, which is then made from the same model.
		look, err := c.takeLook(outfit{model: model})
		c.must(err)
		if t, err = c.addAgain(body, name, from); err != nil {
			c.dropLook(look)
			c.must(err)
		}
		c.dress(t, look)
		c.restyled(t)
	}
	anew = c.claim(t, from) || isNew
	if p := c.plans.of[t]; p != nil && from.file != "" {
		p.solid = body.Kind == world.Solid
	}
	if !isNew && (c.outfitOf(t).model != model || !sameBody(t.object.Body(), body)) {
		c.change(t, bodyTrait, func() { c.recreate(t, body, model) })
	}
	if v := c.paging.filling; v != nil && (isNew || t.home != 0) {
		v.adopt(t)
	}
	c.touched(t)
	return t, anew
}

func sameBody(has, wants world.Body) bool {
	near := func(a, b float64) bool { return float32(a) == float32(b) }
	return has.Kind == wants.Kind && !has.Round && near(has.Radius, wants.Radius) &&
		near(has.Size[0], wants.Size[0]) && near(has.Size[1], wants.Size[1]) && near(has.Size[2], wants.Size[2])
}

// claim notes that a top level has made a thing in this run, and reports whether that is news.
func (c call) claim(t *thing, from origin) bool {
	if from.file == "" {
		return false
	}
	p := c.plans.of[t]
	if key := (settingKey{kind: deletedSetting, owner: c.ownerOfThing(t)}); !c.spared(key) {
		c.forgetSetting(key)
	}
	if p == nil || p.file == "" || p.given&bodyTrait != 0 {
		return false
	}
	p.origin, p.given = from, p.given|bodyTrait
	return true
}

func (c call) recreate(t *thing, body world.Body, model string) {
	worn := c.outfitOf(t)
	if _, again := c.loading(); worn.model != model && (!again || !gallery.IsShape(model)) {
		worn.texture = ""
	}
	worn.model = model
	look, err := c.takeLook(worn)
	c.must(err)
	if err := c.remake(t, body, model); err != nil {
		c.dropLook(look)
		c.must(err)
	}
	c.dress(t, look)
	c.restyled(t)
}

// addAgain is add, with the fields that were kept for the name.
func (c call) addAgain(body world.Body, name string, from origin) (*thing, error) {
	t, err := c.addAs(c.idFor(from, name), body, c.group.Current(), name)
	if err != nil {
		return nil, err
	}
	if from.file != "" {
		_, err = c.addPlan(t, from)
	}
	if err == nil {
		err = c.restoreFields(t)
	}
	if err != nil {
		c.remove(t)
		return nil, err
	}
	if e := t.shared(); e != nil {
		c.group.Charge(c.L, resultCost*int64(len(e.fields)), 0)
	}
	return t, nil
}

// remake gives a thing a new body, in the shape that SetCollider chose.
func (s *Stage) remake(t *thing, body world.Body, model string) error {
	chosen, path := form.AsCreated, ""
	if t.more != nil {
		chosen = t.more.shape
	}
	switch {
	case body.Kind == world.Character:
		chosen = form.AsCreated
	case chosen == form.MeshShape:
		path = t.more.collider.path
	case chosen == form.OwnMeshShape:
		path = model
	}
	// Only a thing that has details remembers its shape, and none that it was made scenery.
	if p, has := s.plans.of[t], t.object.Body(); s.plans.reloading && p != nil && (p.former|p.changed)&colliderTrait != 0 &&
		body.Kind != world.Character && has.Kind != world.Character {
		body.Kind, body.Round = has.Kind, has.Round
	}
	mesh, err := s.takeCollider(path)
	if err == nil {
		s.reshape(t, body, chosen, mesh)
	}
	return err
}
