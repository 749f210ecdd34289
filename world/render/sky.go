package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/render/internal/kernel"
)

// The light of a fair afternoon, linear. A level surface in the sun gets about
// 1 in all, and so shows its own colour.
var (
	sunLight    = rgb{0.94, 0.82, 0.63}
	skyLight    = rgb{0.39, 0.43, 0.53}
	groundLight = rgb{0.56, 0.48, 0.35}
	cloudColor  = rgb{255, 252, 248}
	discColor   = rgb{255, 235, 190}
)

const (
	// dusk is the sine of the height below which the sun fades, to nothing at the horizon.
	dusk = 0.08
	// Shadows are no longer than maxShadowLength times the height of what casts them.
	maxShadowLength = 10
)

// sky is a world.Sky made fit for use.
type sky struct {
	air kernel.Air
	// cast is the direction of the sun as shadows have it, which is always above.
	cast  mgl64.Vec3
	sunny bool
	// daylight is the factor on the sRGB of what is lit from all round, as smoke is.
	daylight rgb
}

// newSky takes that of the first layer that has one.
func newSky(layers []Layer) (s sky) {
	given := world.DefaultSky()
	for _, layer := range layers {
		if layer.Snapshot != nil && layer.Snapshot.Sky != nil {
			given = *layer.Snapshot.Sky
			break
		}
	}
	toSun := unit(given.Sun, mgl64.Vec3{0, -1, 0})
	tint, ambient := saturated(given.SunColor), saturated(given.Ambient)
	sun, ambient := product(tint, tint).Mul(saturate(toSun[1]/dusk)), product(ambient, ambient)
	s.sunny, s.cast = sun != rgb{}, toSun
	s.cast[1] = max(toSun[1], math.Hypot(toSun[0], toSun[2])/maxShadowLength)
	s.cast = unit(s.cast, mgl64.Vec3{0, 1, 0})
	for c := range s.daylight {
		s.daylight[c] = math.Sqrt((sun[c] + ambient[c]) / 2)
	}
	s.air = kernel.Air{
		ToSun: narrow(toSun), SunLight: narrow(product(sun, sunLight)),
		SkyLight: narrow(product(ambient, skyLight)), GroundLight: narrow(product(ambient, groundLight)),
		Horizon: narrow(saturated(given.Horizon).Mul(255)), Zenith: narrow(saturated(given.Zenith).Mul(255)),
		Cloud: narrow(product(s.daylight, cloudColor)), Cover: float32(saturate(float64(given.Clouds))),
		// The disc is seen until all of it has set.
		Sun: narrow(product(tint, discColor).Mul(saturate(2 + 2*toSun[1]/dusk))),
	}
	return s
}

// seenBy gives the air as a view has it.
func (s *sky) seenBy(v *view) kernel.Air {
	var first, across, down mgl64.Vec3
	for axis, ray := range v.ray {
		first[axis], across[axis], down[axis] = ray.At(0, 0), ray.DX, ray.DY
	}
	air := s.air
	air.Ray, air.RayX, air.RayY, air.PerSight = narrow(first), narrow(across), narrow(down), float32(1/v.sight)
	return air
}
