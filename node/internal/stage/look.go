package stage

import (
	"cmp"

	"paranode/assets/model"
	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/form"
	"paranode/world"
)

// outfit is the paths of what an object wears.
type outfit struct{ model, texture string }

func (o outfit) weigh() int64 { return sharedBytes + int64(len(o.model)+len(o.texture)) }

// look is an outfit that objects are wearing. A host keeps it for its paths.
type look struct {
	world.Look
	outfit
	users      int
	mesh, skin *gallery.Asset
	// What its model was last made from.
	shape *model.Model
	paint *model.Texture
}

// lookID is a place in the wardrobe, in half the room of a pointer.
type lookID uint32

const noLook lookID = 0

// wardrobe is the looks that are in use.
type wardrobe struct {
	looks    []*look // nil at noLook and at the vacant places
	vacant   []lookID
	byOutfit map[outfit]lookID
}

func (w *wardrobe) add(l *look) lookID {
	id := lookID(len(w.looks))
	if last := len(w.vacant) - 1; last >= 0 {
		id, w.vacant = w.vacant[last], w.vacant[:last]
	} else {
		w.looks = append(w.looks, nil)
	}
	w.looks[id], w.byOutfit[l.outfit] = l, id
	return id
}

func (s *Stage) outfitOf(t *thing) outfit {
	if t.look == noLook {
		return outfit{}
	}
	return s.wardrobe.looks[t.look].outfit
}

// takeLook counts one more user, which dress or dropLook must take over.
func (s *Stage) takeLook(o outfit) (id lookID, err error) {
	if o.model == "" {
		return noLook, nil
	}
	if id = s.wardrobe.byOutfit[o]; id != noLook {
		s.wardrobe.looks[id].users++
		return id, nil
	}
	if err := s.scene.Reserve(o.weigh()); err != nil {
		return noLook, err
	}
	l := &look{outfit: o, users: 1}
	id = s.wardrobe.add(l)
	if l.mesh, err = s.hold(gallery.Model, o.model); err == nil {
		l.skin, err = s.hold(gallery.Texture, o.texture)
	}
	if err != nil {
		s.dropLook(id)
		return noLook, err
	}
	s.refreshLook(l)
	return id, nil
}

func (s *Stage) dropLook(id lookID) {
	w := &s.wardrobe
	l := w.looks[id]
	if l == nil {
		return
	}
	if l.users--; l.users == 0 {
		l.mesh.Release()
		l.skin.Release()
		s.giveBack(l.weigh())
		delete(w.byOutfit, l.outfit)
		w.looks[id], w.vacant = nil, append(w.vacant, id)
	}
}

func (s *Stage) dress(t *thing, id lookID) {
	if l := s.wardrobe.looks[id]; l != nil && l.mesh != nil {
		t.object.SetLook(&l.Look)
	} else {
		t.object.SetLook(nil)
	}
	s.dropLook(t.look)
	t.look = id
	s.judgeWall(t)
}

func (s *Stage) refreshLook(l *look) {
	if l.mesh == nil {
		return
	}
	shape, paint := l.mesh.Model(), textureOf(l.skin)
	if shape == l.shape && paint == l.paint {
		return
	}
	if l.shape, l.paint = shape, paint; shape != nil && paint != nil {
		shape = model.Textured(shape, paint)
	}
	s.scene.SetModel(&l.Look, shape)
}

func textureOf(a *gallery.Asset) *model.Texture {
	if a == nil {
		return nil
	}
	return a.Texture()
}

func (c call) setModel() {
	t := c.mine()
	if t != c.player {
		c.fail("%s is not the avatar: any other object has the model that it was created with", t)
	}
	worn := c.outfitOf(t)
	if worn.model = cmp.Or(c.arg(2, "asset").asset(gallery.Model), form.AvatarModel); !gallery.IsShape(worn.model) {
		worn.texture = ""
	}
	c.must(c.wear(t, worn))
}

func (c call) setTexture() int {
	t := c.mine()
	shape := c.outfitOf(t).model
	if !gallery.IsShape(shape) {
		c.fail("%s is not a built-in shape: a model brings its own textures", t)
	}
	id, err := c.takeLook(outfit{shape, c.arg(2, "texture").asset(gallery.Texture)})
	c.must(err)
	c.dress(t, id)
	return 0
}
