package world

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// Within returns the entered objects whose positions are in a sphere, nearest
// first.
func (s *Scene) Within(centre mgl64.Vec3, radius float64) (inside []*Object) {
	middle := geom.From(centre)
	for _, index := range s.indexes() {
		for _, o := range s.search(index, geom.Around(middle.Flat(), radius), math.MaxInt) {
			if s.work += testWork; o.position.Sub(middle).Len() <= radius && o.Role() != Figure {
				inside = append(inside, o)
			}
		}
	}
	return s.nearestFirst(middle, inside)
}

func (s *Scene) nearestFirst(centre geom.Vec3, list []*Object) []*Object {
	s.work += int64(testWork * len(list) * bits.Len(uint(len(list))))
	slices.SortFunc(list, func(a, b *Object) int {
		toA, toB := a.position.Sub(centre), b.position.Sub(centre)
		return cmp.Or(cmp.Compare(toA.Dot(toA), toB.Dot(toB)), byID(a, b))
	})
	return list
}

// Hit is where a ray meets something.
type Hit struct {
	// Object is nil for the ground.
	Object   *Object
	Point    mgl64.Vec3
	Distance float64
}

// Cast finds the first ground, solid or character on a ray, within a distance.
// It goes by collision shapes, and passes through triggers, and through skip and
// all that is attached to it. The ray's direction may have any length but zero.
func (s *Scene) Cast(ray Ray, distance float64, skip *Object) (Hit, bool) {
	r := geom.Ray{Origin: geom.From(ray.Origin), Direction: geom.From(ray.Direction).Unit()}
	if skip != nil {
		skip = skip.Root()
	}
	o, far := s.cast(r, distance, true, func(o *Object) bool { return o.Root() != skip })
	if far > distance {
		return Hit{}, false
	}
	return Hit{o, r.At(far).Array(), far}, true
}

// cast is Cast for the objects that count. The distance is infinite for a miss.
func (s *Scene) cast(ray geom.Ray, limit float64, characters bool, counts func(*Object) bool) (met *Object, distance float64) {
	view := s.land.field.From(ray.Origin.Flat())
	distance, facets := view.Ray(geom.Ray{Origin: geom.Vec3{Y: ray.Origin.Y}, Direction: ray.Direction}, limit, maxRayFacets)
	s.work += int64(moveWork * (1 + facets))
	crossed := func(area geom.Rect) bool {
		s.work += 2 * testWork
		enter, _ := ray.Box(area.Between(math.Inf(-1), math.Inf(1)))
		return enter <= min(limit, distance)
	}
	try := func(o *Object) {
		if o.is(trigger) || !counts(o) {
			return
		}
		shape := o.shape()
		d, work := shape.Hit(ray, min(limit, distance))
		if s.work += int64(work); d < distance || d == distance && met != nil && o.id < met.id {
			met, distance = o, d
		}
	}
	if s.fixtures.Walk(crossed, try); characters {
		s.characters.Walk(crossed, try)
	}
	return met, distance
}

// Sees reports whether no solid or hill lies between the middles of two objects.
func (s *Scene) Sees(o, other *Object) bool {
	mine, theirs := o.Root(), other.Root()
	return s.clear(o.middle(), other.middle(), func(solid *Object) bool {
		root := solid.Root()
		return root != mine && root != theirs
	})
}

// Clear reports whether no solid or hill lies between two points.
func (s *Scene) Clear(from, to mgl64.Vec3) bool {
	return s.clear(geom.From(from), geom.From(to), func(*Object) bool { return true })
}

func (s *Scene) clear(from, to geom.Vec3, counts func(*Object) bool) bool {
	way := to.Sub(from)
	_, distance := s.cast(geom.Ray{Origin: from, Direction: way.Unit()}, way.Len(), false, counts)
	return distance >= way.Len()
}

func (o *Object) middle() geom.Vec3 {
	shape := o.shape()
	bounds := shape.Bounds()
	return o.position.Add(geom.Vec3{Y: max(partGap, geom.Mul(bounds.Min.Y+bounds.Max.Y, 0.5))})
}
