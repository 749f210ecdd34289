package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/render/internal/raster"
)

const (
	defaultFieldOfView             = math.Pi / 3
	minFieldOfView, maxFieldOfView = 0.001, 3.0
)

// view is a camera made fit for use. Everything but eye is relative to the eye.
type view struct {
	size         image.Point
	eye, forward mgl64.Vec3
	// focus is the distance to what the camera looks at.
	focus float64
	// sight is the distance at which fog hides all.
	sight float64
	// focal is the pixels that a metre spans, one metre ahead.
	focal float64
	// matrix is the raster view.
	matrix      mgl64.Mat4
	frustum     raster.Frustum
	right, down mgl64.Vec3
	// ray holds the X, Y and Z of the point seen at a pixel, one metre ahead.
	ray [3]raster.Plane
}

// newView replaces whatever makes no sense in the camera by a default: the
// eye of someone at the origin, looking along +X.
func newView(c world.Camera, size image.Point) view {
	v := view{size: size, eye: c.Eye, forward: mgl64.Vec3{1, 0, 0}}
	if !(c.Eye.Len() < maxCoordinate) {
		v.eye = mgl64.Vec3{0, 1.7, 0}
	}
	gaze := c.LookAt.Sub(v.eye)
	if length := gaze.Len(); length > 1e-9 && length < maxCoordinate {
		v.forward, v.focus = gaze.Mul(1/length), length
	}
	right := unit(v.forward.Cross(mgl64.Vec3{0, 1, 0}), mgl64.Vec3{1, 0, 0})
	down := v.forward.Cross(right)

	angle := defaultFieldOfView
	if c.FieldOfView > 0 {
		angle = mgl64.Clamp(c.FieldOfView, minFieldOfView, maxFieldOfView)
	}
	midX, midY := float64(size.X)/2, float64(size.Y)/2
	focal := midY / math.Tan(angle/2)
	v.focal = focal
	v.matrix = mgl64.Mat4FromRows(
		right.Mul(focal).Add(v.forward.Mul(midX)).Vec4(0),
		down.Mul(focal).Add(v.forward.Mul(midY)).Vec4(0),
		mgl64.Vec4{3: 1},
		v.forward.Vec4(0),
	)
	v.frustum, v.right, v.down = raster.NewFrustum(&v.matrix, size), right, down
	for axis := range v.ray {
		dx, dy := right[axis]/focal, down[axis]/focal
		v.ray[axis] = raster.Plane{DX: dx, DY: dy, C: v.forward[axis] - midX*dx - midY*dy}
	}
	return v
}

// measure is the plane, divided by W, of scale times the sum of one coordinate and
// offset, on the surface whose 1/W is given.
func (v *view) measure(axis int, scale, offset float64, inverseW raster.Plane) raster.Plane {
	return raster.Plane{}.Plus(scale, v.ray[axis]).Plus(scale*offset, inverseW)
}

// sight is the least of the layers', so that none is seen to end.
func sight(layers []Layer) float64 {
	least := float64(world.MaxSight)
	for _, layer := range layers {
		if layer.Snapshot != nil && layer.Snapshot.Sight > 0 {
			least = min(least, layer.Snapshot.Sight)
		}
	}
	return max(least, minSight)
}

// unit scales v to length 1, or returns otherwise if v has no direction.
func unit(v, otherwise mgl64.Vec3) mgl64.Vec3 {
	if length := v.Len(); length > 1e-150 && length < 1e150 {
		return v.Mul(1 / length)
	}
	return otherwise
}
