package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

const (
	// Colours as texels: alpha, blue, green, red.
	hazeColor   = 0xffeee6d8
	zenithColor = 0xffdc9552
	cloudColor  = 0xfff8fcff

	// groundBias sinks the ground by this share of its distance, so that what
	// lies on it always shows.
	groundBias = 1e-4
	// minEyeHeight is where the eye counts as in the ground, in metres.
	minEyeHeight = 1e-6
	// grassPeriod is the metres that one copy of the grass covers.
	grassPeriod = 16
	// cloudPeriod is what one copy of the clouds covers, in units of their height.
	cloudPeriod = 7
)

// background is what shows where no triangle does: the ground below the
// horizon and the sky above. The camera never rolls, so the horizon is a row.
type background struct {
	view    *view
	shadows *shadowMap
	ground  surface
	clouds  texture.Mapping
}

func newBackground(v *view, shadows *shadowMap) *background {
	b := &background{view: v, shadows: shadows}
	// The clouds are a ceiling that moves with the eye, as if very far away.
	b.clouds = texture.Mapping{U: v.ray[0], V: v.ray[2], W: raster.Plane{}.Plus(cloudPeriod, v.ray[1])}
	if v.eye[1] < minEyeHeight {
		return b // like any floor, the ground cannot be seen from below
	}
	up := mgl64.Vec3{0, 1, 0}
	inverseW := raster.Plane{}.Plus(-1/v.eye[1], v.ray[1])
	coordinate := func(axis int) raster.Plane {
		var function mgl64.Vec4
		function[axis] = 1.0 / grassPeriod
		function[3] = v.eye[axis]/grassPeriod - math.Floor(v.eye[axis]/grassPeriod)
		return v.along(function, inverseW)
	}
	b.ground = surface{
		mips:        grass(),
		mapping:     texture.Mapping{U: coordinate(0), V: coordinate(2), W: inverseW},
		sunlit:      true,
		inShadowMap: shadows.locate(v, inverseW, up, false),
	}
	b.ground.shade, b.ground.sun = light(up)
	return b
}

// depth is the background's along a row: zero for the sky.
func (b *background) depth(y int) float32 {
	return float32(max(0, b.ground.mapping.W.At(0, y)) * (1 - groundBias))
}

func (b *background) paint(run []uint32, x, y int, scratch []float32) {
	switch {
	case b.depth(y) > 0:
		b.ground.paint(run, x, y, b.shadows, scratch)
	case b.view.ray[1].At(0, y) > 0:
		b.paintSky(run, x, y)
	default:
		fill(run, hazeColor)
	}
}

func (b *background) paintSky(run []uint32, x, y int) {
	// The gradient changes so slowly along a row that this many pixels can share it.
	const stretch = 16
	clouds().Sample(run, x, y, &b.clouds)
	for len(run) > 0 {
		n, ray := min(len(run), stretch-x%stretch), &b.view.ray
		middle := x - x%stretch + stretch/2
		rise := saturate(unit(mgl64.Vec3{ray[0].At(middle, y), ray[1].At(middle, y), ray[2].At(middle, y)}, mgl64.Vec3{})[1])
		blue := texture.Mix(hazeColor, zenithColor, int(256*1.25*rise/(rise+0.25)))
		cover := int(256 * saturate(6*rise-0.15))
		for i, cloud := range run[:n] {
			run[i] = texture.Mix(blue, cloudColor, int(cloud>>24)*cover>>8)
		}
		run, x = run[n:], x+n
	}
}
