package node

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"paranode/npl"
	"paranode/world"
)

var errNoWayBack = errors.New("there is no way back from here")

// cause is why a trip is made. A later one takes the place of a trip under way
// unless its cause is less.
type cause uint8

const (
	byWorld cause = iota
	byPlayer
	// byForce is the first arrival, and the way back of one who was turned out.
	byForce
)

// trip is a move to another world, which the player has yet to make.
type trip struct {
	cause cause
	link  npl.Link
	// back says that it leads to the last stop, instead.
	back bool
	// withheld are the link's peers, while the player has not agreed to them.
	withheld []string
	// spot, unless nil, is where the way back will end, and not where the player then is.
	spot *world.Bearing

	to *leg
	// runningAt is when its world was first seen to run.
	begunAt, runningAt time.Time
}

// delay is what to show the player of a trip that is taking long, or "".
func (t *trip) delay() string {
	if t == nil || t.cause == byForce || time.Since(t.begunAt) < slowTrip {
		return ""
	}
	return "On the way to " + t.to.name() + ". Type /stop to stay here."
}

// question is a trip that waits for the player's word.
type question struct {
	trip  trip
	text  string
	until time.Time
}

// Back returns to the world that the player came from, in the background.
func (s *Session) Back() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.history) == 0 {
		return errNoWayBack
	}
	return s.order(trip{back: true})
}

// Travel enters the world behind a link that the player has typed, in the background.
func (s *Session) Travel(link string) error {
	parsed, err := npl.ParseLink(link)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.order(trip{link: parsed})
}

// Confirm answers the question that a portal has put, and reports whether there was one.
func (s *Session) Confirm(yes bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := s.openQuestion()
	if s.question = nil; q != nil && yes {
		t := trip{link: q.trip.link, spot: q.trip.spot}
		t.link.Peers = q.trip.withheld
		return s.order(t) == nil
	}
	return q != nil
}

// order needs the lock.
func (s *Session) order(t trip) error {
	if s.ctx.Err() != nil {
		return errors.New("cannot travel: the session has ended")
	}
	t.cause, s.ordered = byPlayer, &t
	s.haste.forgive()
	s.poke()
	return nil
}

// openQuestion needs the lock.
func (s *Session) openQuestion() *question {
	if s.question != nil && time.Now().After(s.question.until) {
		s.question = nil
	}
	return s.question
}

// Done is closed when the player has been turned out with nowhere to go back to,
// or the session is closed.
func (s *Session) Done() <-chan struct{} { return s.ctx.Done() }

// Err says why the player was turned out, or is nil.
func (s *Session) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// ask puts a portal's question. One that is open stays, so that a world cannot change
// what the player is about to agree to.
func (s *Session) ask(t trip) {
	t.withheld = slices.DeleteFunc(slices.Clone(t.withheld), func(addr string) bool { return len(addr) > maxAskedAddress })
	t.withheld = t.withheld[:min(len(t.withheld), maxAskedPeers)]
	lines := []string{fmt.Sprintf("The portal's world, %s, was not found. Its link names these addresses:", t.link.Namespace)}
	for _, addr := range t.withheld {
		lines = append(lines, strconv.QuoteToASCII(addr))
	}
	s.mu.Lock()
	open := s.openQuestion() != nil
	if !open && len(t.withheld) > 0 {
		text := fmt.Sprintf("The portal's world was not found. Type /yes or /no: connect to %+q?", t.withheld)
		s.question = &question{t, text, time.Now().Add(questionTime)}
	}
	s.mu.Unlock()
	switch {
	case open:
		s.dialog.Inform("A portal's world was not found. Answer the last question with /yes or /no, and then try it again.")
	case len(t.withheld) == 0:
		s.warn(fmt.Sprintf("cannot enter %s: it was not found, and its link's addresses are too long to show", t.link.Namespace))
	default:
		s.dialog.Inform(append(lines, "Type /yes to connect to them, or /no.")...)
	}
}
