package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// ControllerKind is a way for a character to decide where to go.
type ControllerKind uint8

// The kinds of controller.
const (
	// Follow keeps within Distance of Target.
	Follow ControllerKind = iota
	// Evade keeps at least Distance from Target.
	Evade
	// Melee goes to Target and attacks it, from within Distance, every Interval.
	Melee
	// Ranged is Melee from afar, and backs off from nearer than Retreat. Both
	// attack only what no solid or hill hides.
	Ranged
	// Patrol goes round Points, and stops at each for Interval.
	Patrol
	// Wander goes to places within Distance of where it was assigned, and stops at
	// each for about Interval.
	Wander
)

// Controller is one of a character's habits. Distances are between positions,
// in metres, and Interval is in seconds.
type Controller struct {
	Kind   ControllerKind
	Target *Object
	// Sight, unless zero, is how near Target must be to matter.
	Sight             float64
	Distance, Retreat float64
	Interval          float64
	Points            []mgl64.Vec3
}

// habit is a controller, and where it has got to.
type habit struct {
	Controller
	// aim is where its target was at its last order, or a wanderer's home.
	aim geom.Vec3
	// due is the tick of its next attack or departure.
	due uint64
	// retry is when a chaser may try again, if the scene has had more changes.
	retry, changes uint64
	// next is a patrol's next point, or counts the times that a way was barred.
	next int
	// underWay says that it gave an order whose end it has not seen, and stumped
	// that it will not try again until something changes.
	underWay, stumped bool
}

func (h *habit) is(c Controller) bool {
	return h.Kind == c.Kind && h.Target == c.Target && h.Distance == c.Distance && slices.Equal(h.Points, c.Points)
}

// mind is a character's controllers.
type mind struct {
	habits []habit
	// ruling is the habit that had the last tick, or nil.
	ruling *habit
	// thwarted says that its last order ended blocked.
	thwarted bool
	random   uint64
}

func (m *mind) weigh() int64 {
	if m == nil {
		return 0
	}
	bytes := sizeOf(m) + roomIn(m.habits)
	for i := range m.habits {
		bytes += roomIn(m.habits[i].Points)
	}
	return bytes
}

// SetControllers replaces a character's. In each tick the first that has
// something to do steers it, unless it has waypoints from elsewhere. Those that
// are only added to go on from where they had got to.
func (o *Object) SetControllers(controllers []Controller) {
	o.dropOwnOrder()
	random := o.scene.options.Seed ^ uint64(o.id)*0x9e3779b97f4a7c15
	var before []habit
	if old := o.has().mind; old != nil {
		random, before = old.random, old.habits
	}
	if o.extras().mind = nil; len(controllers) > 0 {
		m := &mind{habits: make([]habit, len(controllers)), random: random + o.scene.tick}
		for i, c := range controllers {
			c.Points = slices.Clone(c.Points)
			m.habits[i] = habit{Controller: c, aim: o.position}
			if i < len(before) && len(controllers) > len(before) && before[i].is(c) {
				m.habits[i].aim, m.habits[i].due, m.habits[i].next = before[i].aim, before[i].due, before[i].next
			}
		}
		o.more.mind = m
	}
	o.tidy()
	o.ponder()
}

// Controllers lists a character's.
func (o *Object) Controllers() (list []Controller) {
	if m := o.has().mind; m != nil {
		for i := range m.habits {
			list = append(list, m.habits[i].Controller)
		}
	}
	return list
}

func (o *Object) ownsOrder() bool {
	a := o.Driven().actor()
	return a != nil && a.walking() && a.orders[0].by == o
}

func (o *Object) dropOwnOrder() {
	if o.ownsOrder() {
		o.Stop()
	}
}

// chance is the next of the mind's random numbers, from 0 up to 1, by SplitMix64.
func (m *mind) chance() float64 {
	m.random += 0x9e3779b97f4a7c15
	z := (m.random ^ m.random>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return geom.Mul(float64((z^z>>31)>>11), 0x1p-53)
}

// thinks reports whether each step has to come to the object.
func (o *Object) thinks() bool {
	return o.is(entered) && (o.has().mind != nil || o.hears(FrameMove)) && o.Sentient()
}

// ponder lists the object among the thinkers if it should be.
func (o *Object) ponder() {
	if s := o.scene; o.thinks() {
		if s.pondering = true; !o.is(thinking) {
			o.set(thinking, true)
			s.thinkers = append(s.thinkers, o)
		}
	}
}

// think runs the controllers of the sentient, and reports their frames.
func (s *Scene) think() {
	enough, served := s.Work()+passWork, 0
	s.pondering = false
	for ; served < len(s.thinkers) && s.Work() < enough; served++ {
		o := s.thinkers[served]
		if s.work += moveWork; !o.thinks() {
			o.set(thinking, false)
			continue
		}
		o.tell(FrameMove, nil)
		if m := o.has().mind; m != nil && m.decide(o) || o.hears(FrameMove) {
			s.pondering = true
		}
	}
	s.pondering = s.pondering || served < len(s.thinkers)
	rotate(s.thinkers, served)
	s.thinkers = shrunk(slices.DeleteFunc(s.thinkers, func(o *Object) bool { return !o.is(thinking) }))
}

// decide gives the tick to the first habit that wants it, and reports whether
// that one will do more although nothing else moves.
func (m *mind) decide(o *Object) (restless bool) {
	body := o.Driven()
	if a := body.actor(); !body.free() || a != nil && (a.steered || a.walking() && a.orders[0].by != o) {
		m.depose()
		return false
	}
	for i := range m.habits {
		h := &m.habits[i]
		if !h.wants(o) {
			continue
		}
		if m.ruling != h {
			o.dropOwnOrder()
			m.depose()
			m.ruling = h
		}
		restless = h.run(o, m)
		m.thwarted = false
		return restless
	}
	o.dropOwnOrder()
	m.depose()
	return false
}

func (m *mind) depose() {
	if h := m.ruling; h != nil {
		h.underWay, h.stumped = false, false
	}
	m.ruling, m.thwarted = nil, false
}
