package nav

import (
	"math"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// vertex is a point of the lattice, and names the cell whose least corner it is.
type vertex struct{ x, z int64 }

// skew, in pitches, keeps the lattice's lines and diagonals off those of terrain
// and of solids at round numbers, where rounding would decide what is in the way.
var skew = geom.Vec2{X: 13.0 / 64, Z: 27.0 / 64}

// pitchFor is at most a body's width, so that no wall hides the gap beside it
// from the nearest vertices.
func pitchFor(body collide.Body) float64 {
	pitch := minPitch
	for pitch < maxPitch && pitch <= body.Radius {
		pitch += pitch
	}
	return pitch
}

func vertexBefore(p geom.Vec2, pitch float64) vertex {
	p = p.Mul(1 / pitch).Sub(skew)
	return vertex{int64(math.Floor(p.X)), int64(math.Floor(p.Z))}
}

func (v vertex) plus(x, z int64) vertex { return vertex{v.x + x, v.z + z} }

// from is the offset in metres from another vertex.
func (v vertex) from(o vertex, pitch float64) geom.Vec2 {
	return geom.Vec2{X: float64(v.x - o.x), Z: float64(v.z - o.z)}.Mul(pitch)
}

func (v vertex) place(pitch float64) geom.Vec2 { return v.from(vertex{}, pitch).Add(skew.Mul(pitch)) }

// aligned is the least corner of the square of that many cells that v is in.
func (v vertex) aligned(side int64) vertex { return vertex{v.x &^ (side - 1), v.z &^ (side - 1)} }

// square is what is known of an aligned square of cells.
type square uint8

const (
	unsurveyed square = iota
	plain
	mixed
)

// spot is where a body stands for a vertex, on one storey.
type spot struct {
	y    float64
	x, z float32 // from the vertex
	// leads has, for each cell of the 3 by 3 about this one, zero if the edge has
	// not been tried, -1 if it is blocked, or else one more than the storey.
	leads [9]int8
	// storeys counts the vertex's spots.
	storeys uint8
	brink   bool
}

func (s *spot) feet(vertex geom.Vec2) geom.Vec3 {
	return vertex.Add(geom.Vec2{X: float64(s.x), Z: float64(s.z)}).At(s.y)
}

// survey fills the planner's space for a body that stays within an area, given
// from an absolute origin.
func (s *Search) survey(origin geom.Vec2, area geom.Rect) (*collide.Space, bool) {
	p := s.planner
	p.surveyed.valid = false
	area = area.Grown(s.query.Body.Radius + elbowRoom)
	p.space.Work += surveyWork
	p.space.Reset(s.query.Body, p.ground, origin, area.Between(-anyHeight, anyHeight))
	ok := p.solids.Survey(&p.space, area.Moved(origin))
	for i := range s.query.Avoid {
		ok = ok && p.space.Add(&s.query.Avoid[i], 0)
	}
	return &p.space, ok
}

func footprint(shape *collide.Shape) geom.Rect { return shape.Bounds().Moved(shape.Base).Flat() }

func (s *Search) tile(v vertex) *tile {
	corner, c := v.aligned(tileCells), &s.planner.cache
	recent := c.recentAt(v)
	if t := *recent; t != nil && t.user == s.serial && t.key.corner == corner {
		t.used = c.age
		return t
	}
	key := tileKey{corner: corner, body: s.query.Body}
	centre := corner.plus(tileCells/2, tileCells/2).place(s.pitch)
	reach := geom.Mul(tileCells/2+edgeReach, s.pitch) + key.body.Radius + elbowRoom
	for i := range s.query.Avoid {
		if footprint(&s.query.Avoid[i]).Overlaps(geom.Around(centre, reach)) {
			key.private = s.serial
		}
	}
	s.planner.space.Work += lookupWork + visitWork*len(s.query.Avoid)
	t := c.byKey[key]
	if t == nil {
		t = c.add(key, centre, reach)
		s.planner.space.Work += tileWork
	}
	t.used, t.user, *recent = c.age, s.serial, t
	return t
}

// leaf is the largest plain square that holds a cell, or else the cell itself.
func (s *Search) leaf(cell vertex) (corner vertex, side int64) {
	t := s.tile(cell)
	x, z := cell.x&(tileCells-1), cell.z&(tileCells-1)
	for level, first, across := tileLevel, int64(0), int64(1); level > 0; level, first, across = level-1, first+across*across, 2*across {
		side = 1 << level
		known := &t.squares[first+z>>level*across+x>>level]
		if *known == unsurveyed {
			area := geom.Rect{Max: vertex{side, side}.from(vertex{}, s.pitch)}
			*known = mixed
			if space, ok := s.survey(cell.aligned(side).place(s.pitch), area); ok && space.Plain(area, elbowRoom) {
				*known = plain
			}
		}
		if *known == plain {
			return cell.aligned(side), side
		}
	}
	return cell, 1
}

// spots are those of a vertex, lowest first. They may move when those of
// another vertex are first asked for.
func (s *Search) spots(v vertex) (_ []spot, loaded bool) {
	t := s.tile(v)
	first := &t.first[v.z&(tileCells-1)<<tileLevel|v.x&(tileCells-1)]
	if *first == unsettled {
		*first = s.settle(t, v)
	}
	if *first < firstSpot {
		return nil, *first != unloaded
	}
	list := t.spots[*first-firstSpot:]
	return list[:list[0].storeys], true
}

func (s *Search) settle(t *tile, v vertex) (first uint16) {
	p, limit := s.planner, geom.Mul(maxNudge, s.pitch)
	space, ok := s.survey(v.place(s.pitch), geom.Around(geom.Vec2{}, limit))
	if !ok {
		return noSpots
	}
	if p.storeys, ok = space.Storeys(p.storeys, geom.Vec2{}, elbowRoom, limit); !ok {
		return unloaded
	}
	if len(p.storeys) == 0 {
		return noSpots
	}
	first = firstSpot + uint16(len(t.spots))
	for _, at := range p.storeys {
		t.spots = append(t.spots, spot{y: at.Feet.Y, x: float32(at.Feet.X), z: float32(at.Feet.Z), storeys: uint8(len(p.storeys)), brink: at.Brink})
	}
	p.cache.spots += len(p.storeys)
	return first
}
