package flat

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// minThickness gives a box of no width an inside and an outside.
const minThickness = 1e-3

// Box is an oriented box. Base is the middle of its bottom face.
type Box struct {
	Base     mgl64.Vec3
	Rotation mgl64.Quat
	Size     mgl64.Vec3
}

func (b Box) upright() bool { return b.Rotation.X() == 0 && b.Rotation.Z() == 0 }

// corner numbers the corners by bits: 1 is +X, 2 is +Z and 4 is the top.
func (b Box) corner(i int) mgl64.Vec3 {
	return b.Base.Add(b.Rotation.Rotate(mgl64.Vec3{
		(float64(i&1) - 0.5) * max(b.Size.X(), minThickness),
		float64(i>>2) * max(b.Size.Y(), minThickness),
		(float64(i>>1&1) - 0.5) * max(b.Size.Z(), minThickness),
	}))
}

// outline appends the shadow of the part of the box between two heights, as
// the corners of a convex polygon with its inside to the left of each edge.
func (b Box) outline(dst []mgl64.Vec2, low, high float64) []mgl64.Vec2 {
	if b.upright() {
		if b.Base.Y() >= high || b.Base.Y()+b.Size.Y() <= low {
			return dst
		}
		for _, i := range [...]int{0, 1, 3, 2} {
			p := b.corner(i)
			dst = append(dst, mgl64.Vec2{p.X(), p.Z()})
		}
		return dst
	}
	points := make([]mgl64.Vec2, 0, 24)
	for i := range 8 {
		for _, bit := range [...]int{1, 2, 4} {
			if i&bit == 0 {
				points = clip(points, b.corner(i), b.corner(i|bit), low, high)
			}
		}
	}
	return hull(dst, points)
}

// clip appends the ends of the part of an edge between two heights.
func clip(dst []mgl64.Vec2, a, b mgl64.Vec3, low, high float64) []mgl64.Vec2 {
	if max(a.Y(), b.Y()) <= low || min(a.Y(), b.Y()) >= high {
		return dst
	}
	edge := b.Sub(a)
	for _, p := range [...]mgl64.Vec3{a, b} {
		if y := mgl64.Clamp(p.Y(), low, high); y != p.Y() {
			p = a.Add(edge.Mul((y - a.Y()) / edge.Y()))
		}
		dst = append(dst, mgl64.Vec2{p.X(), p.Z()})
	}
	return dst
}

// hull appends the convex hull of the points by Andrew's monotone chain.
func hull(dst, points []mgl64.Vec2) []mgl64.Vec2 {
	if len(points) == 0 {
		return dst
	}
	slices.SortFunc(points, func(a, b mgl64.Vec2) int {
		return cmp.Or(cmp.Compare(a.X(), b.X()), cmp.Compare(a.Y(), b.Y()))
	})
	first := len(dst)
	for range 2 {
		start := len(dst)
		for _, p := range points {
			for n := len(dst); n-start >= 2 && cross(dst[n-1].Sub(dst[n-2]), p.Sub(dst[n-2])) <= 0; n-- {
				dst = dst[:n-1]
			}
			dst = append(dst, p)
		}
		dst = dst[:len(dst)-1] // the other chain starts here
		slices.Reverse(points)
	}
	// Corners that only rounding tells apart would make an edge point anywhere.
	same := func(a, b mgl64.Vec2) bool { return a.Sub(b).Len() < minThickness/100 }
	corners := slices.CompactFunc(dst[first:], same)
	if last := len(corners) - 1; last > 0 && same(corners[0], corners[last]) {
		corners = corners[:last]
	}
	if len(corners) < 3 {
		return dst[:first]
	}
	return dst[:first+len(corners)]
}

func cross(a, b mgl64.Vec2) float64 { return a.X()*b.Y() - a.Y()*b.X() }
