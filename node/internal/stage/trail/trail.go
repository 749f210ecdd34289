// Package trail works out how an object is going from where it has been, for the moves
// that scripts make. It knows nothing of scripts or of who is told.
package trail

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/world"
)

const (
	// Moves by a script that come at most maxMoveGap seconds apart may be one motion.
	maxMoveGap = 0.55
	// Two of them are if their velocities differ by at most steadyShare of the greater,
	// which allows for two moves in one tick, plus steadySlack metres a second.
	steadyShare, steadySlack = 0.6, 0.5
	// stepSlack, in metres, is how far a move may be from the one that the step made.
	stepSlack   = 0.005
	tickSeconds = 1.0 / world.TickRate
)

// Trail is one object's. Times are in seconds on the scene's clock.
type Trail struct {
	// Its last move ended at last, at a time, and had velocity sample over gap.
	last, sample mgl64.Vec3
	at, gap      float64
	// velocity is zero unless its last two moves agreed, which a leap never does.
	velocity mgl64.Vec3
	// Moving says that it must be followed again although it does not stir.
	Moving bool
}

// From is that of an object that has long been where it is.
func From(o *world.Object, now float64) Trail {
	return Trail{last: o.Position(), at: now - 2*maxMoveGap}
}

// Follow gives the motion to publish. One that a timer moves is reported as gliding
// to each position over the time until the next, and so is never ahead of itself.
func (tr *Trail) Follow(o *world.Object, now float64) world.Motion {
	m, root := o.Motion(), o.Root()
	way := m.Position.Sub(tr.last)
	if stepped := root.Velocity(); stepped != (mgl64.Vec3{}) && reckon.Length(way.Sub(reckon.Scale(stepped, tickSeconds))) <= stepSlack {
		going := root.Motion()
		m.Velocity, m.Falling = going.Velocity, going.Falling
		*tr = Trail{last: m.Position, sample: stepped, at: now, gap: tickSeconds, Moving: true}
		return m
	}
	if way != (mgl64.Vec3{}) {
		tr.note(way, now)
		tr.last = m.Position
	}
	waited := now - tr.at
	if m.Falling {
		// It has just been thrown, or moved in mid-air.
		tr.velocity, tr.Moving = mgl64.Vec3{}, true
		return m
	}
	if waited > float64(1.25*tr.gap)+float64(tickSeconds/2) {
		tr.velocity = mgl64.Vec3{}
	}
	m.Velocity, tr.Moving = tr.velocity, tr.velocity != mgl64.Vec3{}
	if behind := tr.gap - tickSeconds - waited; behind > tickSeconds/2 {
		m.Position = m.Position.Sub(reckon.Scale(tr.velocity, behind))
	}
	return m
}

func (tr *Trail) note(way mgl64.Vec3, now float64) {
	before, gap := tr.sample, now-tr.at
	if tr.sample, tr.velocity, tr.at, tr.gap = (mgl64.Vec3{}), (mgl64.Vec3{}), now, gap; gap <= 0 || gap > maxMoveGap {
		return
	}
	tr.sample = reckon.Scale(way, 1/gap)
	speed := max(reckon.Length(before), reckon.Length(tr.sample))
	if before != (mgl64.Vec3{}) && speed <= world.MaxSpeed && reckon.Length(tr.sample.Sub(before)) <= float64(steadyShare*speed)+steadySlack {
		tr.velocity = tr.sample
	}
}
