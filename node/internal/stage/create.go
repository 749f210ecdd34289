package stage

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/gallery"
	"paranode/world"
)

// createCharacter takes (name, asset, "", isGlobal, radius, facing, scale).
func (c call) createCharacter() int {
	body := world.Body{Kind: world.Character, Radius: c.arg(5, "radius").numberOr(defaultRadius, sizes)}
	facing, scale := c.arg(6, "facing").numberOr(0, coordinates), c.arg(7, "scale").numberOr(1, sizes)
	if c.L.ToBool(4) && !c.cfg.Player && c.own(c.arg(1, "name").text(maxName)) == nil {
		c.room(entityBytes + 2*stateBytes) // so that it is not made and then left local
	}
	t, isNew := c.create(body)
	if isNew {
		c.change(t, turnTrait, func() { t.object.SetFacing(facing) })
		t.object.SetScale(uniform(scale))
	}
	if t.dozeWithTile(); c.L.ToBool(4) && !c.cfg.Player {
		c.must(c.globalize(t))
	}
	return c.results(&t.handle)
}

// createMesh takes (name, asset, sx, sy, sz, solid, "").
func (c call) createMesh() int {
	along := func(n int, label string) float64 { return c.arg(n, label).numberOr(1, sizes) }
	body := world.Body{Size: mgl64.Vec3{along(3, "sx"), along(4, "sy"), along(5, "sz")}}
	if c.L.ToBool(6) {
		body.Kind = world.Solid
	}
	t, _ := c.create(body)
	return c.results(&t.handle)
}

// create makes the object that the first two arguments name. If the neuron has
// one of that name already, it takes the new asset and body and keeps the rest.
func (c call) create(body world.Body) (t *thing, isNew bool) {
	name, worn := c.arg(1, "name").text(maxName), outfit{model: c.arg(2, "asset").asset(gallery.Model)}
	c.group.Charge(c.L, createCost, huskBytes+int64(len(name)))
	from := c.nextOrigin(name)
	if t = c.own(name); from.ordinal > 0 {
		t = c.plans.unnamed[from]
	}
	if t == nil && name == "" {
		t = c.nextStray(worn.model)
	}
	if isNew = t == nil; !isNew && c.outfitOf(t).model == worn.model {
		worn = c.outfitOf(t)
	}
	// Before any collider, which is then made from the same model.
	look, err := c.takeLook(worn)
	c.must(err)
	if isNew {
		t, err = c.addAgain(body, name, from)
	} else {
		err = c.remake(t, body, worn.model)
	}
	if err != nil {
		c.dropLook(look)
		c.must(err)
	}
	c.dress(t, look)
	if v := c.paging.filling; v != nil && (isNew || t.home != 0) {
		v.adopt(t)
	}
	c.restyled(t)
	c.touched(t)
	return t, isNew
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

// remake gives a named thing a new body, in the shape that SetCollider chose.
func (s *Stage) remake(t *thing, body world.Body, model string) error {
	chosen, path := asCreated, ""
	if t.more != nil {
		chosen = t.more.shape
	}
	switch {
	case body.Kind == world.Character:
		chosen = asCreated
	case chosen == meshShape:
		path = t.more.collider.path
	case chosen == ownMeshShape:
		path = model
	}
	mesh, err := s.takeCollider(path)
	if err == nil {
		s.reshape(t, body, chosen, mesh)
	}
	return err
}

func (c call) delete() int {
	t := c.arg(1, "obj").anyThing()
	if !t.valid() {
		return 0
	}
	if t == c.player {
		c.fail("obj is the player, who cannot be deleted")
	}
	if e := t.shared(); e != nil && e.foreign {
		c.owned(t)
		c.fail("%s is only borrowed: give it back with Return", t)
	}
	c.group.Charge(c.L, createCost/2+int64(len(c.byName[t.name()])), 0)
	c.remove(t)
	return 0
}
