package stage

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// trail works out how an object is going from where it has been, for the moves
// that scripts make. Times are in seconds on the scene's clock.
type trail struct {
	// Its last move ended at last, at a time, and had velocity sample over gap.
	last, sample mgl64.Vec3
	at, gap      float64
	// velocity is zero unless its last two moves agreed, which a leap never does.
	velocity mgl64.Vec3
	// moving says that it must be followed again although it does not stir.
	moving bool
}

const tickSeconds = 1.0 / world.TickRate

// trailFrom is that of an object that has long been where it is.
func trailFrom(o *world.Object, now float64) trail {
	return trail{last: o.Position(), at: now - 2*maxMoveGap}
}

// follow gives the motion to publish. One that a timer moves is reported as gliding
// to each position over the time until the next, and so is never ahead of itself.
func (tr *trail) follow(o *world.Object, now float64) world.Motion {
	m, root := o.Motion(), o.Root()
	way := m.Position.Sub(tr.last)
	if stepped := root.Velocity(); stepped != (mgl64.Vec3{}) && lengthOfWay(way.Sub(timesWay(stepped, tickSeconds))) <= stepSlack {
		going := root.Motion()
		m.Velocity, m.Falling = going.Velocity, going.Falling
		*tr = trail{last: m.Position, sample: stepped, at: now, gap: tickSeconds, moving: true}
		return m
	}
	if way != (mgl64.Vec3{}) {
		tr.note(way, now)
		tr.last = m.Position
	}
	waited := now - tr.at
	if m.Falling {
		// It has just been thrown, or moved in mid-air.
		tr.velocity, tr.moving = mgl64.Vec3{}, true
		return m
	}
	if waited > float64(1.25*tr.gap)+float64(tickSeconds/2) {
		tr.velocity = mgl64.Vec3{}
	}
	m.Velocity, tr.moving = tr.velocity, tr.velocity != mgl64.Vec3{}
	if behind := tr.gap - tickSeconds - waited; behind > tickSeconds/2 {
		m.Position = m.Position.Sub(timesWay(tr.velocity, behind))
	}
	return m
}

func (tr *trail) note(way mgl64.Vec3, now float64) {
	before, gap := tr.sample, now-tr.at
	if tr.sample, tr.velocity, tr.at, tr.gap = (mgl64.Vec3{}), (mgl64.Vec3{}), now, gap; gap <= 0 || gap > maxMoveGap {
		return
	}
	tr.sample = timesWay(way, 1/gap)
	speed := max(lengthOfWay(before), lengthOfWay(tr.sample))
	if before != (mgl64.Vec3{}) && speed <= world.MaxSpeed && lengthOfWay(tr.sample.Sub(before)) <= float64(steadyShare*speed)+steadySlack {
		tr.velocity = tr.sample
	}
}

// lengthOfWay and timesWay round each product, as mathgl's do not on every processor.
func lengthOfWay(v mgl64.Vec3) float64 {
	return math.Sqrt(float64(v[0]*v[0]) + float64(v[1]*v[1]) + float64(v[2]*v[2]))
}

func timesWay(v mgl64.Vec3, k float64) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0] * k), float64(v[1] * k), float64(v[2] * k)}
}
