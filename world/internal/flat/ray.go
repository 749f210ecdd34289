package flat

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Ray is a half-line. Distances along it are in lengths of Direction.
type Ray struct {
	Origin, Direction mgl64.Vec3
}

// Box returns the distance to the axis-aligned box from low to high: zero from
// inside, and infinite for a miss. It errs towards a hit.
func (r Ray) Box(low, high mgl64.Vec3) float64 {
	// The margin gives a flat box a thickness that survives rounding.
	const margin = 1e-4
	enter, leave := 0.0, math.Inf(1)
	for axis := range 3 {
		a := (low[axis] - margin - r.Origin[axis]) / r.Direction[axis]
		b := (high[axis] + margin - r.Origin[axis]) / r.Direction[axis]
		enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
	}
	if enter <= leave {
		return enter
	}
	return math.Inf(1)
}

// Triangle returns the distance to a triangle, infinite for a miss, and
// whether the ray sees its corners wind counter-clockwise.
func (r Ray) Triangle(a, b, c mgl64.Vec3) (distance float64, fromFront bool) {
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
