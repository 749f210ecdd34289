package stage

import (
	"maps"
	"math"
	"slices"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/stage/form"
	"paranode/world"
)

// placeGhost has a ghost ride on this scene's copy of its mount, so that the two move
// as one, or failing that go by its own motion.
func (s *Stage) placeGhost(t *thing, m replica.Motion) {
	o, at := t.object, t.shared().seat
	if mount := s.mountFor(t, m); mount != nil {
		if o.Mounted() == mount.object || o.Sit(world.Seat{Mount: mount.object, Offset: at.Offset, Rotation: rotationOf(at.Rotation)}) == nil {
			return
		}
	}
	// The table holds these back too, but one NaN would spoil the whole scene.
	if sum := reckon.Length(m.Position) + reckon.Length(m.Velocity) + reckon.Length(m.Rotation.V) + math.Abs(m.Rotation.W); sum <= math.MaxFloat32 {
		o.Detach()
		o.Place(world.Motion(m))
	}
}

// mountFor is nil if a ghost's mount is unknown here, or a player's claim of it is
// not borne out by the ghost's own motion.
func (s *Stage) mountFor(t *thing, m replica.Motion) *thing {
	e := t.shared()
	if e.seat == (form.Seating{}) {
		return nil
	}
	mount := s.sharing.things[e.seat.Mount()]
	if mount == nil || !mount.object.Entered() {
		return nil
	}
	if e.owner.Hosted() {
		return mount
	}
	carrier, _ := s.member.Entities.Get(e.seat.Mount())
	offset, apart := reckon.Length(e.seat.Offset), reckon.Length(m.Position.Sub(mount.object.Position()))
	if offset > maxPlayerSeat || apart > offset+seatSlack+reckon.Length(carrier.Motion.Velocity) {
		return nil
	}
	return mount
}

// takeSeat gives a ghost the seat that its owner says it has.
func (s *Stage) takeSeat(t *thing, at form.Seating, m replica.Motion) {
	e, riders := t.shared(), s.sharing.ghosts.riders
	if delete(riders, t); at != (form.Seating{}) {
		riders[t] = struct{}{}
	}
	if at != e.seat {
		e.seat = at
		t.object.Detach()
		s.placeGhost(t, m)
	}
}

// reseatGhosts looks again at those that ride, after a possible mount has come or gone.
func (s *Stage) reseatGhosts() {
	g := &s.sharing.ghosts
	if !g.reseat {
		return
	}
	g.reseat = false
	for _, t := range slices.SortedFunc(maps.Keys(g.riders), olderThing) {
		if entity, known := s.member.Entities.Get(t.shared().id); known {
			s.placeGhost(t, entity.Motion)
		}
	}
}
