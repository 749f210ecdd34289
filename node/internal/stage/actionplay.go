package stage

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	recording "paranode/assets/action"
	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

// actions is what a stage records and plays.
type actions struct {
	// playing are oldest first, with those that are over until the end of the tick.
	playing []*performance
	of      map[*thing]*performance
	reels   map[string]*reel
	spare   []*reel
	// decoded is the bytes of this tick's parts, and owed the instructions that a call
	// would pay for the work since it began.
	decoded, owed int64

	takes    []*take
	loads    []actionLoad
	training *training
	// uncut is the last training's action, until it has been saved.
	uncut  *cutting
	offers offers
}

// performance is one object playing one action.
type performance struct {
	thing *thing
	reel  *reel
	// role is nil until the reel has opened.
	role *role
	saved.Manner
	saved.Progress
	onEnd *npl.Handler
	// planned says that a top level started it, and guided that its character is out of the
	// simulation's hands.
	planned, guided bool
	// waiting says that what it needs had not come at the last tick.
	waiting, finished, over bool
}

func (a *actions) busy() bool { return len(a.playing)+len(a.loads) > 0 || a.training != nil }

func (s *Stage) beginPerformance(p *performance) {
	s.actions.playing, s.actions.of[p.thing] = append(s.actions.playing, p), p
}

// playActions comes before the step, which then sees the actors move.
func (s *Stage) playActions() {
	a := &s.actions
	if !a.busy() {
		return
	}
	s.tendTraining()
	s.tendLoads()
	a.decoded = 0
	for _, p := range a.playing {
		if !p.over && !p.finished {
			s.perform(p)
		}
	}
	if s.ticks%partPatience == 0 {
		for _, p := range a.playing {
			s.shed(p.reel, s.ticks-partPatience)
		}
	}
}

// closeActions comes once the tick's moves have been published.
func (s *Stage) closeActions() {
	s.recordTakes()
	a := &s.actions
	for _, p := range a.playing {
		if p.finished {
			s.endPerformance(p, "finished", nil)
		}
	}
	a.playing = slices.DeleteFunc(a.playing, func(p *performance) bool { return p.over })
}

// perform shows a performance's next tick, unless that has yet to come.
func (s *Stage) perform(p *performance) {
	var err error
	if p.waiting = true; s.opened(p.reel) && p.role == nil {
		p.role, err = roleIn(p.reel.Header, p.Actor, p.thing.name())
	}
	if p.role != nil && p.reel.err == nil {
		p.waiting = !s.advance(p)
	}
	if err == nil {
		err = p.reel.err
	}
	if err != nil {
		s.endPerformance(p, "failed", err)
	}
}

func (s *Stage) frameAt(p *performance, tick int) (frame, bool) {
	part := s.partAt(p.reel, tick)
	return frame{p.role, part, tick}, part != nil
}

// advance changes nothing unless it has all the parts that it needs.
func (s *Stage) advance(p *performance) bool {
	next, last := p.Progress, p.reel.Ticks-1
	if next.Ticks > 0 {
		next.At += p.Speed
	}
	leap := next.Ticks == 0
	if p.Loop && last > 0 && next.At > float64(last) {
		laps := math.Ceil(next.At/float64(last)) - 1
		if next.At -= float64(laps * float64(last)); !p.Relative {
			leap = true
		} else if next.Ticks > 0 && !s.lap(p, &next.Placement, int(min(laps, valid.MaxActionSpeed))) {
			return false
		}
	}
	next.At = min(max(next.At, 0), float64(last))
	before, hasBefore := s.frameAt(p, int(next.At))
	after, hasAfter := s.frameAt(p, int(math.Ceil(next.At)))
	if !hasBefore || !hasAfter {
		return false
	}
	if ahead := before.tick + recording.PartTicks; p.reel.Whole == nil && (ahead <= last || p.Loop) {
		s.partAt(p.reel, min(ahead, last))
		s.partAt(p.reel, ahead%(last+1))
	} else if p.reel.Whole == nil {
		s.partAt(p.reel, last)
	}
	p.Progress, p.finished = next, !p.Loop && next.At == float64(last)
	s.pose(p, before, after, leap)
	s.dressFor(p, before)
	p.Ticks++
	s.unsaved(p.thing, motionDue)
	return true
}

