package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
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
// number of objects that move and of those near them.
func (s *Scene) Step(in Input) []Event {
	in = in.tamed()
	s.tick++
	// Clicks come first: they were aimed at the scene as it was last seen.
	events := s.click(in.Clicks)
	s.camera.steer(in)

	steering := in.walks() && s.player != nil && s.player.free()
	if steering {
		s.player.hasGoal = false
		s.enlist(s.player)
	}
	s.wake()
	for _, o := range s.movers {
		o.mover = false
		switch {
		case !o.free():
		case steering && o == s.player:
			s.move(o, s.heading(in).Mul(o.stride()))
		case o.walking():
			s.walk(o)
		case s.cramped(o):
			o.ease()
		}
	}
	// Whatever moved is now disturbed, so the next wake considers it again.
	s.movers = emptied(s.movers)
	return events
}

// Moving reports whether a Step with no input would change anything.
func (s *Scene) Moving() bool {
	s.wake()
	return slices.ContainsFunc(s.movers, func(o *Object) bool {
		return o.free() && (o.walking() || s.cramped(o))
	})
}

// heading turns the held keys into a direction on the ground.
func (s *Scene) heading(in Input) mgl64.Vec2 {
	_, right, _ := s.camera.view().axes()
	return flat(up.Cross(right).Mul(in.Forward).Add(right.Mul(in.Right)))
}

// disturb notes that the object may now move, or push others.
func (o *Object) disturb() {
	if !o.disturbed && o.entered() && o.body.Kind != Scenery {
		o.disturbed = true
		o.scene.disturbed = append(o.scene.disturbed, o)
	}
}

// wake turns what was disturbed into a list of characters that may move.
func (s *Scene) wake() {
	for _, o := range s.disturbed {
		o.disturbed = false
		s.enlist(o)
		if o.body.Kind == Solid && o.entered() {
			s.found = s.others.Near(s.found[:0], flat(o.position), o.reach())
			for _, neighbour := range s.found {
				s.enlist(neighbour)
			}
		}
	}
	s.disturbed = emptied(s.disturbed)
	// Order matters when a mover carries a solid.
	slices.SortFunc(s.movers, byID)
}

func (s *Scene) enlist(o *Object) {
	if !o.mover && o.free() {
		o.mover = true
		s.movers = append(s.movers, o)
	}
}

// emptied keeps a list's storage without keeping deleted objects alive.
func emptied(list []*Object) []*Object {
	clear(list)
	return list[:0]
}
