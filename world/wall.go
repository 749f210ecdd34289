package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// SetOpaque says that the object's model covers its mesh, or else as much of its
// box or cylinder as is within a metre cube before scaling. Only the caller can
// know, since a scene that is not seen has no models.
func (o *Object) SetOpaque(on bool) { o.set(opaque, on) }

// Walled reports whether a hill or a wall lies between two points. A wall is a
// large, opaque solid that has never moved, and that holds neither point.
func (s *Scene) Walled(from, to mgl64.Vec3) bool {
	start, end := geom.From(from), geom.From(to)
	way := end.Sub(start)
	length := way.Len()
	if !(length > allowance && start.Len()+length <= 4*MaxCoordinate) {
		return false
	}
	ray := geom.Ray{Origin: start, Direction: way.Unit()}
	// One of a wall's two longest sides is level.
	return s.fixtures.AnyAlong(start.Flat(), end.Flat(), minWallSide/2, func(o *Object) bool {
		shape, hides := o.wall()
		if !hides {
			return false
		}
		if near, _ := shape.Hit(ray, length); near == 0 || near >= length-partGap {
			return false
		}
		inside, _ := shape.Hit(geom.Ray{Origin: end, Direction: ray.Direction}, 0)
		return inside > 0 && large(&shape)
	}) || s.hillBetween(start, end)
}

// wall gives the part of the object that hides things if it is large, if any does.
func (o *Object) wall() (shape collide.Shape, hides bool) {
	more := o.has()
	if o.flags&(opaque|shifted) != opaque || !o.blocks() || more.seat != nil && o.Root().kind == Character ||
		more.effects != nil && more.effects.Transparency > 0 {
		return shape, false
	}
	if shape = o.shape(); more.mesh == nil {
		shape.Size = o.box().Min(geom.Vec3{X: 1, Y: 1, Z: 1}).Times(o.scale)
	} else if more.mesh.collider == nil || more.mesh.collider.glazed {
		return shape, false
	}
	return shape, true
}

func large(shape *collide.Shape) bool {
	bounds := shape.Bounds()
	sides := bounds.Max.Sub(bounds.Min).Array()
	slices.Sort(sides[:])
	return sides[1] >= minWallSide
}

// hillBetween looks from a little above the ground, which would else hide what lies
// on it. It hides nothing from what is under it.
func (s *Scene) hillBetween(start, end geom.Vec3) bool {
	if len(s.land.tiles) == 0 {
		return false
	}
	for _, p := range [...]*geom.Vec3{&start, &end} {
		if ground, known := s.GroundAt(p.X, p.Z); known {
			if p.Y < ground-hillMargin {
				return false
			}
			p.Y = max(p.Y, ground+hillMargin)
		}
	}
	way, view := end.Sub(start), s.land.field.From(start.Flat())
	distance, _ := view.Ray(geom.Ray{Origin: geom.Vec3{Y: start.Y}, Direction: way.Unit()}, way.Len(), maxRayFacets)
	return distance < way.Len()
}