// lap moves a placement on, so that the action starts where it has ended.
func (s *Stage) lap(p *performance, at *saved.Placement, laps int) bool {
	first, hasFirst := s.frameAt(p, 0)
	last, hasLast := s.frameAt(p, p.reel.Ticks-1)
	for ; hasFirst && hasLast && laps > 0; laps-- {
		*at = placementAt(first, last.position(*at, at.Anchor), last.angles()[1]+at.Turn)
	}
	return laps == 0
}

// pose puts the actor between two frames.
func (s *Stage) pose(p *performance, before, after frame, leap bool) {
	o, moves, turns := p.thing.object, p.role.hasThree(positionTracks), p.role.hasThree(rotationTracks)
	if !moves && !turns {
		return
	}
	from := o.Position()
	level := from
	if p.Ground {
		level[1] = 0
	}
	if p.Ticks == 0 && p.Relative {
		p.Placement = placementAt(before, level, o.Facing())
	}
	place, rotation := before.position(p.Placement, level), before.rotation(p.Placement)
	if share := p.At - float64(before.tick); share > 0 {
		place = place.Add(reckon.Scale(after.position(p.Placement, level).Sub(place), share))
		rotation = turnedPartly(rotation, after.rotation(p.Placement), share)
	}
	if ground, known := s.groundUnder(p, place); known {
		place[1] += ground
	}
	if p.Ticks == 0 && p.Blend > 0 {
		p.Gap, p.Turned = from.Sub(place), partsOf(o.Rotation())
	}
	if share := float64(p.Ticks) / p.Blend; share < 1 {
		share = float64(float64(share*share) * (3 - float64(2*share)))
		for i, gap := range p.Gap {
			if p.Relative || p.role.standard[positionTracks+i] >= 0 {
				place[i] += float64(gap * (1 - share))
			}
		}
		rotation = turnedPartly(rotationOf(p.Turned), rotation, share)
	}
	if !turns {
		rotation = o.Rotation()
	}
	if place = confine(place); !moves || o.Kind() != world.Character || o.Mounted() != nil {
		if moves && place != from {
			o.SetPosition(place)
		}
		if turns {
			o.SetRotation(rotation)
		}
		return
	}
	s.guideActor(p)
	velocity := o.Velocity()
	if !leap {
		velocity = reckon.Scale(place.Sub(from), world.TickRate)
	}
	if reckon.Length(velocity) > maxLaunchSpeed {
		velocity = mgl64.Vec3{}
	}
	o.Place(world.Motion{Position: place, Velocity: velocity, Rotation: rotation, Falling: before.value(airborneTrack).Kind == recording.True})
}

func (s *Stage) groundUnder(p *performance, place mgl64.Vec3) (height float64, known bool) {
	if !p.Ground {
		return 0, false
	}
	return s.scene.GroundAt(place[0], place[2])
}

// guideActor has the simulation treat a character as it does one that another group moves.
func (s *Stage) guideActor(p *performance) {
	if p.guided = true; p.thing == s.player {
		p.thing.object.SetRole(world.Visitor)
	} else {
		p.thing.object.SetRole(world.Ghost)
	}
}

// guided reports whether an action, and no other group, is moving a thing.
func (s *Stage) guided(t *thing) bool {
	p := s.actions.of[t]
	return p != nil && p.guided
}

// stopAction reports whether a thing was playing one.
func (s *Stage) stopAction(t *thing, reason string) bool {
	p := s.actions.of[t]
	if p != nil {
		s.endPerformance(p, reason, nil)
	}
	return p != nil
}

func (s *Stage) endPerformance(p *performance, reason string, cause error) {
	if p.over {
		return
	}
	t := p.thing
	p.over = true
	if delete(s.actions.of, t); p.guided {
		t.object.SetRole(world.Own)
	}
	s.undress(p)
	s.dropReel(p.reel)
	s.giveBack(performanceBytes)
	s.unsaved(t, objectDue|motionDue)
	if plan := s.plans.of[t]; cause != nil && p.planned && plan != nil && plan.calls != nil {
		plan.calls[len(restartingCalls)-1] = 0 // the next release may have the file
	}
	s.tellEnd(p.onEnd, t, reason, p.At, cause)
}

func (s *Stage) tellEnd(handler *npl.Handler, t *thing, reason string, at float64, cause error) {
	msg := []npl.Field{
		textField("event", "onactionend"), numberField("object", float64(t.object.ID())),
		textField("reason", reason), numberField("time", at/recording.TickRate),
	}
	if cause != nil {
		msg = append(msg, textField("error", cause.Error()))
	}
	s.group.Fire(handler, msg...)
	handler.Release()
}
