package stage

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/form"
	"paranode/world"
)

var shapeNames = []string{"box", "cylinder", "mesh"}

// collider is a model's triangles that objects are using.
type collider struct {
	world.Mesh
	path   string
	users  int
	loaded *gallery.Asset
}

// takeCollider counts one more user, which reshape or dropCollider must take
// over. It gives nil for no path.
func (s *Stage) takeCollider(path string) (*collider, error) {
	if path == "" {
		return nil, nil
	}
	if m := s.colliders[path]; m != nil {
		m.users++
		return m, nil
	}
	if err := s.scene.Reserve(sharedBytes + int64(len(path))); err != nil {
		return nil, err
	}
	m := &collider{path: path, users: 1}
	var err error
	if m.loaded, err = s.hold(gallery.Collider, path); err != nil {
		s.dropCollider(m)
		return nil, err
	}
	s.colliders[path] = m
	s.refreshCollider(m)
	return m, nil
}

func (s *Stage) dropCollider(m *collider) {
	if m == nil {
		return
	}
	if m.users--; m.users == 0 {
		m.loaded.Release()
		s.giveBack(sharedBytes + int64(len(m.path)))
		delete(s.colliders, m.path)
	}
}

func (s *Stage) refreshCollider(m *collider) {
	if triangles, arrived := m.loaded.Collider(); arrived {
		s.scene.SetCollider(&m.Mesh, triangles)
	}
}

// refreshColliders goes in order of path, since each wakes characters.
func (s *Stage) refreshColliders() {
	for _, path := range slices.Sorted(maps.Keys(s.colliders)) {
		s.refreshCollider(s.colliders[path])
	}
}

// reshape gives a thing a body, as the shape modifies it. It needs details to
// have a mesh.
func (s *Stage) reshape(t *thing, body world.Body, chosen form.Shape, mesh *collider) {
	if chosen != form.AsCreated {
		body.Kind, body.Round = world.Solid, chosen == form.CylinderShape
	}
	if mesh != nil {
		body.Mesh = &mesh.Mesh
	}
	if t.object.SetBody(body); t.more != nil {
		s.dropCollider(t.more.collider)
		t.more.shape, t.more.collider = chosen, mesh
	}
	s.judgeWall(t)
}

// setCollider takes (shape, asset).
func (c call) setCollider() int {
	t, chosen, path := c.mine(), form.AsCreated, ""
	if t.object.Kind() == world.Character {
		c.fail("%s is a character, which is always a cylinder", t)
	}
	if given := c.arg(2, "shape"); !given.absent() {
		chosen = form.BoxShape + form.Shape(given.choice(shapeNames...))
	}
	if path = c.arg(3, "asset").asset(gallery.Model); chosen != form.MeshShape && path != "" {
		c.fail(`asset is only for the shape "mesh"`)
	}
	if chosen == form.MeshShape {
		if path == "" {
			chosen, path = form.OwnMeshShape, c.outfitOf(t).model
		}
		if path == "" {
			c.fail("%s has no model: give an asset to collide as", t)
		}
		c.room(stateBytes)
		c.must(c.detail(t))
	}
	mesh, err := c.takeCollider(path)
	c.must(err)
	c.reshape(t, world.Body{Size: t.object.Body().Size}, chosen, mesh)
	return 0
}

func (c call) getCollider() int {
	chosen := form.BoxShape
	switch body := c.self().Body(); {
	case body.Kind == world.Scenery:
		return c.results(lua.LNil)
	case body.Mesh != nil:
		chosen = form.MeshShape
	case body.Round || body.Kind == world.Character:
		chosen = form.CylinderShape
	}
	return c.results(lua.LString(shapeNames[chosen-form.BoxShape]))
}
