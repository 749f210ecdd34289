package raster

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"
)

// Frustum is the planes round what a view shows. Each is positive inside.
type Frustum [5]mgl64.Vec4

// NewFrustum gives that of a view with a screen of some size.
func NewFrustum(view *mgl64.Mat4, size image.Point) Frustum {
	x, y, w := view.Row(0), view.Row(1), view.Row(3)
	return Frustum{w.Sub(mgl64.Vec4{3: Near}), x, w.Mul(float64(size.X)).Sub(x), y, w.Mul(float64(size.Y)).Sub(y)}
}

// Sees reports whether any of a box may be in view, and is false for NaN.
func (f *Frustum) Sees(low, high mgl64.Vec3) bool { return f.SeesSwept(&low, &high, &mgl64.Vec3{}) }

// SeesSwept is Sees for all that the box passes through as it moves by a step.
func (f *Frustum) SeesSwept(low, high, step *mgl64.Vec3) bool {
	for i := range f {
		side := &f[i]
		reach := side[3]
		if along := side[0]*step[0] + side[1]*step[1] + side[2]*step[2]; along > 0 {
			reach += along
		}
		for axis := range 3 {
			if side[axis] > 0 {
				reach += side[axis] * high[axis]
			} else {
				reach += side[axis] * low[axis]
			}
		}
		if !(reach >= 0) {
			return false
		}
	}
	return true
}
