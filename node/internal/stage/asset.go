package stage

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/assets/model"
	"paranode/node/internal/gallery"
	"paranode/world"
)

// asset is a model or a texture as scripts know it. The zero value is none.
type asset struct {
	kind    gallery.Kind
	builtin bool           // only these few take a texture, which bounds the number of looks
	loaded  *gallery.Asset // nil on a stage that nobody sees
}

// outfit is what an object wears.
type outfit struct{ model, texture asset }

// look is an outfit in the scene, and what its model was last made from.
type look struct {
	world.Look
	model   *model.Model
	texture *model.Texture
}

var paraAsset = api{
	"LoadStaticMesh": func(c call) int { return c.loadAsset(gallery.Model) },
	"LoadParaX":      func(c call) int { return c.loadAsset(gallery.Model) },
	"LoadTexture":    func(c call) int { return c.loadAsset(gallery.Texture) },
}

var assetFields = api{
	"__tostring": func(c call) int { return c.results(lua.LString("asset")) },
}

// loadAsset takes (name, path). Assets are shared by path, whatever their names.
func (c call) loadAsset(kind gallery.Kind) int {
	c.text(1, "name", maxName)
	c.group.Charge(c.L, 0, handleBytes+assetBytes)
	return c.results(&lua.LUserData{Value: c.assetAt(2, "path", kind), Metatable: c.assetType})
}

func (c call) assetAt(n int, name string, kind gallery.Kind) asset {
	path := c.text(n, name, anyPath)
	c.group.Charge(c.L, createCost+pathCost*int64(len(path)), 0)
	path, err := gallery.Resolve(c.group.Current(), path)
	if err != nil {
		c.fail("bad %s: %v", name, err)
	}
	a, err := c.load(kind, strings.Clone(path))
	if err != nil {
		c.fail("%v", err)
	}
	return a
}

func (s *Stage) load(kind gallery.Kind, path string) (a asset, err error) {
	a = asset{kind: kind, builtin: gallery.IsShape(path)}
	if s.cfg.Player {
		a.loaded, err = s.cfg.Gallery.Load(kind, path)
	}
	return a, err
}

// asset reads a loaded asset, a path, or nil or "" for none.
func (c call) asset(n int, name string, kind gallery.Kind) asset {
	if c.absent(n) || c.L.Get(n) == lua.LString("") {
		return asset{}
	}
	if c.L.Get(n).Type() == lua.LTString {
		return c.assetAt(n, name, kind)
	}
	a, ok := c.userdata(n).(asset)
	if !ok || a.kind != kind {
		c.fail("%s must be a path or a loaded %s", name, kind)
	}
	return a
}

func (c call) setTexture() int {
	t := c.thing(1, "self")
	if !t.outfit.model.builtin {
		c.fail("%s is not a built-in shape: a model brings its own textures", t)
	}
	c.dress(t, outfit{t.outfit.model, c.asset(2, "texture", gallery.Texture)})
	return 0
}

func (s *Stage) dress(t *thing, o outfit) {
	t.outfit = o
	if o.model.loaded == nil {
		t.object.SetLook(nil)
		return
	}
	l := s.looks[o]
	if l == nil {
		l = &look{}
		s.looks[o] = l
	}
	s.refresh(o, l)
	t.object.SetLook(&l.Look)
}

// refreshLooks shows the assets that have arrived.
func (s *Stage) refreshLooks() {
	if !s.cfg.Player || s.version == s.cfg.Gallery.Version() {
		return
	}
	s.version = s.cfg.Gallery.Version()
	for o, l := range s.looks {
		s.refresh(o, l)
	}
}

func (s *Stage) refresh(o outfit, l *look) {
	m, texture := o.model.loaded.Model(), l.texture
	if o.texture.loaded != nil {
		texture = o.texture.loaded.Texture()
	}
	if m == l.model && texture == l.texture {
		return
	}
	l.model, l.texture = m, texture
	if m != nil && texture != nil {
		m = model.Textured(m, texture)
	}
	s.scene.SetModel(&l.Look, m)
}
