package kernel

const (
	// cloudyFog is the share of fog from which clouds and the sun show through. What
	// is wholly fogged is then the very sky, and can come and go unseen.
	cloudyFog = 0.875
	// Clouds show from this sine of the angle above the horizon.
	cloudRise = 0.025
	// clearAir is the share of the sight that has no fog.
	clearAir = 0.02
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
	// Cover is how much of the clouds shows, and Clouds is their texture's name.
	Cover      float32
	Clouds     int32
	CloudMap   Map
	CloudFrame Frame
	// Opaque is the bits of full alpha, to give every pixel that, or zero.
	Opaque uint32
}

// locate finds what each pixel looks at, and through how much fog. That goes by
// distance and not by depth, so that the sight is the same at the picture's sides.
//
//widen:kernel
func (k *Shader) locate(i int) {
	a := &k.Air
	x, y := k.Sampler.X[i], k.Sampler.Y[i]
	ray, ahead := a.Ray.Plus(a.RayX.Scaled(x)).Plus(a.RayY.Scaled(y)), 1/k.Depth[i]
	k.point.put(i, ray.Scaled(ahead))
	square, reach := ray.Dot(ray), ahead*a.PerSight
	k.fog[i] = 0
	foggy := !(square*(reach*reach) < clearAir*clearAir)
	k.Foggy.set(i, foggy)
	if foggy {
		// It is a light haze that gives depth, a fifth at half the sight, and then closes.
		length := root(square)
		far := lesser(Abs(length*reach), 1)
		haze, closing := 0.2*greater(far-clearAir, 0)/(far+0.2), saturate((far*far-0.08)*(1/0.919))
		scale := 1 / length
		k.fog[i], k.rise[i], k.glare[i] = 1-(1-haze)*(1-closing*closing*(3-2*closing)), greater(ray.Y*scale, 0), ray.Dot(a.ToSun)*scale
	}
}

func (k *Shader) cloudy(i int) bool { return k.fog[i] > cloudyFog && k.rise[i] > cloudRise }

// layClouds readies the sampler for the pixels that they may show in.
//
//widen:kernel
func (k *Shader) layClouds(i int) {
	a, cloudy := &k.Air, k.cloudy(i)
	k.Sampler.want(i, pick(cloudy, a.Clouds, None))
	if some(cloudy) {
		across, down, scale := a.CloudFrame.Offsets(k.Sampler.X[i], k.Sampler.Y[i])
		k.Sampler.lay(i, &a.CloudMap, &a.CloudFrame, across, down, scale)
	}
}

// finish fades each pixel into the sky behind it.
//
//widen:kernel
func (k *Shader) finish(i int) {
	if fog := k.fog[i]; fog > 0 {
		a, rise := &k.Air, k.rise[i]
		sky := a.Horizon.towards(a.Zenith, 1.25*rise/(rise+0.25))
		open := saturate((fog - cloudyFog) * (1 / (1 - cloudyFog)))
		if glare := k.glare[i]; glare > haloEdge {
			halo := (glare - haloEdge) * (1 / (1 - haloEdge))
			halo *= halo
			disc := saturate((glare-discEdge)*(4/(1-discEdge))) * saturate(rise*400) * open
			sky = sky.Plus(a.Sun.Scaled(0.3*halo*halo + disc))
		}
		if k.cloudy(i) {
			sky = sky.towards(a.Cloud, channel(k.Clouds[i]>>24)*(1.0/255)*a.Cover*saturate(6*(rise-cloudRise))*open)
		}
		// What glows fades to nothing instead, and the sky is wholly fog.
		pixel := k.Pixels[i]
		behind := pick(k.flags[i]&Glows > 0 && a.Opaque == 0, pixel&0xffffff, pack(sky)|pixel&0xff000000)
		k.Pixels[i] = Mix(pixel, behind, uint32(int32(256*fog+0.5))) | a.Opaque
	}
}
