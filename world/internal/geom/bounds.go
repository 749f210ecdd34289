package geom

import "math"

// Rect is an area along the axes, with its edges.
type Rect struct{ Min, Max Vec2 }

// Around is the square that reaches that far from a point.
func Around(centre Vec2, reach float64) Rect { return Rect{centre, centre}.Grown(reach) }

// Spanning is the least area that holds both points.
func Spanning(a, b Vec2) Rect { return Rect{a, a}.Union(Rect{b, b}) }

// Grown moves each edge outwards.
func (r Rect) Grown(by float64) Rect {
	return Rect{Vec2{r.Min.X - by, r.Min.Z - by}, Vec2{r.Max.X + by, r.Max.Z + by}}
}

// Moved shifts the area.
func (r Rect) Moved(by Vec2) Rect { return Rect{r.Min.Add(by), r.Max.Add(by)} }

// Union is the least area that holds both.
func (r Rect) Union(o Rect) Rect {
	return Rect{Vec2{min(r.Min.X, o.Min.X), min(r.Min.Z, o.Min.Z)}, Vec2{max(r.Max.X, o.Max.X), max(r.Max.Z, o.Max.Z)}}
}

// Overlaps reports whether the two share a point.
func (r Rect) Overlaps(o Rect) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Z <= o.Max.Z && o.Min.Z <= r.Max.Z
}

// Holds reports whether all of o is in r.
func (r Rect) Holds(o Rect) bool {
	return r.Min.X <= o.Min.X && o.Max.X <= r.Max.X && r.Min.Z <= o.Min.Z && o.Max.Z <= r.Max.Z
}

// Distance is from the area to a point, and zero inside.
func (r Rect) Distance(p Vec2) float64 {
	return Vec2{max(0, r.Min.X-p.X, p.X-r.Max.X), max(0, r.Min.Z-p.Z, p.Z-r.Max.Z)}.Len()
}

// Between gives the area a floor and a ceiling.
func (r Rect) Between(low, high float64) Box { return Box{r.Min.At(low), r.Max.At(high)} }

// Box is a volume along the axes, with its faces.
type Box struct{ Min, Max Vec3 }

// Flat is the box seen from above.
func (b Box) Flat() Rect { return Rect{b.Min.Flat(), b.Max.Flat()} }

// Union is the least box that holds both.
func (b Box) Union(o Box) Box { return Box{b.Min.Min(o.Min), b.Max.Max(o.Max)} }

// With is the least box that also holds a point.
func (b Box) With(p Vec3) Box { return Box{b.Min.Min(p), b.Max.Max(p)} }

// Moved shifts the box.
func (b Box) Moved(by Vec3) Box { return Box{b.Min.Add(by), b.Max.Add(by)} }

// Times stretches the box about the origin, by factors that are not negative.
func (b Box) Times(scale Vec3) Box { return Box{b.Min.Times(scale), b.Max.Times(scale)} }

// Overlaps reports whether the two share a point.
func (b Box) Overlaps(o Box) bool {
	return b.Min.Y <= o.Max.Y && o.Min.Y <= b.Max.Y && b.Flat().Overlaps(o.Flat())
}

// Rotated is the box round this one when it is turned about the origin.
func (b Box) Rotated(q Quat) Box {
	if q == Identity {
		return b
	}
	centre, half := q.Rotate(b.Min.Add(b.Max).Mul(0.5)), b.Max.Sub(b.Min).Mul(0.5)
	reach := q.Rotate(Vec3{X: half.X}).Abs().Add(q.Rotate(Vec3{Y: half.Y}).Abs()).Add(q.Rotate(Vec3{Z: half.Z}).Abs())
	return Box{centre.Sub(reach), centre.Add(reach)}
}

// Ray is a half-line. Distances along it are in lengths of Direction.
type Ray struct{ Origin, Direction Vec3 }

// At is the point that far along.
func (r Ray) At(distance float64) Vec3 { return r.Origin.Add(r.Direction.Mul(distance)) }

// From is the ray in the frame of something with this position and rotation.
func (r Ray) From(position Vec3, rotation Quat) Ray {
	undo := rotation.Inverse()
	return Ray{undo.Rotate(r.Origin.Sub(position)), undo.Rotate(r.Direction)}
}

// Box returns where the ray enters and leaves a box. It enters at zero from
// inside, and at infinity if it misses. It errs towards a hit.
func (r Ray) Box(b Box) (enter, leave float64) {
	// The margin gives a flat box a thickness that survives rounding.
	const margin = 1e-4
	leave = math.Inf(1)
	origin, direction, low, high := r.Origin.Array(), r.Direction.Array(), b.Min.Array(), b.Max.Array()
	for axis, along := range direction {
		from, to := low[axis]-margin-origin[axis], high[axis]+margin-origin[axis]
		if along != 0 {
			enter, leave = max(enter, min(from/along, to/along)), min(leave, max(from/along, to/along))
		} else if from > 0 || to < 0 {
			return math.Inf(1), 0
		}
	}
	if enter > leave {
		return math.Inf(1), 0
	}
	return enter, leave
}

// Triangle returns the distance to a triangle, infinite for a miss, and
// whether the ray sees its corners wind counter-clockwise.
func (r Ray) Triangle(a, b, c Vec3) (distance float64, fromFront bool) {
	// The margin closes the crack that rounding leaves between two triangles.
	const margin = 1e-9
	ab, ac, from := b.Sub(a), c.Sub(a), r.Origin.Sub(a)
	normal := ab.Cross(ac)
	approach := -r.Direction.Dot(normal)
	swept := from.Cross(r.Direction)
	u, v := ac.Dot(swept)/approach, -ab.Dot(swept)/approach
	distance = from.Dot(normal) / approach
	if u >= -margin && v >= -margin && u+v <= 1+margin && distance >= 0 {
		return distance, approach > 0
	}
	return math.Inf(1), false
}
