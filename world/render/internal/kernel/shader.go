package kernel

// The bits of a Surface's Flags.
const (
	// Painted says that its paint varies.
	Painted = 1 << iota
	// Unlit shows its own colour, and Sunless is in its own shadow.
	Unlit
	Sunless
	// Rocky lets its second map show through the first, as far as its alpha says.
	Rocky
	// Emits gives off Emissive times its second map.
	Emits
	// Glows fades away in fog, since it is added to what is behind it.
	Glows
)

// RockGreen is the mean green of the second map of a Rocky surface.
const RockGreen = 134

// Paint is a factor on an sRGB colour, and on its alpha.
type Paint struct {
	Color Vec
	Alpha float32
}

// Surface is a triangle or the ground. Its fields are in fours that are read together.
type Surface struct {
	Flags int32
	// Sheet is the same for triangles that join without a crease.
	Sheet int32
	// Lift is the texels that it is raised by in a shadow map.
	Lift float32
	// Texture is the name of its own, and Second that of its other, or None.
	Texture int32
	Paint   Paint

	Frame                    Frame
	Map                      Map
	Normal, NormalX, NormalY Vec
	_                        float32
	PaintX, PaintY           Paint

	SecondMap Map
	Second    int32
	_         float32
	Emissive  Vec
	_         float32
}

// Shader colours pixels in stages. Each is short, so that the processor can overlap
// the work of one vector with the next.
type Shader struct {
	// Surface indexes Surfaces, or is None for the sky.
	Surface [Width]int32
	// These are for the sampler to fill.
	Texels, Seconds, Clouds [Width]uint32
	Alpha                   [Width]float32

	flags                       [Width]int32
	point, normal, color, light vecs
	// sun is the share of its light that a pixel gets, and unshadowed the share of
	// the say on that which no map has taken yet.
	sun, unshadowed, lift [Width]float32
	// spot is its column, row and height in the map at hand, which has say.
	spot                  vecs
	say, fog, rise, glare [Width]float32

	Sampler Sampler
	// Surfaces must not be empty.
	Surfaces []Surface
	Depth    *[Width]float32
	IDs      *[Width]uint32
	// Solid marks the pixels that are not sky, and Unknown those that need a surface.
	Solid, Unknown Marks
	// Lit marks those that light changes, and Foggy those that fog does.
	Lit, Foggy Marks
	// Row is for Start to give every lane.
	Row    float32
	Air    Air
	Shadow Shadow
	Lamp   Lamp

	Sheet *[Width]int32
	// Pixels is the result, with the alpha not yet multiplied in.
	Pixels *[Width]uint32
	Known  Known
}

// start begins a row, which is all sky until interpolate finds otherwise.
//
//widen:kernel
func (k *Shader) start(i int) { k.Sampler.Y[i], k.Sheet[i] = k.Row, None }

// interpolate reads each pixel's surface, and readies the sampler for its texture.
//
//widen:kernel
func (k *Shader) interpolate(i int) {
	index := oftenAlike(max(k.Surface[i], 0))
	s, solid := &k.Surfaces[index], k.Surface[i] > None
	flags, texture := pick(solid, s.Flags, Unlit), pick(solid, s.Texture, None)
	k.flags[i], k.Sheet[i], k.lift[i] = flags, pick(solid, s.Sheet, None), s.Lift
	k.Sampler.want(i, texture)
	k.Lit.set(i, flags&Unlit == 0)
	across, down, scale := s.Frame.Offsets(k.Sampler.X[i], k.Sampler.Y[i])
	k.color.put(i, s.Paint.Color)
	k.Alpha[i] = s.Paint.Alpha
	k.Sampler.lay(i, &s.Map, &s.Frame, across, down, scale)
	if some(flags&Unlit == 0) {
		k.normal.put(i, s.Normal.Plus(s.NormalX.Scaled(across)).Plus(s.NormalY.Scaled(down)))
	}
	if flags&Painted > 0 {
		k.color.put(i, k.color.get(i).Plus(s.PaintX.Color.Scaled(across)).Plus(s.PaintY.Color.Scaled(down)))
		k.Alpha[i] += s.PaintX.Alpha*across + s.PaintY.Alpha*down
	}
}

// laySecond readies the sampler for the second textures.
//
//widen:kernel
func (k *Shader) laySecond(i int) {
	name := int32(None)
	if k.flags[i]&(Rocky|Emits) > 0 {
		s := &k.Surfaces[k.Surface[i]]
		across, down, scale := s.Frame.Offsets(k.Sampler.X[i], k.Sampler.Y[i])
		k.Sampler.lay(i, &s.SecondMap, &s.Frame, across, down, scale)
		name = s.Second
	}
	k.Sampler.want(i, name)
}

// outcrop lays rock over a texel. Its paler parts come through first, so that the
// border is ragged rather than blurred.
//
//widen:kernel
func (k *Shader) outcrop(i int) {
	// sharpness is how much narrower the border is than the range of the share.
	const sharpness = 4
	if k.flags[i]&Rocky > 0 {
		share, rock := k.Alpha[i], k.Seconds[i]
		// The pattern counts for nothing at either end, where other triangles meet this.
		ragged := (channel(rock>>8) - RockGreen) * share * (1 - share) * (1.0 / 8)
		k.Texels[i] = Mix(k.Texels[i], rock, uint32(int32(256*saturate(0.5+sharpness*(share-0.5)+ragged))))
	}
}

// compose lights each texel. Products survive a power curve, so lighting sRGB by
// the root of the light is close to lighting in linear space.
//
//widen:kernel
func (k *Shader) compose(i int) {
	if index := k.Surface[i]; some(index > None) {
		flags, texel := k.flags[i], k.Texels[i]
		color := unpack(texel).times(k.color.get(i))
		if flags&Unlit == 0 {
			color = color.times(k.light.get(i).Plus(k.Air.SunLight.Scaled(k.sun[i])).root())
		}
		if flags&Emits > 0 {
			own := k.Surfaces[index].Emissive.times(unpack(k.Seconds[i]))
			color = color.times(color).Plus(own.times(own)).root()
		}
		k.Pixels[i] = pack(color) | k.Air.Opaque
		if k.Air.Opaque == 0 {
			k.Pixels[i] |= toByte(k.Alpha[i]*channel(texel>>24)) << 24
		}
	}
}
