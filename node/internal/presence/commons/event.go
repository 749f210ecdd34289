package commons

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// EventKind is what happened.
type EventKind uint8

// The kinds of event.
const (
	// Joined, Left and Renamed have a Player.
	Joined EventKind = iota + 1
	Left
	Renamed
	// Heard has a Line.
	Heard
	// KeySet has a Key, whose value has changed, by anyone's doing.
	KeySet
	// Refused is the warden's refusal of something that this member asked. It has Why.
	Refused
	// Teleported has To, and perhaps Facing.
	Teleported
)

// Event is something for scripts or the scene to act on.
type Event struct {
	Kind   EventKind
	Player Player
	Line   Line
	Key    Key
	Why    string
	To     mgl64.Vec3
	Facing *float64
}

// news is the events that have yet to be taken.
type news struct {
	events []Event
	// thinned is how many were left when they were last thinned.
	thinned int
	// flushes counts down from an event, so that one more tick follows it, and no more
	// if nobody takes it.
	flushes int
	kept    bool
}

func (n *news) add(e Event) {
	if n.events, n.flushes = append(n.events, e), 2; len(n.events) > manyEvents+2*n.thinned {
		n.events = keepLast(n.events, func(e Event) (string, bool) { return e.Key.Path, e.Kind == KeySet })
		n.thinned = len(n.events)
	}
}

func (n *news) age() { n.flushes = max(0, n.flushes-1) }

func (n *news) busy() bool { return n.flushes > 0 || n.kept }

// Events gives what has happened since the last call, in order.
func (c *Commons) Events() []Event {
	events := c.news.events
	c.news = news{kept: c.news.kept}
	return events
}

// KeepBusy says whether the taker of events has some still to pass on, for which it
// needs ticks.
func (c *Commons) KeepBusy(on bool) { c.news.kept = on }

// keepLast drops each item that has a key which a later one shares.
func keepLast[T any, K comparable](items []T, key func(T) (K, bool)) []T {
	seen := map[K]bool{}
	slices.Reverse(items)
	items = slices.DeleteFunc(items, func(item T) bool {
		k, keyed := key(item)
		repeated := keyed && seen[k]
		seen[k] = seen[k] || keyed
		return repeated
	})
	slices.Reverse(items)
	return items
}
