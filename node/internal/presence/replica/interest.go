package replica

import (
	"math"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/seat"
)

// A player's surroundings are surveyed in three rings: to Detail, to Range and to
// Horizon. What has moved in a ring is reviewed each period, and all of it each
// refresh, since doors open and locales change.
var (
	ringPeriod  = [...]time.Duration{125 * time.Millisecond, 500 * time.Millisecond, 2 * time.Second}
	ringRefresh = [...]time.Duration{time.Second, 3 * time.Second, 10 * time.Second}
	// ringStep is how far a focus goes, in metres, before all of a ring is reviewed.
	ringStep = [...]float64{0.25, 1, 4}
)

const (
	// What was in sight sightLife ago is taken to be so still. It goes when it has
	// been hidden for hiddenLife.
	sightLife, hiddenLife = 500 * time.Millisecond, time.Second
	// More new entities than maxFresh in a tick are left to the rings.
	maxFresh = 64
)

// interest is what the table needs to decide who hears of what.
type interest struct {
	grid
	// fresh are entities that are new or have leapt.
	fresh []*entity
	// rays and reviews are what is left of this tick's, and turn the link that is
	// served first.
	rays, reviews, turn int
}

// outlook is a player's interest, as a sender has it.
type outlook struct {
	focus Focus
	// focused says that it has come, and follows that it moves with the avatar.
	focused, follows bool
	locale           Locale
	rings            [len(ringPeriod)]ring
	surveyedAt       time.Duration
}

type ring struct {
	queue []*entity
	// It was last swept at a time and a tick, and all of it at fullAt from a focus.
	at, fullAt   time.Duration
	tick, sweeps int64
	focus        Focus
	// forced has it swept at once, and again when its period is up.
	forced, again bool
}

func (o *outlook) resurvey() {
	for i := range o.rings {
		o.rings[i].forced = true
	}
}

// surveyed reports whether each ring has been gone through.
func (o *outlook) surveyed() bool {
	for i := range o.rings {
		if r := &o.rings[i]; !r.done() {
			return false
		}
	}
	return true
}

func (r *ring) done() bool { return r.tick > 0 && (len(r.queue) == 0 || r.sweeps > 1) }

func (o *outlook) strayed(i int) bool {
	was := o.rings[i].focus
	return max(reckon.Distance(was.Position, o.focus.Position), reckon.Distance(was.Eye, o.focus.Eye)) > ringStep[i]
}

func (t *Table) surveyDue(l *link) bool {
	for i := range l.rings {
		r := &l.rings[i]
		if l.focused && (len(r.queue) > 0 || r.forced || r.again || r.tick < t.interest.changed || l.strayed(i)) {
			return true
		}
	}
	return false
}

// survey decides what each player is to hold, the nearest ring first, as far as
// the tick's ration goes.
func (t *Table) survey() {
	in := &t.interest
	for _, l := range t.order {
		if !l.focused {
			continue
		}
		l.locale = t.localeAt(l.focus.Position)
		if len(in.fresh) > maxFresh {
			l.resurvey()
		}
		for i := range l.rings {
			t.sweep(l, i)
		}
		if r := &l.rings[0]; len(in.fresh) <= maxFresh && len(r.queue) < maxMade {
			r.queue = append(r.queue, in.fresh...)
		}
	}
	clear(in.fresh)
	in.fresh = in.fresh[:0]
	// The outer rings go first now and then, so that they are never starved.
	first := 0
	if t.tick%4 == 0 {
		first = 1 + int(t.tick/4%2)
	}
	for n := range len(ringPeriod) {
		i := (first + n) % len(ringPeriod)
		for k := range t.order {
			l := t.order[(in.turn+k)%len(t.order)]
			if !t.serve(l, &l.rings[i]) {
				in.turn = (in.turn + k + 1) % len(t.order)
				return
			}
		}
	}
}

// serve reports whether the ration lasted through a ring's queue.
func (t *Table) serve(l *link, r *ring) bool {
	for in := &t.interest; len(r.queue) > 0; r.queue = r.queue[1:] {
		if in.reviews--; in.reviews < 0 || in.rays <= 0 {
			return false
		}
		if e := r.queue[0]; e.cell != nil && !t.review(l, e) {
			r.again = true
		}
	}
	r.queue = nil
	return true
}

// sweep queues the entities of a ring that need a review, if it is time to.
func (t *Table) sweep(l *link, i int) {
	r, period := &l.rings[i], ringPeriod[i]
	if t.cfg.Lockstep {
		period = ringPeriod[0]
	}
	if len(r.queue) > 0 || !r.forced && t.now-r.at < period {
		return
	}
	since := r.tick
	if r.forced || r.again || l.strayed(i) || t.now-r.fullAt >= ringRefresh[i] {
		since, r.fullAt, r.focus = -1, t.now, l.focus
	} else if since >= t.interest.changed {
		return
	}
	r.at, r.tick, r.forced, r.again = t.now, t.tick, false, false
	r.sweeps++
	edges := [...]float64{math.Inf(-1), t.rules.Detail, t.rules.Range, t.rules.Horizon}
	outer, from := i == len(l.rings)-1, l.focus.Position
	t.interest.around(from, edges[i+1], func(c *cell) {
		if c.changed <= since {
			return
		}
		for _, e := range c.entities {
			if d := reckon.Distance(e.motion.Position, from); d > edges[i] && d <= min(edges[i+1], t.rangeOf(e)) {
				r.queue = append(r.queue, e)
			}
		}
	})
	if outer {
		for _, v := range l.viewList {
			if reckon.Distance(v.entity.motion.Position, from) > t.rangeOf(v.entity) {
				r.queue = append(r.queue, v.entity)
			}
		}
	}
}

// rangeOf is how far off an entity is sent singly.
func (t *Table) rangeOf(e *entity) float64 {
	if e.form.Character && !t.rules.NoCrowds {
		return t.rules.Range
	}
	return t.rules.Horizon
}

// review shows or hides an entity, and reports whether that is settled.
func (t *Table) review(l *link, e *entity) (settled bool) {
	v, p := l.views[e], e.motion.Position
	d, limit := reckon.Distance(p, l.focus.Position), t.rangeOf(e)
	if v != nil {
		limit *= stretch
	}
	seen := plain
	switch {
	case e.made && seat.Player(e.borrower) == l.peer, d <= min(touch+e.form.Radius, limit):
	case d > limit || !t.adjoin(l.locale, t.localeAt(p)):
		if v != nil {
			t.hide(v)
		}
		return true
	case t.rules.NoWalls || t.cfg.Terrain == nil:
	case v != nil && v.sight == plain && !t.cfg.Lockstep && t.now-v.seenAt < sightLife:
		return true // if that was its last move, the ring's refresh looks again
	default:
		seen = t.sight(l, e)
	}
	switch {
	case seen != hidden:
		v = t.show(l, e)
		v.sight, v.seenAt = seen, t.now
	case v == nil:
	case v.sight != hidden:
		v.sight, v.seenAt = hidden, t.now
		return false
	case t.now-v.seenAt < hiddenLife:
		return false
	default:
		t.hide(v)
	}
	return true
}
