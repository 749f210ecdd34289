package nav

import (
	"math"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// Query asks for a path. Its numbers must be finite.
type Query struct {
	Body collide.Body
	// To.Y picks the storey if there is a floor within the body's height of it.
	// Otherwise any floor there will do.
	From, To geom.Vec3
	// Near is how close to To, seen from above, counts as arriving.
	Near float64
	// Avoid is a few obstacles for this search only. It is copied.
	Avoid []collide.Shape
}

// Outcome is how a search stands.
type Outcome uint8

const (
	// Searching needs more work.
	Searching Outcome = iota
	// Found has a path that ends at To, or within Near of it.
	Found
	// Partial has a path towards a goal that is too far to plan for at once, or
	// lies past terrain that has not been loaded: walk it and ask again. It is
	// empty if such terrain starts here, or the scene will not keep still.
	Partial
	// Unreachable has a path, perhaps empty, to the nearest place that was found.
	Unreachable
)

type phase uint8

const (
	landing phase = iota
	sighting
	linking
	exploring
	tracing
	pulling
	cutting
	over
)

// Search is one query being answered.
type Search struct {
	planner *Planner
	query   Query
	serial  uint64
	phase   phase
	outcome Outcome
	retries uint8

	// Places are offsets from origin, which is where the vertex home is.
	pitch  float64
	home   vertex
	origin geom.Vec2
	start  geom.Vec3
	goal   geom.Vec2
	// near is Query.Near, or for a distant goal what leaves a horizon to go.
	near    float64
	distant bool
	storey  storey

	leg   leg
	graph *graph // only once the straight line has failed
	path  []geom.Vec3
}

// storey is the floor to arrive on.
type storey struct {
	height          float64
	known, required bool
}

// Advance does about budget units of work, each about ten nanoseconds.
func (s *Search) Advance(budget int) (o Outcome, work int) {
	p := s.planner
	p.space.Work, p.surveyed.valid = 0, false
	for s.phase != over {
		if p.space.Work >= budget {
			return Searching, p.space.Work
		}
		p.space.Work += stepWork
		p.cache.trim()
		s.step()
	}
	return s.outcome, p.space.Work
}

func (s *Search) step() {
	switch s.phase {
	case landing:
		s.land()
	case sighting:
		s.sight()
	case linking:
		s.linkStart()
	case exploring:
		s.explore()
	case tracing:
		s.trace()
	case pulling:
		s.pull()
	case cutting:
		s.cut()
	}
}

// Path is the corners after From, to be walked in straight lines. It is empty
// until the search is over, and valid until Release.
func (s *Search) Path() []geom.Vec3 {
	if s.phase != over {
		return nil
	}
	return s.path
}

// Release ends a search, finished or not. It must not be used again.
func (s *Search) Release() {
	p := s.planner
	if p == nil {
		return
	}
	s.dropGraph()
	clear(s.query.Avoid)
	if s.planner = nil; len(p.searches) < maxSpareSearches {
		p.searches = append(p.searches, s)
	}
}

func (s *Search) dropGraph() {
	if s.graph != nil {
		s.planner.spareGraph(s.graph)
		s.graph = nil
	}
}

// finish makes the path absolute.
func (s *Search) finish(o Outcome) {
	for i := range s.path {
		s.path[i] = s.path[i].Add(s.origin.At(0))
	}
	if last := len(s.path) - 1; o == Found && s.near == 0 && last >= 0 {
		s.path[last] = s.query.To.Flat().At(s.path[last].Y)
	}
	s.dropGraph()
	s.outcome, s.phase = o, over
}

// land moves the start to where the body will come to rest.
func (s *Search) land() {
	s.phase = sighting
	stride := s.query.Body.MaxStride()
	for slid := range maxSlide {
		space, ok := s.survey(s.origin, geom.Around(s.start.Flat(), stride))
		if !ok {
			s.finish(Unreachable)
			return
		}
		floor := space.Floor(s.start.Flat(), s.start)
		if floor.Unknown {
			s.finish(Partial)
			return
		}
		if s.start.Y = floor.Height; !floor.Steep() {
			if slid > 0 {
				s.path = append(s.path, s.start)
			}
			return
		}
		s.start = space.Stride(s.start, floor.Downhill.Mul(stride), true).Feet
	}
	// It is still sliding, and must ask again from further down.
	s.path = append(s.path, s.start)
	s.finish(shortfall(s.start.Y < s.query.From.Y-stride))
}

// sight tries the straight line.
func (s *Search) sight() {
	switch v := s.try(s.start, s.aim(s.start)); {
	case v == pending:
	case v == passed && s.onStorey(s.leg.at.Y):
		s.path = append(s.path, s.leg.at)
		s.finish(s.success())
	case s.leg.halted:
		if s.leg.at.Sub(s.start).Flat().Len() > clearance {
			s.path = append(s.path, s.leg.at)
		}
		s.finish(Partial)
	default:
		s.graph = s.planner.takeGraph()
		s.restart()
	}
}

func (s *Search) success() Outcome {
	if s.distant {
		return Partial
	}
	return Found
}

// shortfall is the outcome of stopping short of the goal.
func shortfall(progress bool) Outcome {
	if progress {
		return Partial
	}
	return Unreachable
}

// remaining is the distance to the goal, seen from above.
func (s *Search) remaining(at geom.Vec3) float64 { return s.goal.Sub(at.Flat()).Len() }

// aim is the nearest place that counts as arriving, whatever the rounding.
func (s *Search) aim(from geom.Vec3) geom.Vec2 {
	switch distance := s.remaining(from); {
	case s.near == 0:
		return s.goal
	case distance <= s.near:
		return from.Flat()
	default:
		return s.goal.Add(from.Flat().Sub(s.goal).Mul(max(0, s.near-collide.Slop) / distance))
	}
}

// onStorey reports whether arriving at a height will do.
func (s *Search) onStorey(y float64) bool {
	body, wanted := s.query.Body, s.query.To.Y
	if s.distant || body.SameStorey(y, wanted) {
		return true
	}
	if p := s.planner; !s.storey.known {
		s.storey.known = true
		if space, ok := s.survey(s.query.To.Flat(), geom.Rect{}); ok {
			p.storeys, _ = space.Storeys(p.storeys, geom.Vec2{}, 0, 0)
			least := body.Height
			for _, at := range p.storeys {
				if off := math.Abs(at.Feet.Y - wanted); off <= least {
					least, s.storey.height, s.storey.required = off, at.Feet.Y, true
				}
			}
		}
	}
	if s.storey.required && s.near > 0 {
		// The floor may slope between there and the goal.
		return math.Abs(y-s.storey.height) <= max(body.Height, geom.Mul(s.near, body.Rise)+body.Step)
	}
	return !s.storey.required || body.SameStorey(y, s.storey.height)
}
