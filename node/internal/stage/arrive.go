package stage

import (
	"fmt"
	"slices"

	"paranode/npl"
	"paranode/world"
)

// Arrival says how the player comes into a world.
type Arrival struct {
	// From is the world that was left, and At a beacon. Either may be empty.
	From, At string
	// Bearing, unless nil, is where the player is put.
	Bearing *world.Bearing
}

// HasBeacon reports whether the player could be put at a beacon yet.
func (s *Stage) HasBeacon(name string) bool {
	_, known := s.member.Atlas.Beacon(name)
	return known
}

// MoveTo puts the player at a beacon of this world, or with "" at its usual start. If
// there is no such beacon it says so, and reports false.
func (s *Stage) MoveTo(name string) bool {
	beacon, known := s.member.Atlas.Beacon(name)
	switch {
	case known:
		s.putTraveller(world.Bearing{Position: beacon.Position, Facing: beacon.Facing})
	case name != "":
		s.informTraveller(fmt.Sprintf("cannot go to the beacon %.80q: this world has none of that name", name))
		return false
	case s.ways.begun:
		s.putTraveller(s.ways.start)
	}
	return true
}

func (s *Stage) putTraveller(b world.Bearing) {
	s.scene.SetBearing(b)
	s.markArrival()
}

// markArrival keeps a portal that the player has been put in from firing.
func (s *Stage) markArrival() {
	w := &s.ways
	w.last = s.scene.Bearing()
	w.footprints = [2]world.Bearing{w.last, w.last}
	for _, p := range w.portals {
		p.armed = false
	}
}

// Arrive makes an onlooker the world's player, from the next tick.
func (s *Stage) Arrive(a Arrival) {
	w := &s.ways
	s.scene.Enter(s.player.object)
	switch {
	case a.Bearing != nil:
		s.scene.SetBearing(*a.Bearing)
	case a.At != "" && s.MoveTo(a.At):
	case w.led:
		s.scene.SetBearing(w.start)
	}
	s.markArrival()
	s.present, w.led = true, false
	fields := []npl.Field{textField("from", a.From), textField("at", a.At)}
	s.proclaim("onarrive", slices.DeleteFunc(fields, func(f npl.Field) bool { return f.Value.String() == "" })...)
}

// Depart makes the player an onlooker, and gives its bearing.
func (s *Stage) Depart(to string) world.Bearing {
	s.present, s.ways.wish = false, nil
	s.proclaim("ondepart", textField("to", to))
	return s.scene.Bearing()
}

// AvatarID is that of the player's object, which is the first that its scene makes.
const AvatarID world.ID = 1
