package stage

import (
	"math/bits"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/saved"
	"paranode/world"
)

func (w *recordWriter) objectRecord(t *thing) *saved.Object {
	o, e := t.object, t.shared()
	r := &saved.Object{Perception: o.PerceptiveRadius(), Handlers: w.handlersOf(t)}
	if e.global() {
		r.Serial = e.id.Serial
	}
	if !w.owns(t) {
		r.Owner = saved.Seat(e.owner)
	}
	if !t.madeHere() {
		r.Essence, r.Maker = e.essence, saved.Seat(e.id.Maker)
		return r
	}
	from, worn := w.originOf(t), w.trimOf(t)
	r.Essence, r.Trim, r.File, r.Ordinal = w.essenceOf(t), &worn, from.file, from.ordinal
	r.Tile, r.Scene, r.Action = w.tilePlaceOf(t), w.sceneOf(t), w.savedActionOf(t)
	if p := w.plans.of[t]; from.file != "" && p.calls != nil {
		r.Calls = p.calls[:]
	}
	if t.name() != "" {
		r.Neuron = t.more.neuron
	}
	if radius, has := o.SentientRadius(); has {
		r.Sentience = &saved.Sentience{Radius: radius, Always: o.AlwaysSentient()}
	}
	for _, c := range o.Controllers() {
		r.Controllers = append(r.Controllers, saved.Controller{
			Kind: c.Kind, Target: w.refer(c.Target), Sight: c.Sight, Distance: c.Distance, Retreat: c.Retreat, Interval: c.Interval, Points: c.Points,
		})
	}
	return r
}

// refer gives the ID of an object that will then be saved too, or zero if it is gone.
func (s *Stage) refer(o *world.Object) world.ID {
	if o == nil || o.Deleted() {
		return 0
	}
	s.pin(s.byID.get(o.ID()))
	return o.ID()
}

// handlerEvents are the fields that take handlers, in the order of their traits.
var handlerEvents = slices.Concat(eventNames[:], sharedEventNames)

// handlersOf lists what play has assigned, but for the closures that a tile's neuron or
// an onappear may give again.
func (s *Stage) handlersOf(t *thing) (list []saved.Handler) {
	changed, planned := s.changed(t), s.originOf(t).file != ""
	for trait, place := range t.handlerPlaces {
		h, cleared := (*place).Saved(), (*place).Value() == lua.LNil
		if changed&trait != 0 && (h.Neuron != "" || cleared && planned || !cleared && t.home == 0 && t.madeHere()) {
			event := handlerEvents[bits.TrailingZeros64(uint64(trait/firstHandlerTrait))]
			list = append(list, saved.Handler{Event: event, Neuron: h.Neuron, Address: h.Address, Cleared: cleared, Function: h.Function})
		}
	}
	return list
}

func (s *Stage) sceneOf(t *thing) *saved.Scene {
	l := s.live.byRoot[t]
	if l == nil {
		return nil
	}
	r, from := &saved.Scene{Whole: l.whole}, l.next
	if from == nil {
		from = l.source
	}
	if from != nil && from.file != nil {
		r.Path = from.path
	}
	return r
}

func (s *Stage) motionRecord(t *thing) *saved.Motion {
	o := t.object
	r := &saved.Motion{Position: o.Position(), Rotation: partsOf(o.Rotation()), Entered: o.Entered()}
	if !t.madeHere() {
		return r
	}
	if s.originOf(t).file != "" {
		r.Changed = uint64(s.changed(t) & lastingTraits)
	}
	course := o.Course()
	if at := o.Seat(); at.Mount != nil {
		r.Ride = &saved.Ride{Mount: s.refer(at.Mount), Offset: at.Offset, Rotation: partsOf(at.Rotation), Driver: course.Driver}
	}
	r.Flight, r.Shifted, r.Progress = course.Flight, course.Shifted, s.actionProgress(t)
	for _, next := range course.Waypoints {
		r.Waypoints = append(r.Waypoints, saved.Waypoint(next))
	}
	for _, h := range course.Habits {
		habit := saved.Habit{Home: h.Home, Next: h.Next}
		if h.Wait > 0 {
			habit.Due = s.onWorldClock(s.scene.Time() + h.Wait)
		}
		r.Habits = append(r.Habits, habit)
	}
	return r
}
