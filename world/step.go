package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/grid"
)

// EventKind is what happened to an object.
type EventKind uint8

// Click is the player clicking an object. Other is the player's character.
const Click EventKind = iota + 1

// Event is something that happened during a step.
type Event struct {
	Kind          EventKind
	Object, Other ID
}

// Step advances the scene by one Tick. Without clicks, its cost follows the
// number of objects that move and of those near them, up to stepWork. Past
// that, characters take turns: each move is whole, and the rest stand still.
func (s *Scene) Step(in Input) []Event {
	in = in.tamed()
	s.tick++
	// Clicks come first: they were aimed at the scene as it was last seen.
	events := s.click(in.Clicks)
	s.camera.steer(in)
	s.wake()

	// The player never waits for a turn.
	var steered *Object
	if in.walks() && s.player != nil && s.player.free() {
		steered = s.player
		steered.hasGoal = false
		s.move(steered, s.heading(in).Mul(steered.stride()))
	}
	served := 0
	for enough := s.work + stepWork; served < len(s.movers) && s.work < enough; served++ {
		o := s.movers[served]
		o.mover = false
		switch {
		case !o.free() || o == steered:
		case o.walking():
			s.walk(o)
		case s.cramped(o):
			o.ease()
		}
	}
	// Whatever moved is now disturbed, so the next wake considers it again.
	s.movers = slices.DeleteFunc(slices.Delete(s.movers, 0, served), (*Object).Deleted)
	s.waiting = len(s.movers)
	return events
}

// Moving reports whether a Step with no input would change anything, or has
// more to look into than one step can.
func (s *Scene) Moving() bool {
	s.wake()
	if len(s.disturbed) > 0 || slices.ContainsFunc(s.movers, func(o *Object) bool { return o.free() && o.walking() }) {
		return true
	}
	enough := s.work + stepWork
	return slices.ContainsFunc(s.movers, func(o *Object) bool {
		return o.free() && (s.work >= enough || s.cramped(o))
	})
}

// heading turns the held keys into a direction on the ground.
func (s *Scene) heading(in Input) mgl64.Vec2 {
	_, right, _ := s.camera.view().axes()
	return flat(up.Cross(right).Mul(in.Forward).Add(right.Mul(in.Right)))
}

// disturb notes that the object may now move, or push others.
func (o *Object) disturb() {
	if o.disturbed || !o.entered() || o.body.Kind == Scenery {
		return
	}
	s := o.scene
	if len(s.disturbed) > s.count+max(s.count/4, maxLingering) {
		s.disturbed = slices.DeleteFunc(s.disturbed, (*Object).Deleted)
	}
	o.disturbed, s.disturbed = true, append(s.disturbed, o)
}

// wake adds the characters that a disturbance may move to the queue of movers.
// Solids that it has no time for stay disturbed, ahead of later ones.
func (s *Scene) wake() {
	enough := s.work + wakeWork
	s.disturbed = slices.DeleteFunc(s.disturbed, func(o *Object) bool {
		if o.body.Kind == Solid && o.entered() {
			if s.work >= enough {
				return false
			}
			for _, neighbour := range s.near(&s.others, o.position, o.reach()) {
				s.enlist(neighbour)
			}
		}
		s.enlist(o)
		o.disturbed = false
		return true
	})
	// Order matters when a mover carries a solid.
	slices.SortFunc(s.movers[s.waiting:], byID)
}

func (s *Scene) enlist(o *Object) {
	if !o.mover && o.free() {
		o.mover = true
		s.movers = append(s.movers, o)
	}
}

// near searches a grid and counts the work. The result lasts until the next call.
func (s *Scene) near(g *grid.Grid[*Object], centre mgl64.Vec3, radius float64) []*Object {
	found, work := g.Near(s.found[:0], flat(centre), radius)
	s.found = found
	s.work += int64(work + len(found))
	return found
}
