package world

import (
	"slices"

	"paranode/world/internal/geom"
)

// Step advances the scene by one Tick, and returns what has happened since the
// last step, which lasts until the next.
//
// Without clicks, its cost follows the number of objects that something is
// happening to, up to passWork for each pass. Past that they take turns: each
// move is whole, and the rest stand still.
func (s *Scene) Step(in Input) []Event {
	in = in.tamed()
	s.tick++
	s.lastStepped = s.lastID
	// Clicks come first: they were aimed at the scene as it was last seen.
	s.click(in.Clicks)
	keys := s.steer(in)
	steered := keys.actor

	// 1. Choose the active objects.
	s.admit()
	s.attend()
	s.unsettled = false
	if at := slices.Index(s.actors, steered); at > 0 {
		copy(s.actors[1:], s.actors[:at])
		s.actors[0] = steered // the player never waits for a turn
	}
	chosen := s.actors

	// 2. Find the fixtures that each could meet.
	chosen = s.pass(chosen, (*actor).survey)

	// 3. List what each perceives and touches. Those with nothing left to do rest.
	s.neighbour = s.neighbour[:0]
	chosen = s.pass(chosen, func(a *actor) {
		if a.sense(); !a.busy() && !a.behind && a != steered && !a.o.watching() {
			a.retire()
		}
	})

	// 4. Find paths, and move. The fast go last, since the rest count on their
	// neighbours staying near.
	s.advanceSearches()
	chosen = s.pass(chosen, func(a *actor) {
		switch {
		case a.o.ghost():
			a.drift()
		case !a.o.free():
			a.velocity, a.moved = geom.Vec3{}, false
		case a.fast():
			s.fast = append(s.fast, a)
		default:
			a.move(keys)
		}
	})
	if moved := s.pass(s.fast, func(a *actor) { a.move(keys) }); len(moved) < len(s.fast) {
		chosen = chosen[:slices.Index(chosen, s.fast[len(moved)])]
	}
	s.fast = slices.Delete(s.fast, 0, len(s.fast))
	everyone := len(chosen) == len(s.actors)
	if s.dismiss(len(chosen)); everyone && s.tick%regroupTicks == 0 {
		s.regroup()
	}

	// 5. Run the controllers.
	s.think()

	s.hush()
	if s.tick%TickRate == 0 {
		s.planner.Age()
	}
	clear(s.neighbour)
	clear(s.reported)
	s.events, s.reported = shrunk(s.reported)[:0], s.events
	return s.reported
}

// Idle lets ticks go by in a scene that is not Moving, at no cost.
func (s *Scene) Idle(ticks uint64) {
	s.tick += ticks
	s.hush()
}

// pass does something for each actor that it has time for, and returns those.
func (s *Scene) pass(actors []*actor, do func(*actor)) []*actor {
	enough := s.Work() + passWork
	for i, a := range actors {
		if s.Work() >= enough {
			return actors[:i]
		}
		if i%warmBatch == 0 {
			s.warm(actors[i:min(i+warmBatch, len(actors))])
		}
		if a.o != nil && !a.parked {
			do(a)
		}
	}
	return actors
}

// keys is the player's wish for one tick.
type keys struct {
	// actor is the one that they are for, or nil if none is held.
	actor *actor
	// way is a share of the character's stride.
	way  geom.Vec3
	jump bool
}

// steer gives the input to the camera, and returns what is left for the player.
func (s *Scene) steer(in Input) keys {
	if s.moveCamera(in) || s.player == nil || !in.moves() {
		return keys{}
	}
	o := s.player.Driven()
	if !o.free() {
		return keys{}
	}
	ahead := s.camera.heading()
	k := keys{way: ahead.Mul(in.Forward).Add(ahead.Right().Mul(in.Right)).At(0), jump: in.Up > 0}
	if o.gait().Flying {
		k.way.Y = in.Up
		k.way = k.way.Mul(1 / max(1, k.way.Len()))
	}
	if k.way != (geom.Vec3{}) {
		o.Stop()
	}
	k.actor = o.act()
	return k
}

// Moving reports whether a Step with no input may change or report anything.
func (s *Scene) Moving() bool {
	return s.unsettled || s.pondering || len(s.woken)+len(s.actors)+len(s.events)+len(s.regions)+len(s.stirred) > 0 ||
		s.camera.mode == onPath || s.land.book.Busy()
}
