package replica

import (
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
)

// slideTime is how long a ghost takes to get from where it was reckoned to be, with no
// host, to where the next host has it.
const slideTime = time.Second

// slide is a correction that is too large, and too expected, to be made in a hurry.
type slide struct {
	// rejoining says that the ghost's next course is the first after a gap.
	rejoining bool
	// shift is what is added to its position at first. It shrinks until slideEnd.
	shift    vec
	slideEnd time.Duration
	// pardonEnd is when the speed limit holds again.
	pardonEnd time.Duration
}

func (s *slide) shiftAt(now time.Duration) vec {
	if now >= s.slideEnd {
		return vec{}
	}
	return reckon.Scale(s.shift, min(float64(s.slideEnd-now)/float64(slideTime), 1))
}

// pulsing reports whether a peer would halt a ghost if it heard nothing for a while.
func (t *Table) pulsing(l *link) bool {
	l.moving = l.moving && t.book != nil && !l.free &&
		slices.ContainsFunc(l.viewList, func(v *view) bool { return v.shown && !v.course.Resting() })
	return l.moving
}

// stall halts the ghosts of a host that has missed its pulse, so that they do not stray
// far before its successor speaks.
func (t *Table) stall(l *link) {
	if l.stalled || !l.lasting || l.free || t.now-l.heardAt <= stallTime+l.roundTrip() {
		return
	}
	for _, e := range t.gliding {
		if e.steered != nil && e.steered.link == l && !e.course.Resting() {
			l.stalled, e.coastEnd = true, min(e.coastEnd, t.now)
		}
	}
}

// unstall sends the ghosts that were halted on their way again.
func (t *Table) unstall(l *link) {
	l.stalled = false
	for _, f := range l.feeds {
		if f != nil && f.entity != nil && f.entity.steered == f && f.entity.coastEnd != never {
			f.entity.rejoining = true
			t.follow(f.entity, f)
		}
	}
}
