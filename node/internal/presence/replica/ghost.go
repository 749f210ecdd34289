package replica

import (
	"math"
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
)

// A correction of more than snapDistance metres, and a second's travel, is not
// worth showing as a slide.
const snapDistance = 30

// hangBack is the most metres of latency left uncompensated for a character that
// keeps changing course. Its ghost then overshoots that much less at each turn.
const hangBack = 0.18

const never = time.Duration(math.MaxInt64)

// ghost is an entity as dead reckoning moves it.
type ghost struct {
	// feed is its maker's, and steered the one that its course came from.
	feed, steered *feed
	// course holds from epoch until coastEnd.
	course          reckon.Course
	epoch, coastEnd time.Duration
	blend           reckon.Blend
	slide
	// free is its motion before the speed limit.
	free              Motion
	leash             leash
	gliding, orphaned bool
	expires           time.Duration
}

func (g *ghost) predict(now time.Duration) Motion {
	m := g.course.After(max(min(now, g.coastEnd)-g.epoch, -100*time.Millisecond).Seconds())
	if now >= g.coastEnd {
		m.Velocity, m.Falling = vec{}, false
	}
	return m
}

// follow puts a ghost on a feed's latest course.
func (t *Table) follow(e *entity, f *feed) {
	course, epoch := f.latest.Course(), t.local(f.link, f.latest.Stamp)
	if speed := reckon.Length(course.Velocity); f.latest.Rough && speed > 0 {
		epoch += min(f.link.roundTrip()/2, time.Duration(hangBack/speed*float64(time.Second)))
	}
	t.steer(e, course, epoch, f.latest.Leap)
	e.steered, e.leash.corrected = f, true
}

func (t *Table) steer(e *entity, course reckon.Course, epoch time.Duration, leap bool) {
	e.course, e.epoch, e.coastEnd, e.steered, e.blend = course, epoch, never, nil, reckon.Blend{}
	rejoining := e.rejoining
	if e.rejoining = false; !e.present {
		return
	}
	truth := e.predict(t.advancedAt)
	// Under lockstep there is no latency to hide, and scripts read where things are.
	snap := leap || t.cfg.Lockstep && course.Resting() ||
		reckon.Distance(truth.Position, e.free.Position) > snapDistance+reckon.Length(course.Velocity)
	if rejoining {
		e.shift, e.slideEnd, e.pardonEnd = e.free.Position.Sub(truth.Position), t.advancedAt+slideTime, t.now+2*slideTime
	}
	if snap {
		e.slideEnd = 0
	} else {
		truth.Position = truth.Position.Add(e.shiftAt(t.advancedAt))
		e.blend = reckon.NewBlend(e.free, truth)
	}
	t.glide(e)
}

// letCoast stops a ghost soon, since nobody is steering it.
func (t *Table) letCoast(e *entity) { e.steered, e.coastEnd = nil, min(e.coastEnd, t.now+coast) }

// haunt makes a ghost of an entity that this member has been moving.
func (t *Table) haunt(e *entity) {
	e.owned, e.free, e.leash = false, e.motion, leash{at: t.now}
	t.steer(e, reckon.Course{Motion: e.motion}, t.now, true)
	t.letCoast(e)
}

func (t *Table) glide(e *entity) {
	if !e.gliding {
		e.gliding, t.gliding = true, append(t.gliding, e)
	}
}

func (t *Table) appear(e *entity) {
	e.present, e.blend, e.slide = true, reckon.Blend{}, slide{}
	e.free = e.predict(max(t.now, e.epoch))
	e.motion = e.free
	t.resumeTrail(e)
	t.stats.Ghosts++
	t.report(Appeared, e, "")
	t.glide(e)
	t.noticeAvatar(e)
}

func (t *Table) vanish(e *entity) {
	if e.present {
		t.giveUp(e)
		t.report(Vanished, e, "")
		t.leaveTrail(e)
		t.noticeAvatar(e)
		e.present = false
		t.stats.Ghosts--
	}
}

// drop forgets a ghost.
func (t *Table) drop(e *entity) {
	t.vanish(e)
	if t.delete(e); e.feed != nil {
		e.feed.entity, e.feed = nil, nil
	}
}

// Advance moves the ghosts to a time, and reports in a repeatable order those whose
// motion has changed. It is called once a tick, before the step.
func (t *Table) Advance(now time.Duration, moved func(ID, Motion)) {
	t.stride = max(now-t.advancedAt, 0)
	seconds := t.stride.Seconds()
	t.now, t.advancedAt = now, now
	t.tendLoans()
	t.expire()
	// By index, since moved may do what starts another ghost gliding.
	for i := 0; i < len(t.gliding); i++ {
		e := t.gliding[i]
		if !e.present || e.owned {
			continue
		}
		was := e.motion
		t.retrace(e)
		e.free = e.blend.Apply(e.predict(now), seconds)
		if now < e.slideEnd {
			e.free.Position = reckon.Clamp(e.free.Position.Add(e.shiftAt(now)), reckon.MaxCoordinate)
		}
		motion := t.restrain(e, e.free)
		if e.motion = motion; e.leash.corrected {
			e.leash.mark(motion.Position)
		}
		if motion != was {
			if e.made {
				t.stir(e)
			}
			t.noticeAvatar(e)
			if moved != nil {
				moved(e.id, motion)
			}
		}
	}
	t.gliding = slices.DeleteFunc(t.gliding, func(e *entity) bool {
		still := (e.course.Resting() || now >= e.coastEnd) && e.blend.Done() && now >= e.slideEnd && e.motion == e.free
		e.gliding = e.present && !e.owned && !still
		return !e.gliding
	})
}
