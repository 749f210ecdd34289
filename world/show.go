package world

import (
	"slices"

	"paranode/world/internal/geom"
)

// How quickly a character's pose follows its moving.
const (
	paceChange  = 24.0 / TickRate // metres a second, in a tick
	aloftChange = 8.0 / TickRate
	// Beyond a walk, steps get longer more than they get quicker.
	quickening, maxCadence = 0.2, 2.0
)

// Effects are the object's, or none.
func (o *Object) Effects() Effects {
	if e := o.has().effects; e != nil {
		return *e
	}
	return Effects{}
}

// SetEffects replaces them. They change only what is seen.
func (o *Object) SetEffects(e Effects) {
	if e == o.Effects() || o.is(deleted) {
		return
	}
	if o.extras().effects = nil; e != (Effects{}) {
		o.more.effects = &e
	}
	if e.passing() && !o.is(speaking) {
		o.set(speaking, true)
		o.scene.speakers = append(o.scene.speakers, o)
	}
	o.tidy()
	o.restyled()
}

// passing reports whether there is something that hush may have to take away.
func (e *Effects) passing() bool { return e != nil && (e.Bubble != "" || e.Emitter.Life > 0) }

// hush takes away the bubbles whose time is up, and the emitters whose last
// particle has died.
func (s *Scene) hush() {
	now := s.Time()
	s.speakers = slices.DeleteFunc(s.speakers, func(o *Object) bool {
		if e := o.has().effects; e != nil && (e.Bubble != "" && now >= e.Hushed || e.Emitter.spent(now)) {
			left := *e
			if now >= e.Hushed {
				left.Bubble, left.Hushed = "", 0
			}
			if e.Emitter.spent(now) {
				left.Emitter = Emitter{}
			}
			o.SetEffects(left)
		}
		over := o.is(deleted) || !o.has().effects.passing()
		o.set(speaking, !over)
		return over
	})
}

// spent reports whether it had particles to give, and all have died.
func (e *Emitter) spent(now float64) bool {
	last := e.Start
	if e.Rate > 0 {
		last = max(last, e.Stop)
	}
	return e.Life > 0 && now >= last+e.Life
}

func (e *Effects) weigh() int64 {
	if e == nil {
		return 0
	}
	return sizeOf(e) + int64(len(e.Bubble)+len(e.Animation.Clip)+len(e.Former.Clip))
}

func (e *Emitter) emits() bool { return e.Rate > 0 || e.Burst > 0 }

// bounds is a box round an object's position that holds its light and particles.
func (e *Effects) bounds() geom.Box {
	if e == nil {
		return geom.Box{}
	}
	reach := 0.0
	if e.Light.Range > 0 {
		reach = geom.From(e.Light.Position).Len() + e.Light.Range
	}
	if p := &e.Emitter; p.emits() {
		speed := geom.From(p.Velocity).Len() + p.Spread + geom.Mul(geom.From(p.Acceleration).Len(), geom.Mul(p.Life, 0.5))
		reach = max(reach, geom.From(p.Offset).Len()+p.Radius+geom.Mul(speed, p.Life)+max(p.Size[0], p.Size[1]))
	}
	return geom.Around(geom.Vec2{}, reach).Between(-reach, reach)
}

func (v *Visible) lively() bool {
	posed := v.Tread.Character || v.Effects != nil && v.Effects.Animation.Clip+v.Effects.Former.Clip != ""
	return v.Effects != nil && v.Effects.Emitter.emits() || posed && v.Model != nil && v.Model.Rig != nil && len(v.Model.Rig.Clips) > 0
}

func (o *Object) tread() (t Tread) {
	if a := o.actor(); a != nil && o.seat() == nil {
		t = a.tread
	}
	t.Character = o.kind == Character || o.Role() == Figure
	return t
}

// keepStep brings the tread up to date after a move.
func (a *actor) keepStep() {
	o, t := a.o, &a.tread
	pace, aloft := a.velocity.Flat().Len()/max(o.scale.Y, allowance), 0.0
	if o.gait().Flying {
		pace = 0
	} else if a.falling || !a.standing && a.rise != 0 {
		aloft = 1
	}
	if pace == 0 && aloft == 0 && t.Pace == 0 && t.Aloft == 0 {
		return
	}
	pace = geom.Clamp(min(pace, 2*runPace), float64(t.Pace)-paceChange, float64(t.Pace)+paceChange)
	cadence := min(pace/walkPace, 1+geom.Mul(pace-walkPace, quickening), maxCadence)
	t.Walked = float32(float64(t.Walked) + geom.Mul(cadence, walkPace/TickRate))
	t.Pace, t.Aloft = float32(pace), float32(geom.Clamp(aloft, float64(t.Aloft)-aloftChange, float64(t.Aloft)+aloftChange))
	if !a.moved {
		o.restyled()
	}
}
