package stage

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/valid"
)

// reworkBytes of decoding cost one instruction, so that the default budget covers
// loading again as much as a world can hold.
const reworkBytes = 4

// asset is a script's handle. It takes no hold, so that what no object or tile
// uses can be freed however long the handle is kept.
type asset struct {
	kind gallery.Kind
	path string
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
	c.arg(1, "name").text(valid.MaxName)
	path := c.arg(2, "path").path()
	c.group.Charge(c.L, 0, handleBytes+int64(len(path)))
	if c.needs(kind) {
		c.cfg.Gallery.Preload(kind, path) // a full gallery is an error for the first use
		c.payRework()
	}
	return c.results(&lua.LUserData{Value: asset{kind, path}, Metatable: c.assetType})
}

// payRework charges for decoding assets again, so that a script cannot keep a run
// busy by loading them in turn. Each call that names an asset pays what is owed
// before it loads, since afterwards an error would lose its hold.
func (c call) payRework() { c.group.Charge(c.L, c.cfg.Gallery.TakeRework()/reworkBytes, 0) }

// path reads one, and spells it as the gallery does.
func (a argument) path() string {
	a.payRework()
	path := a.text(math.MaxInt) // the gallery has the limit
	a.group.Charge(a.L, createCost+pathCost*int64(len(path)), 0)
	path, err := gallery.Resolve(a.group.Current(), path)
	if err != nil {
		a.fail("bad %s: %v", a.label, err)
	}
	return strings.Clone(path)
}

// asset gives the path of a loaded asset or of a path, and "" for nil or "".
func (a argument) asset(kind gallery.Kind) string {
	if a.payRework(); a.absent() || a.value == lua.LString("") {
		return ""
	}
	if a.value.Type() == lua.LTString {
		return a.path()
	}
	loaded, ok := a.userdata().(asset)
	if !ok || loaded.kind != kind {
		a.fail("%s must be a path or a loaded %s", a.label, kind)
	}
	return loaded.path
}

// hold loads an asset until it is released. It gives nil for no path, and for
// what is only looked at on a stage that nobody sees.
func (s *Stage) hold(kind gallery.Kind, path string) (*gallery.Asset, error) {
	if path == "" || !s.needs(kind) {
		return nil, nil
	}
	return s.cfg.Gallery.Load(kind, path)
}

func (s *Stage) needs(kind gallery.Kind) bool {
	return s.cfg.Player || kind == gallery.Collider || kind == gallery.Heights || kind == gallery.Scene
}

// refresh lets go of the assets that are done with, and takes up the new.
func (s *Stage) refresh() {
	s.dropSpentSprays()
	s.takeUpAssets()
}

// takeUpAssets takes up those that have arrived or changed.
func (s *Stage) takeUpAssets() {
	version := s.cfg.Gallery.Version()
	if version == s.version {
		return
	}
	s.version = version
	for _, l := range s.wardrobe.looks {
		if l != nil {
			s.refreshLook(l)
		}
	}
	s.refreshColliders()
	s.refreshSprays()
	s.refreshPatches()
}
