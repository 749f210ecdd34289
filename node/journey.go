package node

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/phrase"
	"paranode/node/internal/stage"
	"paranode/world"
)

// journey is the part of a Session that belongs to the goroutine of conduct. That
// alone moves the player, so no two moves overlap.
type journey struct {
	legs   map[string]*leg
	serial uint64
	// first is the world that the journey began in.
	first string
	trip  *trip
	// turnedOut is why the player must leave its world, or nil.
	turnedOut  error
	borders    borders
	prefetcher prefetcher
	mirrored   mirrored
}

// poke has conduct look at how things stand.
func (s *Session) poke() {
	select {
	case s.poked <- struct{}{}:
	default:
	}
}

// conduct takes the player from world to world until the session ends.
func (s *Session) conduct() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.poked:
		}
		s.mu.Lock()
		here := s.current
		news := here.takeNews()
		s.underway = s.underway || news.Departure != nil
		s.mu.Unlock()
		s.heed(here, news)
		s.tendTrip()
		// Until a tick after the player has come, the news is an onlooker's.
		if here == s.here() && news.Sight > 0 {
			s.mirrorOnce(here)
			s.prefetch(news.Near)
			s.tendBorders(here, news)
		}
		s.dropIdleLegs()
		s.mu.Lock()
		s.underway, s.delay = s.trip != nil || s.turnedOut != nil, s.trip.delay()
		s.mu.Unlock()
	}
}

// heed starts the trip that the player, its world or the warden asks for.
func (s *Session) heed(here *leg, news stage.Whereabouts) {
	if news.Refusal != "" && s.turnedOut == nil {
		s.turnedOut, s.trip = fmt.Errorf("turned out of %s: %s", here.name(), phrase.Quote(news.Refusal, maxReason)), nil
		s.warn(s.turnedOut.Error())
	}
	if s.turnedOut != nil && s.trip == nil {
		s.begin(trip{cause: byForce, back: true})
	}
	s.mu.Lock()
	if s.calledOff && s.trip != nil && s.trip.cause != byForce {
		s.trip = nil
	}
	ordered := s.ordered
	s.calledOff = false
	if s.trip == nil || s.trip.cause != byForce {
		s.ordered, s.underway = nil, s.underway || ordered != nil
	}
	s.mu.Unlock()
	switch d := news.Departure; {
	case s.trip != nil && s.trip.cause == byForce:
	case ordered != nil:
		s.begin(*ordered)
	case d == nil || s.trip != nil && (s.trip.cause > byWorld || s.trip.back == d.Back && (d.Back || s.trip.link.Namespace == d.Link.Namespace)):
	case s.mayMove():
		t := trip{link: d.Link, back: d.Back, withheld: d.Link.Peers, spot: &d.Spot}
		t.link.Peers = nil
		s.begin(t)
	}
}

func (s *Session) begin(t trip) {
	if t.back {
		last, known := s.lastStop()
		switch {
		case known:
			t.link.Namespace = last.id
		case s.turnedOut != nil:
			s.end(s.turnedOut)
			return
		default:
			s.warn("cannot go back: " + errNoWayBack.Error())
			return
		}
	}
	if here := s.here(); t.link.Namespace == here.id && !t.back {
		s.trip = nil
		here.player.Do(func(st *stage.Stage) { st.MoveTo(t.link.At) })
		return
	}
	if l := s.legs[t.link.Namespace]; l != nil && (l.failure() != nil || len(t.link.Peers) > 0 && !closed(l.started)) {
		l.drop()
	}
	t.to, t.begunAt = s.launch(t.link, maxScriptBytes), time.Now()
	s.trip = &t
}

func (s *Session) tendTrip() {
	t := s.trip
	if t == nil {
		return
	}
	if err := t.to.failure(); err != nil && t.to != s.here() {
		s.trip = nil
		s.fail(t, err)
		return
	}
	if !t.to.running() || !s.here().running() { // a world cannot be left before its first tick
		return
	}
	if t.runningAt.IsZero() {
		t.runningAt = time.Now()
	}
	known := t.link.At == "" || time.Since(t.runningAt) >= beaconPatience
	if !known {
		t.to.player.Do(func(st *stage.Stage) { known = st.HasBeacon(t.link.At) })
	}
	if known {
		s.trip = nil
		s.complete(t)
	}
}

func (s *Session) fail(t *trip, err error) {
	t.to.drop()
	if _, lost := errors.AsType[notFound](err); lost && len(t.withheld) > 0 {
		s.ask(*t)
		return
	}
	if !t.back {
		s.warn(fmt.Sprintf("cannot enter %s: %v", t.to.name(), err))
		return
	}
	// A world that has gone must not bar the way to those before it.
	s.mu.Lock()
	if len(s.history) > 1 || s.turnedOut != nil {
		s.forgetLastStop()
	}
	s.mu.Unlock()
	s.warn(fmt.Sprintf("cannot go back to %s: %v", t.to.name(), err))
}

// complete takes the player into a world that is ready for it.
func (s *Session) complete(t *trip) {
	from, arrival := s.here(), stage.Arrival{At: t.link.At}
	if from == t.to {
		s.arrive(t.to, arrival, nil)
		return
	}
	left := stop{id: from.id, spot: s.depart(from, t.to).Resting()}
	if t.spot != nil {
		left.spot = *t.spot
	}
	s.mu.Lock()
	if t.back {
		last := s.history[len(s.history)-1]
		arrival.Bearing, s.history = &last.spot, s.history[:len(s.history)-1]
		if t.cause != byWorld {
			s.haste.hold()
		}
	} else {
		s.remember(left)
	}
	s.mu.Unlock()
	arrival.From, s.borders = from.id, borders{starts: s.borders.starts}
	from.parting.Store(true)
	s.arrive(t.to, arrival, nil)
}

// depart takes the player out of its world, whose last picture stays until it arrives.
func (s *Session) depart(from, to *leg) (b world.Bearing) {
	from.player.Do(func(st *stage.Stage) {
		s.view.hold()
		b = st.Depart(to.id)
	})
	from.inhabited.Store(false)
	from.takeNews() // what it asked of the player has lapsed
	return b
}

// arrive puts the player in a world. across is that world's land as the last one saw
// it, if the player has walked in.
func (s *Session) arrive(to *leg, arrival stage.Arrival, across *world.Plot) {
	to.player.Do(func(st *stage.Stage) {
		to.lead.Store(nil)
		to.inhabited.Store(true)
		st.Arrive(arrival)
		s.view.enter(to, across, s.borders.shown)
		s.handOver(to)
	})
	s.turnedOut = nil
	s.mirrorOnce(to)
}

// handOver gives a world the keys that the player holds.
func (s *Session) handOver(to *leg) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if from := s.current; from != to {
		from.player.Steer(world.Input{})
		s.question = nil
	}
	held := s.held
	held.Devices.Display = s.display
	to.player.Steer(held)
	s.current = to
}

// dropIdleLegs stops the worlds that the player is neither in, bound for nor beside.
func (s *Session) dropIdleLegs() {
	here := s.here()
	maps.DeleteFunc(s.legs, func(id string, l *leg) bool {
		if l != here && (s.trip == nil || s.trip.to != l) && !slices.Contains(s.borders.legs, l) {
			l.drop()
		}
		return closed(l.gone) && l.ctx.Err() != nil
	})
}

// end closes the session for a reason.
func (s *Session) end(why error) {
	s.mu.Lock()
	s.err = why
	s.mu.Unlock()
	s.stop()
}
