package kernel

const (
	// cloudyFog is the share of fog from which clouds and the sun show through. What
	// is wholly fogged is then the very sky, and can come and go unseen.
	cloudyFog = 0.875
	// Clouds show from this sine of the angle above the horizon.
	cloudRise = 0.025
	// The cosines of the angles that the sun's halo and its disc reach to.
	haloEdge, discEdge = 0.96, 0.9996
)

// Air is what all of a picture shares. Its colours are sRGB up to 255, and its
// lights are linear.
type Air struct {
	// Ray is the point seen at the first pixel, one metre ahead, and RayX and RayY
	// are its slopes.
	Ray, RayX, RayY Vec
	// PerSight is one over the distance at which fog hides all.
	PerSight                        float32
	ToSun                           Vec
	SunLight, SkyLight, GroundLight Vec
	Horizon, Zenith, Cloud, Sun     Vec
	// Cover is how much of the clouds shows, and CloudMap is theirs, or None.
	Cover    float32
	CloudMap int32
	// Opaque, unless zero, gives every pixel full alpha.
	Opaque int32
}

// locate finds what each pixel looks at, and through how much fog. That goes by
// distance and not by depth, so that the sight is the same at the picture's sides.
//
//widen:kernel
func (k *Shader) locate(i int) {
	a := &k.Air
	ray, ahead := a.Ray.Plus(a.RayX.Scaled(k.Sampler.X[i])).Plus(a.RayY.Scaled(k.Sampler.Y[i])), 1/k.Depth[i]
	k.point.put(i, ray.Scaled(ahead))
	length := root(ray.Dot(ray))
	// It is a light haze that gives depth, a fifth at half the sight, and then closes.
	far := lesser(Abs(length*ahead*a.PerSight), 1)
	haze, closing := 0.2*greater(far-0.02, 0)/(far+0.2), saturate((far*far-0.08)*(1/0.919))
	fog := 1 - (1-haze)*(1-closing*closing*(3-2*closing))
	ray = ray.Scaled(1 / length)
	k.fog[i], k.rise[i], k.glare[i] = fog, greater(ray.Y, 0), ray.Dot(a.ToSun)
	cloudy := fog > cloudyFog && ray.Y > cloudRise && a.CloudMap > None
	k.CloudMap[i] = pick(cloudy, a.CloudMap, None)
	k.Cloudy.set(i, cloudy)
}

// finish fades each pixel into the sky behind it.
//
//widen:kernel
func (k *Shader) finish(i int) {
	a, solid := &k.Air, k.Surface[i] > None
	color, alpha := k.color.get(i), k.Alpha[i]
	if fog := k.fog[i]; fog > 0 {
		rise := k.rise[i]
		sky := a.Horizon.towards(a.Zenith, 1.25*rise/(rise+0.25))
		open := saturate((fog - cloudyFog) * (1 / (1 - cloudyFog)))
		if glare := k.glare[i]; glare > haloEdge {
			halo := (glare - haloEdge) * (1 / (1 - haloEdge))
			halo *= halo
			disc := saturate((glare-discEdge)*(4/(1-discEdge))) * saturate(rise*400) * open
			sky = sky.Plus(a.Sun.Scaled(0.3*halo*halo + disc))
		}
		if k.CloudMap[i] > None {
			sky = sky.towards(a.Cloud, channel(k.Clouds[i]>>24)*(1.0/255)*a.Cover*saturate(6*(rise-cloudRise))*open)
		}
		glows := k.flags[i]&Glows > 0
		mixed := color.towards(sky, pick(glows, 0, fog))
		color = Vec{pick(solid, mixed.X, sky.X), pick(solid, mixed.Y, sky.Y), pick(solid, mixed.Z, sky.Z)}
		alpha *= pick(glows, 1-fog, 1)
	}
	k.Pixels[i] = toByte(color.X) | toByte(color.Y)<<8 | toByte(color.Z)<<16 | pick(a.Opaque > 0, 0xff, toByte(alpha))<<24
}
