package render

import (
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
	// planeOverlap is how far the plane reaches over a tile's rim, as a share of
	// its distance, so that rounding opens no crack between them.
	planeOverlap = 1e-5
	// The sky's gradient changes so slowly along a row that skyStretch pixels share it.
	skyStretch = 16
	// cloudPeriod is what one copy of the clouds covers, in units of their height.
	cloudPeriod = 7
)

// background is what shows where no triangle does: the plane below the
// horizon and the sky above. The camera never rolls, so the horizon is a row.
type background struct {
	view    *view
	shadows *shadows
	land    *land
	// clearDepth is the view's.
	clearDepth float32
	ground     surface
	clouds     texture.Mapping
}

func newBackground(v *view, shadows *shadows, land *land) *background {
	b := &background{view: v, shadows: shadows, land: land, clearDepth: v.clearDepth()}
	// The clouds are a ceiling that moves with the eye, as if very far away.
	b.clouds = texture.Mapping{U: v.ray[0], V: v.ray[2], W: raster.Plane{}.Plus(cloudPeriod, v.ray[1])}
	if !land.plane || v.eye[1] < minEyeHeight {
		return b // like any floor, the ground cannot be seen from below
	}
	up := mgl64.Vec3{0, 1, 0}
	inverseW := raster.Plane{}.Plus(-1/v.eye[1], v.ray[1])
	b.ground = surface{mips: grass(), mapping: v.drape(v.eye, grassPeriod, up, inverseW), sunlit: true}
	shadows.locate(&b.ground, v, groundLift)
	shade, sun := light(up)
	b.ground.shade, b.ground.sun = shade.factors(), sun.factors()
	return b
}

// depth is the plane's along a row, or zero if it is not within sight there.
func (b *background) depth(y int) float32 {
	if depth := b.ground.mapping.W.At(0, y); depth*b.view.sight > 1 {
		return float32(depth * (1 - groundBias))
	}
	return 0
}

// setDepths gives a run of pixels the plane's depth, or zero where a tile takes
// its place.
func (b *background) setDepths(run []float32, x, y int) {
	depth := b.depth(y)
	if depth == 0 || len(b.land.fields) == 0 {
		fill(run, depth)
		return
	}
	clear(run)
	ray, z := &b.view.ray, 1/b.ground.mapping.W.At(0, y)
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

// paint colours a run of pixels, and reports whether they need fog.
func (b *background) paint(run []uint32, depths []float32, x, y int, scratch *scratch) (foggy bool) {
	depth := b.depth(y)
	switch {
	case depth > 0:
		b.ground.paint(run, x, y, b.shadows, scratch)
		if len(b.land.fields) > 0 {
			// Where a tile takes the plane's place, what shows is out of sight.
			for i, d := range depths {
				if d == 0 {
					run[i] = hazeColor
				}
			}
		}
		return depth < b.clearDepth
	case b.view.ray[1].At(0, y) > 0:
		b.paintSky(run, x, y, scratch)
	default:
		fill(run, hazeColor)
	}
	return false
}

func (b *background) paintSky(run []uint32, x, y int, scratch *scratch) {
	cloudy := b.cloudsAt(x, y, len(run), scratch)
	for len(run) > 0 {
		n := min(len(run), skyStretch-x%skyStretch)
		blue, cover := b.skyAt(x, y)
		for i, cloud := range cloudy[:n] {
			run[i] = clouded(blue, cloud, cover)
		}
		run, cloudy, x = run[n:], cloudy[n:], x+n
	}
}

// cloudsAt samples n pixels from the start of their stretch, so that they do not
// depend on where something in front of them ends.
func (b *background) cloudsAt(x, y, n int, scratch *scratch) []uint32 {
	lead := x % skyStretch
	clouds().Sample(scratch.texels[:lead+n], x-lead, y, &b.clouds)
	return scratch.texels[lead:]
}

// skyAt is the colour of the clear sky, and how well clouds show, out of 256.
func (b *background) skyAt(x, y int) (blue uint32, cover int) {
	ray, middle := &b.view.ray, x-x%skyStretch+skyStretch/2
	rise := saturate(unit(mgl64.Vec3{ray[0].At(middle, y), ray[1].At(middle, y), ray[2].At(middle, y)}, mgl64.Vec3{})[1])
	return texture.Mix(hazeColor, zenithColor, int(256*1.25*rise/(rise+0.25))), int(256 * saturate(6*rise-0.15))
}

func clouded(blue, cloud uint32, cover int) uint32 {
	if cloud>>24 == 0 {
		return blue
	}
	return texture.Mix(blue, cloudColor, int(cloud>>24)*cover>>8)
}
