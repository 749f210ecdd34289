package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/raster"
)

const (
	// groundBias sinks the ground by this share of its distance, so that what
	// lies on it always shows.
	groundBias = 1e-4
	// minEyeHeight is where the eye counts as in the ground, in metres.
	minEyeHeight = 1e-6
	// planeOverlap is how far the plane reaches over a tile's rim, as a share of
	// its distance, so that rounding opens no crack between them.
	planeOverlap = 1e-5
	// cloudPeriod is what one copy of the clouds covers, in units of their height.
	cloudPeriod = 7
)

// background is what shows where no triangle does: the plane below the
// horizon and the sky above. The camera never rolls, so the horizon is a row.
type background struct {
	view           *view
	land           *land
	ground, clouds mapping
}

func (b *background) reset(v *view, land *land) {
	*b = background{view: v, land: land}
	// The clouds are a ceiling that moves with the eye, as if very far away.
	b.clouds = mapping{U: v.ray[0], V: v.ray[2], W: raster.Plane{}.Plus(cloudPeriod, v.ray[1])}
	// Like any floor, the ground cannot be seen from below.
	if land.plane && v.eye[1] >= minEyeHeight {
		b.ground = v.drape(v.eye, grassPeriod, mgl64.Vec3{0, 1, 0}, raster.Plane{}.Plus(-1/v.eye[1], v.ray[1]))
	}
}

// depth is the plane's along a row, or zero if it is not within sight there.
func (b *background) depth(y int) float32 {
	if depth := b.ground.W.At(0, y); depth*b.view.sight > 1 {
		return float32(depth * (1 - groundBias))
	}
	return 0
}

// setDepths gives a run of pixels the plane's depth, or zero where a tile takes
// its place.
func (b *background) setDepths(run []float32, x, y int) {
	depth := b.depth(y)
	if depth == 0 || len(b.land.fields) == 0 && !b.land.estate.divided() {
		fill(run, depth)
		return
	}
	clear(run)
	ray, z := &b.view.ray, 1/b.ground.W.At(0, y)
	step := [2]float64{z * ray[0].DX, z * ray[2].DX}
	for _, nudge := range [...]float64{planeOverlap, -planeOverlap} {
		for i := 0; i < len(run); {
			covered, n := b.land.covers([2]float64{z * (ray[0].At(x+i, y) + nudge), z * (ray[2].At(x+i, y) + nudge)}, step, len(run)-i)
			if !covered {
				fill(run[i:i+n], depth)
			}
			i += n
		}
	}
}

// fill doubles what it has, which is quicker than a loop for more than a few.
func fill[T any](s []T, value T) {
	const few = 8
	for i := range min(len(s), few) {
		s[i] = value
	}
	for done := few; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
