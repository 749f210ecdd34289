package kernel

const (
	// anisotropy is how many texels a pixel may span, squared, in the direction
	// in which a slanted surface is foreshortened. It trades blur for sparkle.
	anisotropy = 3
	// None is the index of no surface or map.
	None = -1
)

// The bits of a Texture's Mode. With none, it repeats and is filtered.
const (
	ClampU = 1 << iota
	ClampV
	MirrorU
	MirrorV
	Nearest
)

// Texture is a picture at its own size and at each half of that, rounded up. Each
// level has a border one texel wide that holds what lies past its edges.
type Texture struct {
	Width, Height, LastLevel, Mode int32
	// Texels are sRGB red, green, blue and alpha, from the lowest byte up.
	Texels []uint32
}

// LevelStart is where a level is among the texels. It bounds the sum of the sizes
// before it by a formula, which is quicker for eight lanes than a table.
func LevelStart(width, height, level int32) int32 {
	area := width * height
	area += area>>2 + area>>3
	rim := 6 * (width + height)
	return area - area>>(level+level) + rim - rim>>level + level<<4
}

// Frame is where on the screen a surface's numbers are measured from, so that
// they keep their precision. A number that is linear on the surface changes from
// there by its slopes times what offsets returns.
type Frame struct {
	X, Y float32
	// WX and WY are the slopes of 1/W, over its value there.
	WX, WY float32
}

func (f *Frame) offsets(x, y float32) (across, down, scale float32) {
	across, down = x-f.X, y-f.Y
	scale = 1 / (1 + f.WX*across + f.WY*down)
	return across * scale, down * scale, scale
}

// Map is a texture laid on a surface.
type Map struct {
	Frame          Frame
	UX, UY, VX, VY float32
	Texture        Texture
	U, V           float32
}

// Sampler reads a map at each of some pixels.
type Sampler struct {
	// Maps must not be empty.
	Maps []Map
	// X and Y count pixels.
	X, Y [Width]float32
	// Using indexes Maps. Into gets the texels, which are white for None.
	Using *[Width]int32
	Into  *[Width]uint32

	u, v             [Width]float32
	level            [Width]int32
	upper, lower     [Width]int32
	across, downward [Width]uint32
}

// measure finds the coordinates, and the level whose texels are about a pixel. That
// is -1 where they are larger.
//
//widen:kernel
func (k *Sampler) measure(i int) {
	if using := k.Using[i]; using > None {
		m := &k.Maps[using]
		across, down, scale := m.Frame.offsets(k.X[i], k.Y[i])
		u, v := m.UX*across+m.UY*down, m.VX*across+m.VY*down
		k.u[i], k.v[i] = m.U+u, m.V+v

		width, height := scale*float32(m.Texture.Width), scale*float32(m.Texture.Height)
		ux, vx := (m.UX-u*m.Frame.WX)*width, (m.VX-v*m.Frame.WX)*height
		uy, vy := (m.UY-u*m.Frame.WY)*width, (m.VY-v*m.Frame.WY)*height
		a, b := ux*ux+vx*vx, uy*uy+vy*vy
		area := greater(lesser(a, b), greater(a, b)*(1.0/anisotropy))
		// A float's bits are its logarithm, near enough. The dither spreads the step
		// between levels over four rows, which hides it at half the reads of a blend.
		row := int32(k.Y[i])
		dither := row&1<<23 | row&2<<21 | 1<<21
		k.level[i] = pick(area > 1, min((bitsOf(area)-127<<23+dither)>>24, m.Texture.LastLevel), -1)
	}
}

// address finds the four texels round each coordinate.
//
//widen:kernel
func (k *Sampler) address(i int) {
	if using := k.Using[i]; using > None {
		t := &k.Maps[using].Texture
		u, v, level := k.u[i]-floor(k.u[i]), k.v[i]-floor(k.v[i]), max(k.level[i], 0)
		if t.Mode&(Nearest-1) > 0 {
			u = pick(t.Mode&ClampU > 0, k.u[i], pick(t.Mode&MirrorU > 0, mirrored(k.u[i]), u))
			v = pick(t.Mode&ClampV > 0, k.v[i], pick(t.Mode&MirrorV > 0, mirrored(k.v[i]), v))
		}
		width, height := (t.Width-1)>>level+1, (t.Height-1)>>level+1
		x, y := fixed(u, width), fixed(v, height)
		sharp := t.Mode&Nearest > 0 && k.level[i] < 0
		x, y = pick(sharp, (x+128)&-256, x), pick(sharp, (y+128)&-256, y)
		upper := LevelStart(t.Width, t.Height, level) + y>>8*(width+2) + x>>8
		k.upper[i], k.lower[i], k.across[i], k.downward[i] = upper, upper+width+2, uint32(x&0xff), uint32(y&0xff)
	}
}

func mirrored(v float32) float32 { return Abs(v - 2*floor(v*0.5+0.5)) }

// fixed is in 256ths of a texel, from the centre of the border's.
func fixed(v float32, side int32) int32 {
	return int32(lesser(greater(v, 0), 0.9999999)*float32(side<<8)) + 128
}

//widen:kernel
func (k *Sampler) filter(i int) {
	k.Into[i] = 0xffffffff
	if using := k.Using[i]; using > None {
		t := &k.Maps[using].Texture
		upper, lower := (*[2]uint32)(t.Texels[k.upper[i]:]), (*[2]uint32)(t.Texels[k.lower[i]:])
		across := k.across[i]
		k.Into[i] = Mix(Mix(upper[0], upper[1], across), Mix(lower[0], lower[1], across), k.downward[i])
	}
}
