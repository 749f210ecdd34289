package nav

import (
	"math"

	"paranode/world/internal/geom"
)

// flood follows edges backwards from the goal. If it runs out before it meets
// the search, the goal is shut in.
type flood struct {
	state floodState
	open  heap
	// seeds counts the cells round the goal that have been looked at.
	seeds int64
	// extent is the furthest from the goal that it has been.
	extent float64
	// lastNode is where the search is to give up, once the goal is shut in.
	lastNode int32
}

type floodState uint8

const (
	seeding floodState = iota
	spreading
	// met is also the end of a flood that can prove nothing.
	met
	shutIn
)

func (s *Search) stepFlood() {
	f := &s.graph.flood
	switch {
	case f.state == seeding:
		s.seed()
	case len(f.open) == 0:
		f.state, f.lastNode = shutIn, s.graph.count+consolationNodes
	default:
		s.spread(f.open.pop().node)
	}
}

// seed looks at one leaf round the goal for spots from which a body can arrive.
func (s *Search) seed() {
	f := &s.graph.flood
	if s.near > geom.Mul(maxSeedReach, s.pitch) {
		f.state = met
		return
	}
	reach := int64(math.Ceil(s.near/s.pitch)) + linkReach
	across := 2*reach + 1
	column, row := f.seeds%across, f.seeds/across
	if row == across {
		f.state = spreading
		return
	}
	cell := s.cellAt(s.goal).plus(column-reach, row-reach)
	corner, side := s.leaf(cell)
	if f.seeds += min(corner.x+side-cell.x, across-column); cell.z != corner.z && row > 0 {
		return // an earlier row had this leaf
	}
	for i := range int64(4) {
		if side == 1 && i > 0 {
			break // the other corners are those of other cells
		}
		v := corner.plus(i&1*side, i>>1*side)
		spots, loaded := s.spots(v)
		if !loaded {
			f.state = met
		}
		for storey := range spots {
			if at := spots[storey].feet(v.from(s.home, s.pitch)); s.withinLink(at, side) {
				if _, ok := s.arrive(at); ok {
					s.soak(s.nodeOf(v, storey, &spots[storey]))
				}
			}
		}
	}
}

func (s *Search) spread(at int32) {
	g := s.graph
	v, storey := s.spotOf(at)
	var room [16]neighbour
	around, _, _ := s.neighbours(v, room[:0])
	own, _ := s.spots(v)
	for _, n := range around {
		spots, loaded := s.spots(n.vertex)
		if !loaded {
			g.flood.state = met
		}
		for i := range spots {
			if known := g.find(s.keyOf(n.vertex, i)); g.node(known).flooded {
				continue
			}
			if n.plain && i == storey || !n.plain && s.leads(n.vertex, &spots[i], v, own) == storey {
				s.soak(s.nodeOf(n.vertex, i, &spots[i]))
			}
		}
	}
}

func (s *Search) soak(at int32) {
	f, n := &s.graph.flood, s.graph.node(at)
	if n.reached {
		f.state = met
	}
	if !n.flooded {
		n.flooded, f.extent = true, max(f.extent, s.remaining(n.at))
		f.open.push(entry{n.at.Sub(s.start).Len(), at})
	}
}

// consoled reports whether a search for a goal that is shut in has looked far
// enough for a nearer place, now that its ways are as long as rank.
func (s *Search) consoled(rank float64) bool {
	g := s.graph
	best := g.node(g.best)
	miss, width := s.remaining(best.at), geom.Mul(4, s.query.Body.Radius+s.pitch)
	// This is enough to go round whatever is in the way, if that is round.
	enough := best.cost + geom.Mul(4, miss) + width
	if miss > g.flood.extent+width {
		// It may be in a dead end, and nowhere near what shuts the goal in.
		enough = geom.Mul(3, enough)
	}
	return rank > enough || g.count >= g.flood.lastNode
}
