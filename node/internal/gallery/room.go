package gallery

import (
	"errors"
	"fmt"
)

var (
	errNoRoom = fmt.Errorf("the world is over its limit of %d MiB of meshes, %d of pictures and fonts or %d of sounds: use fewer or smaller ones",
		maxMeshBytes>>20, maxPictureBytes>>20, maxSoundBytes>>20)
	errBlurred = fmt.Errorf("%w: a picture is shown at a lower resolution to keep the world's within %d MiB: use fewer or smaller ones",
		ErrWarning, maxPictureBytes>>20)
)

// weight is decoded memory, in bytes.
type weight struct{ meshes, pictures, sounds int64 }

func (w weight) plus(v weight) weight {
	return weight{w.meshes + v.meshes, w.pictures + v.pictures, w.sounds + v.sounds}
}

func (w weight) minus(v weight) weight { return w.plus(weight{-v.meshes, -v.pictures, -v.sounds}) }

func (w weight) within(v weight) bool {
	return w.meshes <= v.meshes && w.pictures <= v.pictures && w.sounds <= v.sounds
}

// overlaps reports whether there is something of which both have more than none.
func (w weight) overlaps(v weight) bool {
	return min(w.meshes, v.meshes) > 0 || min(w.pictures, v.pictures) > 0 || min(w.sounds, v.sounds) > 0
}

// install makes an asset show content that no other goroutine has seen yet. It
// frees unused assets, and shrinks pictures only if that is not enough.
func (g *Gallery) install(a *Asset, c *content) error {
	for {
		g.mu.Lock()
		room := g.roomFor(a)
		g.mu.Unlock()
		// Shrinking is too slow for the lock, so the room may be gone by its end.
		if err := c.fit(room); err != nil {
			return err
		}
		if g.show(a, c) {
			return nil
		}
	}
}

// roomFor is the most that an asset could weigh. It needs g.mu.
func (g *Gallery) roomFor(a *Asset) weight {
	room := g.budget.minus(g.used).plus(g.spare)
	if a.unused == nil {
		room = room.plus(a.content().weight)
	}
	return room
}

// show swaps content in, unless it reports that there is no room.
func (g *Gallery) show(a *Asset, c *content) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if a.ctx.Err() != nil {
		return true
	}
	if !c.weight.within(g.roomFor(a)) {
		return false
	}
	growth := c.weight.minus(a.content().weight)
	g.used = g.used.plus(growth)
	if a.unused != nil {
		g.spare = g.spare.plus(growth)
	}
	a.shown.Store(c)
	g.version.Add(1)
	for e := g.unused.Front(); e != nil && !g.used.within(g.budget); {
		other := assetOf(e)
		e = e.Next()
		if other != a && g.used.minus(g.budget).overlaps(other.content().weight) {
			g.free(other)
		}
	}
	return true
}

// shortage is errNoRoom, with the room at which it is worth trying again.
type shortage struct{ needed weight }

func (shortage) Error() string { return errNoRoom.Error() }
func (shortage) Unwrap() error { return errNoRoom }

// wouldNowFit reports whether an asset that found no room has it. It needs g.mu.
func (g *Gallery) wouldNowFit(a *Asset) bool {
	lack, ok := errors.AsType[shortage](a.content().failed)
	return ok && lack.needed.within(g.roomFor(a))
}
