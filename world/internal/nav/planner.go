package nav

import (
	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/terrain"
)

// Solids is what the scene implements.
type Solids interface {
	// Survey adds to a space that has been Reset the solids that may overlap an
	// absolute area, in a fixed order, adding its own effort to space.Work. It
	// returns false if there are too many.
	Survey(space *collide.Space, area geom.Rect) bool
}

// Planner serves the searches of one scene.
type Planner struct {
	ground *terrain.Field
	solids Solids
	space  collide.Space
}

// NewPlanner returns a planner that knows nothing yet.
func NewPlanner(ground *terrain.Field, solids Solids) *Planner {
	return &Planner{ground: ground, solids: solids}
}

// Invalidate notes that solids or terrain have changed in an area.
func (p *Planner) Invalidate(geom.Rect) {}

// Age frees what searches have not used for a while.
func (p *Planner) Age() {}

// Query asks for a path.
type Query struct {
	Body     collide.Body
	From, To geom.Vec3
	Near     float64
	Avoid    []collide.Shape
}

// Outcome is how a search stands.
type Outcome uint8

// The outcomes.
const (
	Searching Outcome = iota
	Found
	Partial
	Unreachable
)

// Search is one query being answered.
type Search struct {
	p    *Planner
	q    Query
	path []geom.Vec3
}

// Begin starts a search.
func (p *Planner) Begin(q Query) *Search { return &Search{p: p, q: q} }

// Advance does about budget units of work.
func (s *Search) Advance(int) (o Outcome, work int) {
	space, origin := &s.p.space, s.q.From.Flat()
	way, o := s.q.To.Flat().Sub(origin), Found
	if way = way.Unit().Mul(max(0, way.Len()-s.q.Near)); way.Len() > 256 {
		way, o = way.Unit().Mul(256), Partial
	}
	area := geom.Spanning(geom.Vec2{}, way).Grown(s.q.Body.Radius)
	space.Work = 0
	space.Reset(s.q.Body, s.p.ground, origin, area.Between(-1e9, 1e9))
	s.p.solids.Survey(space, area.Moved(origin))
	end, ok := space.Reach(geom.Vec3{Y: s.q.From.Y}, way, s.q.Body.Height)
	if s.path = append(s.path[:0], end.Feet.Add(origin.At(0))); !ok {
		o = Unreachable
	}
	return o, space.Work
}

// Path is the corners after From.
func (s *Search) Path() []geom.Vec3 { return s.path }

// Release ends the search.
func (s *Search) Release() {}
