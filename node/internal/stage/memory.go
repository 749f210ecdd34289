package stage

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/amount"
	"paranode/world"
)

// A scene outlives the handles that scripts hold, so it has a bound of its own.
// What only a handle keeps alive counts towards the group's memory.

// room fails unless the scene could take so many more bytes.
func (c call) room(bytes int64) {
	c.must(c.scene.Reserve(bytes))
	c.giveBack(bytes)
}

func (s *Stage) giveBack(bytes int64) {
	_ = s.scene.Reserve(-bytes) // there is always room for less
}

// explain adds what to do about a want of room.
func (s *Stage) explain(err error) error {
	if errors.Is(err, world.ErrNoRoom) {
		return fmt.Errorf("%w of %s: delete objects or terrain first", err, amount.Bytes(s.cfg.Memory))
	}
	return err
}

// Held is for the group's census of its memory.
func (t *thing) Held(func(lua.LValue)) int64 {
	if t.valid() {
		return 0
	}
	return huskBytes + int64(len(t.name()))
}

// Held is for the group's census of its memory.
func (a asset) Held(func(lua.LValue)) int64 { return handleBytes + int64(len(a.path)) }

// Held is for the group's census of its memory.
func (region) Held(func(lua.LValue)) int64 { return handleBytes }
