package stage

import (
	"fmt"
	"math"

	"paranode/npl"
	"paranode/world"
)

// Journey is what a player's stage needs to lead to other worlds. The zero value
// leads nowhere. Its functions are called on the group's goroutine.
type Journey struct {
	// Imports are the manifest's, which any group may use in links.
	Imports map[string]string
	// Onlooker keeps the player out of the world until Arrive.
	Onlooker bool
	// Report is called once a tick.
	Report func(Whereabouts)
	// Lead gives an onlooker the bearing of the player, who is across a border.
	Lead func() (world.Bearing, bool)
	// Inform shows the player a line.
	Inform func(string)
}

// Whereabouts are the player's after a tick. An onlooker's have only Refusal.
type Whereabouts struct {
	// Refusal is why the warden has turned the player out, or "".
	Refusal string
	Bearing world.Bearing
	// Behind is where the player last stood some way back.
	Behind world.Bearing
	// Sight is how far the player can see.
	Sight float64
	// Near are the worlds whose portals are near. The first is the nearest.
	Near []string
	// Borders are never changed.
	Borders []Border
	// Departure is nil unless the player is to leave.
	Departure *Departure
}

// Departure is a world's wish to send the player to another.
type Departure struct {
	// Link has no peers unless the player may be asked about them.
	Link npl.Link
	// Back asks for the world that the player came from, instead.
	Back bool
	// Spot is where the way back ends.
	Spot world.Bearing
}

// ways are the stage's portals and neighbours.
type ways struct {
	portals []*portal // oldest first
	byThing map[*thing]*portal
	borders []Border
	// start is where the main neuron put the player, once begun.
	start world.Bearing
	begun bool
	// led says that the avatar is withdrawn, and goes where the player does elsewhere.
	led bool
	// last is the bearing of the tick before. footprints are two places where the
	// player has stood, footprintGap apart, the older first.
	last       world.Bearing
	footprints [2]world.Bearing
	// wish is acted on in the next tick in which the player is present.
	wish *Departure
	// quietUntil is the tick from which the player may hear again that a wish has failed.
	quietUntil int64
}

var travelCalls = api{
	"Travel": once(action(func(c call) {
		c.needTraveller()
		_, link := c.arg(1, "link").worldLink()
		link.Peers = nil
		c.wishFor(Departure{Link: link})
	})),
	"Back": once(action(func(c call) {
		c.needTraveller()
		c.wishFor(Departure{Back: true})
	})),
	"SetNeighbor": action(call.setNeighbor),
}

func (c call) needTraveller() {
	if !c.cfg.Player {
		c.fail("a hosted group has no player to send: activate one of the player's neurons, and call it there")
	}
}

// followLink takes the player where a link leads that it has clicked, as a portal
// would. It needs no activation.
func (s *Stage) followLink(text string) error {
	if len(text) > maxPortalLink {
		return fmt.Errorf("its link is longer than %d bytes", maxPortalLink)
	}
	link, err := s.parseWorldLink(text)
	if err == nil && s.cfg.Player {
		s.wishFor(Departure{Link: link})
	}
	return err
}

func (s *Stage) wishFor(d Departure) {
	if s.ways.wish = &d; s.cfg.Journey.Report == nil {
		s.grantWish() // a run may end without another tick
	}
}

// grantWish does what can be done within this world, and gives what cannot.
func (s *Stage) grantWish() *Departure {
	d := s.ways.wish
	switch s.ways.wish = nil; {
	case d == nil:
	case !d.Back && d.Link.Namespace == s.cfg.Presence.World:
		if at := d.Link.At; at == "" || s.HasBeacon(at) || s.ticks >= s.ways.quietUntil {
			if !s.MoveTo(at) && s.cfg.Journey.Report != nil {
				s.ways.quietUntil = s.ticks + quietTicks
			}
		}
	case s.cfg.Journey.Report != nil:
		return d
	case d.Back:
		s.informTraveller("cannot go back: a run has only one world")
	default:
		s.informTraveller(fmt.Sprintf("cannot travel to %s: a run has no network: publish and play the world instead", d.Link.Namespace))
	}
	return nil
}

func (s *Stage) informTraveller(text string) {
	if inform := s.cfg.Journey.Inform; inform != nil {
		inform(text)
	} else if log := s.cfg.Presence.Log; log != nil {
		log(text)
	}
}

// tendWays looks, after the step, at where the player has come to, and decides
// whether it is present.
func (s *Stage) tendWays() {
	if !s.cfg.Player {
		return
	}
	w, journey := &s.ways, &s.cfg.Journey
	if !w.begun {
		if w.begun, w.start = true, s.scene.Bearing(); !journey.Onlooker {
			s.Arrive(Arrival{})
		}
	}
	report := Whereabouts{Refusal: s.member.Commons.Refusal()}
	if s.present {
		s.watchTraveller(&report)
	} else if journey.Lead != nil {
		if lead, known := journey.Lead(); known {
			s.scene.Withdraw(s.player.object)
			s.scene.SetBearing(lead)
			w.led, w.wish = true, nil
		}
	}
	if journey.Report != nil {
		journey.Report(report)
	}
}

func (s *Stage) watchTraveller(report *Whereabouts) {
	w := &s.ways
	entered, near := s.tendPortals(w.last.Position)
	spot := s.scene.Bearing().Resting()
	if entered != nil {
		w.wish, spot = &Departure{Link: entered.link}, w.footprints[0].Reversed()
	}
	if report.Departure = s.grantWish(); report.Departure != nil {
		report.Departure.Spot = spot
	}
	w.last = s.scene.Bearing()
	step := w.last.Position.Sub(w.footprints[1].Position)
	if max(math.Abs(step[0]), math.Abs(step[1]), math.Abs(step[2])) >= footprintGap && s.onFoot() {
		w.footprints = [2]world.Bearing{w.footprints[1], w.last}
	}
	report.Bearing, report.Behind, report.Sight = w.last, w.footprints[0], s.scene.Sight()
	report.Near, report.Borders = near, w.borders
}

// onFoot reports whether the player could be put back where it is, and not fall.
func (s *Stage) onFoot() bool {
	o := s.player.object.Root()
	return o.Kind() != world.Character || o.Gait().Flying || o.Standing()
}
