package nav

import (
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
	pitch    float64
	home     vertex
	origin   geom.Vec2
	hampered bool
	start    geom.Vec3
	goal     geom.Vec2
	// near is Query.Near, or for a distant goal what leaves a horizon to go.
	near    float64
	distant bool
	storey  storey

	leg   leg
	graph *graph // only once the straight line has failed
	path  []geom.Vec3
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
		for i := range s.query.Avoid {
			s.planner.cache.invalidate(footprint(&s.query.Avoid[i]), s.serial)
		}
		s.planner.spareGraph(s.graph)
		s.graph = nil
	}
}

// Hampered reports whether the search came to terrain that has not been loaded,
// where there may be a way that it did not find.
func (s *Search) Hampered() bool { return s.hampered }

// finish makes the path absolute.
func (s *Search) finish(o Outcome) {
	for i := range s.path {
		s.path[i] = s.path[i].Flat().Snapped().Add(s.origin).At(s.path[i].Y)
	}
	if last := len(s.path) - 1; o == Found && s.near == 0 && last >= 0 {
		s.path[last] = s.query.To.Flat().At(s.path[last].Y)
	}
	s.dropGraph()
	s.outcome, s.phase = o, over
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
