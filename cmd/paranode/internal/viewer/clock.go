package viewer

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// moment is a time between two snapshots, which may be the same one.
type moment struct {
	from, to *world.Snapshot
	// tick has a fraction.
	tick float64
}

func (m moment) blend() float64 {
	if m.from.Tick == m.to.Tick {
		return 1
	}
	return (m.tick - float64(m.from.Tick)) / float64(m.to.Tick-m.from.Tick)
}

// settled reports whether all things are where the later snapshot has them.
func (m moment) settled() bool { return m.blend() == 1 || m.from.LooksLike(m.to) }

// looksLike reports whether two moments are known to give the same picture.
func (m moment) looksLike(other moment) bool {
	return m == other || m.to.LooksLike(other.to) && m.settled() && other.settled()
}

// camera moves evenly, except across a cut.
func (m moment) camera() world.Camera {
	a, b, t := m.from.Camera, m.to.Camera, m.blend()
	// The player may have crossed a border, or left by a portal.
	left, origin := m.to.Beside(m.from.Scene)
	a.Eye, a.LookAt = a.Eye.Add(origin), a.LookAt.Add(origin)
	moved := min(b.Eye.Sub(a.Eye).Len(), b.LookAt.Sub(a.LookAt).Len())
	gazeA, gazeB := a.LookAt.Sub(a.Eye), b.LookAt.Sub(b.Eye)
	if t == 1 || left == nil || m.from.Hidden != m.to.Hidden || moved > cutDistance || gazeA.Dot(gazeB) < cutCosine*gazeA.Len()*gazeB.Len() {
		return b
	}
	between := func(a, b mgl64.Vec3) mgl64.Vec3 { return a.Add(b.Sub(a).Mul(t)) }
	return world.Camera{
		Eye: between(a.Eye, b.Eye), LookAt: between(a.LookAt, b.LookAt),
		FieldOfView: a.FieldOfView + (b.FieldOfView-a.FieldOfView)*t,
	}
}

// clock says which moment to show. It runs evenly a little behind the snapshots,
// which arrive unevenly, and further behind while they are late.
type clock struct {
	// recent starts with the last snapshot that is not after tick.
	recent      []*world.Snapshot
	tick, delay float64
	now         time.Duration
	waiting     bool
}

// advance takes the time of a frame and the latest snapshot then.
func (c *clock) advance(now time.Duration, latest *world.Snapshot) moment {
	passed, newest := (now - c.now).Seconds(), float64(latest.Tick)
	c.now = now
	switch last := len(c.recent) - 1; {
	case last < 0 || latest.Tick < c.recent[last].Tick:
		clear(c.recent)
		c.recent, c.tick = append(c.recent[:0], latest), newest
		return moment{latest, latest, newest}
	case latest.Tick == c.recent[last].Tick:
		c.recent[last] = latest
	default:
		c.recent = append(c.recent, latest)
	}

	c.delay = max(c.delay-passed*delayDecay, minDelay)
	next := c.tick + passed*world.TickRate
	next += (newest - c.delay - next) * min(passed/easeTime, 1)
	if newest-next > maxBehind {
		next = newest - c.delay
	}
	if next > newest && !c.waiting {
		c.delay = min(c.delay+delayStep, maxDelay)
	}
	c.tick, c.waiting = min(max(next, c.tick), newest), next > newest

	for len(c.recent) > 1 && float64(c.recent[1].Tick) <= c.tick {
		c.recent = slices.Delete(c.recent, 0, 1)
	}
	return moment{c.recent[0], c.recent[min(1, len(c.recent)-1)], c.tick}
}
