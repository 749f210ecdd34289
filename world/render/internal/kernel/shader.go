package kernel

// The bits of a Surface's Flags.
const (
	// Curved and Painted say that its normal and its colour vary.
	Curved = 1 << iota
	Painted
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
	// Map and Second index the sampler's, or are None.
	Map, Second, Flags int32
	// Sheet is the same for triangles that join without a crease.
	Sheet int32
	// Normal and Paint are the first corner's.
	Normal Vec
	// Lift is the texels that it is raised by in a shadow map.
	Lift  float32
	Paint Paint

	// The weights of the other two corners are B and C.
	Frame            Frame
	BX, BY, CX, CY   float32
	B, C             float32
	NormalB, NormalC Vec
	PaintB, PaintC   Paint
	Emissive         Vec
	_                float32
}

// Shader colours pixels, in stages. Each is short, so that the processor can overlap
// the work of one vector with the next.
type Shader struct {
	Sampler Sampler
	// Surfaces must not be empty. Surface indexes it, or is None for the sky.
	Surfaces []Surface
	Surface  [Stride]int32
	Depth    [Width]float32
	Air      Air
	Shadow   Shadow
	Lamp     Lamp

	// These are for the sampler to use and to fill.
	Map, Second, CloudMap   [Width]int32
	Texels, Seconds, Clouds [Width]uint32
	// Cloudy marks the pixels whose CloudMap is not None.
	Cloudy Marks

	Sheet [Width]int32
	Alpha [Width]float32
	// Pixels is the result, with the alpha not yet multiplied in.
	Pixels [Width]uint32

	flags                       [Width]int32
	point, normal, color, light vecs
	// sun is the share of its light that a pixel gets, and unshadowed the share of
	// the say on that which no map has taken yet.
	sun, unshadowed, lift [Width]float32
	fog, rise, glare      [Width]float32
}

// interpolate reads each pixel's surface.
//
//widen:kernel
func (k *Shader) interpolate(i int) {
	index := k.Surface[i]
	first, second, flags, sheet := int32(None), int32(None), int32(Unlit), int32(None)
	if index > None {
		s := &k.Surfaces[index]
		first, second, flags, sheet = s.Map, s.Second, s.Flags, s.Sheet
		normal, color, alpha := s.Normal, s.Paint.Color, s.Paint.Alpha
		k.lift[i] = s.Lift
		if flags&(Curved|Painted) > 0 {
			across, down, _ := s.Frame.offsets(k.Sampler.X[i], k.Sampler.Y[i])
			b, c := s.B+s.BX*across+s.BY*down, s.C+s.CX*across+s.CY*down
			if flags&Curved > 0 {
				normal = normal.Plus(s.NormalB.Scaled(b)).Plus(s.NormalC.Scaled(c))
			}
			if flags&Painted > 0 {
				color = color.Plus(s.PaintB.Color.Scaled(b)).Plus(s.PaintC.Color.Scaled(c))
				alpha += s.PaintB.Alpha*b + s.PaintC.Alpha*c
			}
		}
		k.normal.put(i, normal)
		k.color.put(i, color)
		k.Alpha[i] = alpha
	}
	k.Map[i], k.Second[i], k.flags[i], k.Sheet[i] = first, second, flags, sheet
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
	if index := k.Surface[i]; index > None {
		flags := k.flags[i]
		color := unpack(k.Texels[i]).times(k.color.get(i))
		if flags&Unlit == 0 {
			color = color.times(k.light.get(i).Plus(k.Air.SunLight.Scaled(k.sun[i])).root())
		}
		if flags&Emits > 0 {
			own := k.Surfaces[index].Emissive.times(unpack(k.Seconds[i]))
			color = color.times(color).Plus(own.times(own)).root()
		}
		k.color.put(i, color)
		k.Alpha[i] *= channel(k.Texels[i] >> 24)
	}
}
