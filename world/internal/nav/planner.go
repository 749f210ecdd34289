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
	// returns false if there are too many, and the place then counts as blocked.
	Survey(space *collide.Space, area geom.Rect) bool
}

// Planner serves the searches of one scene. Neither it nor they may be used by
// two goroutines at once.
type Planner struct {
	ground *terrain.Field
	solids Solids
	cache  cache

	// space is scratch, and its Work counts all that the present Advance has done.
	space   collide.Space
	storeys []collide.Storey
	// surveyed is the vertex whose edges space was last filled for, if it still is.
	surveyed struct {
		vertex
		valid bool
	}

	searches []*Search
	graphs   []*graph
	pages    []*page
	// lastGraph is the cache's age when a graph was last needed.
	lastGraph int64
	serial    uint64
}

// NewPlanner returns a planner that knows nothing yet.
func NewPlanner(ground *terrain.Field, solids Solids) *Planner {
	return &Planner{ground: ground, solids: solids, cache: newCache()}
}

// Invalidate notes that solids or terrain have changed in an area.
func (p *Planner) Invalidate(area geom.Rect) { p.cache.invalidate(area, 0) }

// Age is called once a second, and frees what has not been used for a while.
func (p *Planner) Age() {
	if p.cache.sweep(); p.cache.age-p.lastGraph > maxAge {
		p.graphs, p.pages = nil, nil
	}
}

// Begin starts a search, which does nothing until it is advanced.
func (p *Planner) Begin(q Query) *Search {
	s := take(&p.searches)
	p.serial++
	q.Avoid = append(s.query.Avoid[:0], q.Avoid...)
	*s = Search{planner: p, query: q, serial: p.serial, path: s.path[:0], pitch: pitchFor(q.Body)}
	s.home = vertexBefore(q.From.Flat(), s.pitch)
	s.origin = s.home.place(s.pitch)
	s.start, s.goal = q.From.Sub(s.origin.At(0)), q.To.Flat().Sub(s.origin)
	s.near = max(q.Near, 0)
	if distance := s.remaining(s.start); distance-s.near > wholeRange {
		s.near, s.distant = distance-horizon, true
	}
	return s
}

func (p *Planner) takeGraph() *graph {
	p.lastGraph = p.cache.age
	return take(&p.graphs)
}

func (p *Planner) spareGraph(g *graph) {
	if g.empty(&p.pages); len(p.pages) > maxSparePages {
		clear(p.pages[maxSparePages:])
		p.pages = p.pages[:maxSparePages]
	}
	if len(p.graphs) < maxSpareGraphs {
		p.graphs = append(p.graphs, g)
	}
}

// take returns a spare, or else a new one.
func take[T any](spares *[]*T) *T {
	last := len(*spares) - 1
	if last < 0 {
		return new(T)
	}
	spare := (*spares)[last]
	(*spares)[last], *spares = nil, (*spares)[:last]
	return spare
}
