package stage

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// Outcome is how a Walk has ended.
type Outcome uint8

// The outcomes.
const (
	Underway Outcome = iota
	Reached
	// Barred is for want of a way.
	Barred
	// Halted is by the player, or by a script that has put the avatar elsewhere.
	Halted
	// Vanished is when what it led to has gone.
	Vanished
	// Immobile is when a host or a script does not let the player walk.
	Immobile
)

// Walk is the avatar's going somewhere. It belongs to the stage's goroutine.
type Walk struct {
	Outcome Outcome
	// Left is what remained of the way when it ended.
	Left Bearing
	// Clicked says that it ended with a click.
	Clicked bool

	goal     Sight
	click    bool
	aim, was mgl64.Vec3
	stride   float64
	deadline int64
	// standstill says that the avatar had no waypoints at the last tick.
	standstill bool
	// near says that the thing was within reach at the last tick, when it was at nearAt.
	near   bool
	nearAt mgl64.Vec3
}

// guide walks the player for someone who plays by text.
type guide struct {
	walk *Walk
}

// Approach walks to a sight of this stage's: up to a body, and into anything else,
// so that a trigger or a portal is touched. With click it stops within reach and
// clicks. Like the pointer it can click from afar on what is seen and not reached.
func (s *Stage) Approach(goal Sight, click bool) *Walk {
	s.Halt()
	me := s.player.object
	speed := max(me.Driven().Gait().Speed, slowestWalk)
	seconds := walkPatience + float64(detourShare*goal.Distance)/speed
	w := &Walk{
		goal: goal, click: click, aim: goal.place(), was: me.Position(), stride: speed / world.TickRate,
		deadline: s.ticks + int64(min(seconds, world.MaxSeconds)*world.TickRate),
	}
	s.guide.walk = w
	if outcome := s.progressOf(w); outcome != Underway {
		s.endWalk(outcome)
	} else {
		me.WalkTo(w.aim)
	}
	return w
}

// Halt ends the walk, and reports whether there was one.
func (s *Stage) Halt() bool {
	walking := s.guide.walk != nil
	if walking {
		s.endWalk(Halted)
	}
	return walking
}

// tendGuide looks, after the step, at how the walk is going.
func (s *Stage) tendGuide() {
	w := s.guide.walk
	if w == nil {
		return
	}
	me := s.player.object
	moved := groundLength(me.Position().Sub(w.was))
	w.was = me.Position()
	switch outcome := s.progressOf(w); {
	case outcome != Underway:
		s.endWalk(outcome)
	case s.leaptFromReach(w):
		s.endWalk(Reached)
	case me.Walking() && s.ticks < w.deadline:
		if s.ticks%reaimTicks == 0 && groundLength(w.goal.place().Sub(w.aim)) > onTheSpot {
			w.aim = w.goal.place()
			me.WalkTo(w.aim)
		}
	case s.asNearAsCanBe(&w.goal):
		s.endWalk(Reached)
	case moved > w.stride+armsLength, w.standstill && moved > w.stride/2: // put elsewhere, or steered by keys
		s.endWalk(Halted)
	case s.ticks < w.deadline && groundLength(w.goal.place().Sub(w.aim)) > onTheSpot:
		w.aim, w.standstill = w.goal.place(), false
		me.WalkTo(w.aim)
	case w.standstill || s.ticks >= w.deadline:
		s.endWalk(Barred)
	default:
		w.standstill = true // the next tick tells whether the keys have taken over
	}
}

// leaptFromReach reports whether the goal has just been put elsewhere from beside the
// avatar, as a prize is when it is touched. To follow that would be to walk for ever.
func (s *Stage) leaptFromReach(w *Walk) bool {
	t := w.goal.thing
	if t == nil {
		return false
	}
	leapt := w.near && groundLength(t.object.Position().Sub(w.nearAt)) > armsLength
	w.near, w.nearAt = s.withinReach(t.object), t.object.Position()
	return leapt
}

func (s *Stage) progressOf(w *Walk) Outcome {
	t := w.goal.thing
	switch {
	case !s.present:
		return Halted
	case t != nil && !t.valid():
		return Vanished
	case t != nil && (w.click || standsInTheWay(t.object)) && s.withinReach(t.object):
		return Reached
	case s.panels.devices.noWalk || !s.member.Commons.Movable():
		return Immobile
	}
	return Underway
}

func standsInTheWay(o *world.Object) bool { return o.Kind() != world.Scenery && !o.Trigger() }

// girth gives the least and the greatest distance from an object's middle to its sides.
func girth(o *world.Object) (least, most, height float64) {
	body, scale := o.Body(), o.Scale()
	size := body.Size
	if body.Kind == world.Character {
		size = mgl64.Vec3{2 * body.Radius, o.Gait().Height, 2 * body.Radius}
	}
	half := mgl64.Vec3{math.Abs(size[0]*scale[0]) / 2, 0, math.Abs(size[2]*scale[2]) / 2}
	return min(half[0], half[2]), groundLength(half), math.Abs(size[1] * scale[1])
}

func (s *Stage) withinReach(o *world.Object) bool {
	least, _, height := girth(o)
	return s.beside(o, least, height)
}

func (s *Stage) beside(o *world.Object, radius, height float64) bool {
	way := s.bearingTo(o.Position())
	return way.Distance <= radius+armsLength && way.Rise <= storey && -way.Rise <= height+storey && s.scene.Sees(s.player.object, o)
}

// asNearAsCanBe is for when the avatar has stopped.
func (s *Stage) asNearAsCanBe(goal *Sight) bool {
	if goal.thing != nil {
		_, most, height := girth(goal.thing.object)
		return s.beside(goal.thing.object, most, height)
	}
	// Someone may be standing on a beacon. A direction or a border has no height to be missed.
	way := s.bearingTo(goal.point)
	if goal.Kind == DirectionSight || goal.Kind == BorderSight {
		return way.Distance <= onTheSpot
	}
	return way.Distance <= armsLength && math.Abs(way.Rise) <= storey
}

func (s *Stage) endWalk(outcome Outcome) {
	w, me := s.guide.walk, s.player.object
	s.guide.walk = nil
	me.Stop()
	w.Outcome, w.Left = outcome, s.bearingTo(w.goal.place())
	if !w.click || outcome == Halted || outcome == Vanished {
		return
	}
	if o := w.goal.thing.object; s.scene.Sees(me, o) {
		_, _, height := girth(o)
		w.Clicked = true
		s.dispatch(world.Event{Kind: world.Click, Object: o.ID(), Other: me.ID(), Point: o.Position().Add(mgl64.Vec3{0, float64(height / 2), 0})})
	}
}
