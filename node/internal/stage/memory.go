package stage

import lua "github.com/yuin/gopher-lua"

// A scene outlives the handles that scripts hold, so it has a bound of its own.
// What a handle keeps alive counts towards the group's memory.

// weigh is the scene's memory for an object of this name with no text.
func weigh(name string) int64 {
	if name == "" {
		return objectBytes
	}
	return objectBytes + nameBytes + int64(len(name))
}

func (t *thing) weight() int64 { return weigh(t.name) + int64(len(t.object.Text())) }

// occupy takes bytes from the scene's room, or gives them back if negative.
func (c call) occupy(bytes int64) {
	if bytes > max(c.room, 0) {
		c.fail("the scene is at its memory limit of %d MiB: delete objects, or shorten their names and texts", c.cfg.Memory>>20)
	}
	c.room -= bytes
}

// Held is for the group's census of its memory.
func (t *thing) Held(func(lua.LValue)) int64 { return thingBytes + int64(len(t.name)) }

// Held is for the group's census of its memory.
func (asset) Held(func(lua.LValue)) int64 { return assetBytes }
