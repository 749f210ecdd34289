package gallery

import (
	"container/list"
	"context"
	"image"
	"sync/atomic"

	"paranode/assets/model"
	"paranode/assets/vrml"
	"paranode/world"
)

// Kind is what a file is to be decoded as.
type Kind string

// The kinds of asset.
const (
	Model   Kind = "model"
	Texture Kind = "texture"
	// Collider is a model's triangles. It is made from the Model of the same
	// path if that was asked for first, and otherwise decoded without pictures.
	Collider Kind = "collider"
	// Heights is a picture as a height map.
	Heights Kind = "height map"
	Sound   Kind = "sound"
	// Font is the bytes of a TTF, OTF or TTC file.
	Font Kind = "font"
	// Scene is a VRML or X3D file with its sensors and routes.
	Scene Kind = "scene"
)

// maxBytes bounds an asset's file together with those it refers to.
func (k Kind) maxBytes() int64 {
	if k == Font {
		return maxFontBytes
	}
	return maxFileBytes
}

type key struct {
	kind Kind
	path string
}

// Asset is a decoded file, which may still be on its way. What it gives is
// shared, so it must not be changed; a refresh gives a new pointer.
type Asset struct {
	key
	// folded is the same for all the spellings of its path.
	folded  key
	gallery *Gallery
	// ctx ends when the asset is freed.
	ctx      context.Context
	stop     context.CancelFunc
	shown    atomic.Pointer[content]
	timedOut atomic.Bool
	// distance, the bits of a float64, and serial decide whose turn is next.
	distance atomic.Uint64
	serial   int64
	// tried belongs to the loader: the files of its last attempt, if they all came.
	tried stamps

	// The rest is guarded by Gallery.mu.
	holds int
	// unused is its place in Gallery.unused while it has no holds, which is
	// since the gallery's age was released.
	unused   *list.Element
	released int64
	// ahead says that it has only been preloaded, so nothing waits for it.
	ahead bool
	// pending says that it counts in Gallery.Pending.
	pending bool
	// origin is nil for a built-in shape, and for a link that is not followed.
	origin *origin
	// within is its path in the origin.
	within string
	loader *loader
}

// content is what an asset shows: at most one of the kinds.
type content struct {
	model    *model.Model
	texture  *model.Texture
	collider *world.Collider
	heights  *image.Gray16
	sound    *model.Sound
	font     []byte
	scene    *vrml.Scene

	// notes are the warnings about a picture.
	notes []string
	// stored is its file's path, as the namespace spells it.
	stored string
	from   stamps
	weight weight
	// failed is why this is a stand-in.
	failed error
	// late says that a file was left out because it did not arrive in time.
	late bool
	// blurred says that a picture was reduced for want of room.
	blurred bool
}

// whole reports whether there is nothing more to be had from the same files.
func (c *content) whole() bool { return c != nil && c.failed == nil && !c.late }

// Model is nil until the asset has loaded or failed, and for other kinds.
func (a *Asset) Model() *model.Model { return a.content().model }

// Texture is nil until the asset has loaded or failed, and for other kinds.
func (a *Asset) Texture() *model.Texture { return a.content().texture }

// Collider gives nil and true for a model that is missing or broken. One that
// has timed out, and is being tried again, has not arrived.
func (a *Asset) Collider() (c *world.Collider, arrived bool) {
	shown := a.content()
	return shown.collider, shown.arrived()
}

// Heights gives nil and true for a picture that is missing or broken. One that
// has timed out, and is being tried again, has not arrived.
func (a *Asset) Heights() (img *image.Gray16, arrived bool) {
	shown := a.content()
	return shown.heights, shown.arrived()
}

// Sound gives nil and true for one that is missing or broken.
func (a *Asset) Sound() (s *model.Sound, arrived bool) {
	shown := a.content()
	return shown.sound, shown.arrived()
}

// Font gives nil and true for one that is missing or broken.
func (a *Asset) Font() (data []byte, arrived bool) {
	shown := a.content()
	return shown.font, shown.arrived()
}

// Scene gives nil and true for one that is missing or broken.
func (a *Asset) Scene() (s *vrml.Scene, arrived bool) {
	shown := a.content()
	return shown.scene, shown.arrived()
}

func (c *content) arrived() bool {
	return c.collider != nil || c.heights != nil || c.sound != nil || c.font != nil || c.scene != nil ||
		c.failed != nil && !c.late
}

func (a *Asset) content() content {
	if c := a.shown.Load(); c != nil {
		return *c
	}
	return content{}
}

func placeholderTexture() *model.Texture { return model.Placeholder().Parts[0].Material.Texture }

func standIn(kind Kind, why error) *content {
	c := &content{failed: why}
	switch kind {
	case Model:
		c.model = model.Placeholder()
	case Texture:
		c.texture = placeholderTexture()
	case Collider, Heights: // a made-up shape would stop characters
	case Sound, Font, Scene: // their users know what to do without
	}
	return c
}
