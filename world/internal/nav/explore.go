package nav

import (
	"math"

	"paranode/world/internal/geom"
)

func (s *Search) restart() {
	g, spare := s.graph, &s.planner.pages
	g.empty(spare)
	g.add(node{at: s.start, reached: true, closed: true}, spare)
	g.add(node{}, spare)
	s.phase = linking
}

// linkStart joins the start to the goal, or to the spots of one vertex: those
// of its leaf, and then in a tight place the others round it.
func (s *Search) linkStart() {
	const side = 2 * linkReach
	g, cell := s.graph, s.cellAt(s.start.Flat())
	corner, size := s.leaf(cell)
	i := int64(g.steps)
	g.steps++
	var v vertex
	switch {
	case i < 4:
		v = corner.plus(i&1*size, i>>1*size)
	case i < 4+side*side && size == 1:
		v = cell.plus((i-4)%side+1-linkReach, (i-4)/side+1-linkReach)
	default:
		s.tryArriving(startNode, size)
		s.phase, g.steps = exploring, 0
		return
	}
	spots, _ := s.spots(v)
	for storey := range spots {
		at := spots[storey].feet(v.from(s.home, s.pitch))
		if g.find(s.keyOf(v, storey)) != none || math.Abs(at.Y-s.start.Y) > s.query.Body.Height+s.climb(at.Sub(s.start).Flat().Len()) {
			continue
		}
		if end, ok := s.link(s.start, at.Flat(), leastClearance, maxBends); ok && s.query.Body.SameStorey(end.Y, at.Y) {
			s.relax(startNode, s.nodeOf(v, storey, &spots[storey]))
		}
	}
}

func (s *Search) cellAt(p geom.Vec2) vertex {
	return s.home.plus(int64(math.Floor(p.X/s.pitch)), int64(math.Floor(p.Z/s.pitch)))
}

// explore takes one step of A*, or of the flood from the goal.
func (s *Search) explore() {
	g := s.graph
	if g.steps++; g.steps > floodDelay && g.steps%floodShare == 0 && g.flood.state < met && !s.distant {
		s.stepFlood()
		return
	}
	if len(g.open) == 0 {
		s.conclude(g.best, Unreachable)
		return
	}
	progress := s.remaining(s.start) - s.remaining(g.node(g.best).at)
	switch next := g.open.pop(); {
	case next.node == goalNode:
		s.conclude(goalNode, s.success())
	case g.node(next.node).closed:
	case g.flood.state == shutIn && s.consoled(next.rank):
		s.conclude(g.best, Unreachable)
	case g.count >= maxNodes, s.distant && g.count >= slowNodes && progress >= horizon/8:
		s.conclude(g.best, shortfall(progress >= leastProgress && g.flood.state != shutIn))
	default:
		s.expand(next.node)
	}
}

func (s *Search) expand(at int32) {
	g := s.graph
	v, storey := s.spotOf(at)
	var room [16]neighbour
	around, least, greatest := s.neighbours(v, room[:0])
	s.close(at, least)
	own, _ := s.spots(v)
	if storey >= len(own) {
		return // the scene has changed
	}
	remaining := s.remaining(g.node(at).at)
	for _, n := range around {
		spots, loaded := s.spots(n.vertex)
		if s.hampered = s.hampered || !loaded; !loaded && remaining < s.remaining(s.start) && s.remaining(n.from(s.home, s.pitch).At(0)) < remaining {
			s.conclude(at, Partial)
			return
		}
		to := storey
		if !n.plain {
			if len(spots) == 1 {
				if known := g.find(s.keyOf(n.vertex, 0)); known != none && g.node(known).closed {
					continue // not worth testing the edge
				}
			}
			to = s.leads(v, &own[storey], n.vertex, spots)
		}
		if to >= 0 && to < len(spots) {
			s.relax(at, s.nodeOf(n.vertex, to, &spots[to]))
		}
	}
	s.tryArriving(at, greatest)
}

// close settles the way to a node whose least leaf has that side.
func (s *Search) close(at int32, side int64) {
	g := s.graph
	n := g.node(at)
	slack := geom.Mul(float64(side), s.pitch)
	if side == 1 {
		slack = geom.Mul(0.5, s.pitch)
	}
	n.closed, n.sleeve = true, through(n.at.Sub(g.node(n.anchor).at).Flat(), slack)
	if n.anchor != n.parent {
		n.sleeve = n.sleeve.and(g.node(n.parent).sleeve)
	}
	if n.brink {
		n.sleeve = sleeve{}
	}
	if s.miss(n.at) < s.miss(g.node(g.best).at) {
		g.best = at
	}
}

// miss is how far a place is from the goal, by way of the storey if that is known.
func (s *Search) miss(at geom.Vec3) float64 {
	if s.storey.required {
		return s.goal.At(s.storey.height).Sub(at).Len()
	}
	return s.remaining(at)
}

// way is the cost of going on from a closed node to a place, and the anchor there.
func (g *graph) way(from int32, to geom.Vec3) (cost float64, anchor int32) {
	n := g.node(from)
	a := g.node(n.anchor)
	if offset := to.Sub(a.at).Flat(); n.sleeve.holds(offset) {
		if cost = a.cost + offset.Len(); cost > n.cost {
			return cost, n.anchor
		}
	}
	return n.cost + to.Sub(n.at).Flat().Len(), from
}

func (s *Search) relax(from, to int32) {
	g := s.graph
	n := g.node(to)
	if n.closed {
		return
	}
	cost, anchor := g.way(from, n.at)
	if n.brink {
		cost += geom.Mul(brinkCost, s.pitch)
	}
	if !n.reached || cost < n.cost {
		s.planner.space.Work += nodeWork
		n.reached, n.cost, n.parent, n.anchor = true, cost, from, anchor
		g.open.push(entry{cost + geom.Mul(greed, max(0, s.remaining(n.at)-s.near)), to})
	}
}

// tryArriving joins a closed node, whose greatest leaf has that side, to the goal.
func (s *Search) tryArriving(from int32, side int64) {
	g := s.graph
	at, goal := g.node(from).at, g.node(goalNode)
	if !s.withinLink(at, side) {
		return
	}
	if cost, _ := g.way(from, s.aim(at).At(0)); goal.reached && cost >= goal.cost {
		return
	}
	if end, ok := s.arrive(at); ok {
		goal.at, goal.reached = end, false
		s.relax(from, goalNode)
	}
}

func (s *Search) withinLink(at geom.Vec3, side int64) bool {
	return s.remaining(at)-s.near <= geom.Mul(max(linkReach, geom.Mul(1.5, float64(side))), s.pitch)
}

// arrive walks the last of the way.
func (s *Search) arrive(from geom.Vec3) (geom.Vec3, bool) {
	bends := maxBends
	if !s.withinLink(from, 1) {
		bends = 0 // this is for crossing plain ground, and the lattice goes round things better
	}
	// With no margin, a goal may touch a wall.
	end, ok := s.link(from, s.aim(from), 0, bends)
	return end, ok && s.onStorey(end.Y)
}

// conclude ends the exploring, with the path to go to a node.
func (s *Search) conclude(end int32, o Outcome) {
	s.outcome, s.phase, s.graph.best = o, tracing, end
}
