package kernel

const (
	// anisotropy is how many texels a pixel may span, squared, in the direction
	// in which a slanted surface is foreshortened. It trades blur for sparkle.
	anisotropy = 3
	// None is the index of no lane or surface, and the name of no texture.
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
	// Name tells it from the others in a picture, and is not negative.
	Name int32
	// PerWidth and PerHeight are one over those.
	PerWidth, PerHeight float32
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
// there by its slopes times what Offsets returns.
type Frame struct {
	X, Y float32
	// WX and WY are the slopes of 1/W, over its value there.
	WX, WY float32
}

// Offsets takes a pixel. Its scale is the W there over that at the frame.
func (f *Frame) Offsets(x, y float32) (across, down, scale float32) {
	across, down = x-f.X, y-f.Y
	scale = 1 / (1 + f.WX*across + f.WY*down)
	return across * scale, down * scale, scale
}

// Map is how a texture lies on a surface, in texels.
type Map struct{ UX, UY, VX, VY, U, V float32 }

// Sampler reads textures, one at a time, at the coordinates that it has been given.
type Sampler struct {
	// X and Y count pixels.
	X, Y             [Width]float32
	names            [Width]int32
	u, v, area       [Width]float32
	upper, lower     [Width]int32
	across, downward [Width]uint32

	// Into gets the texels. Pending marks the lanes that have yet to get theirs.
	Into    *[Width]uint32
	Pending Marks
	Texture Texture
}

// lay gives a lane its coordinates, and the texels that its pixel covers.
func (k *Sampler) lay(i int, m *Map, f *Frame, across, down, scale float32) {
	u, v := m.UX*across+m.UY*down, m.VX*across+m.VY*down
	ux, vx, uy, vy := m.UX-u*f.WX, m.VX-v*f.WX, m.UY-u*f.WY, m.VY-v*f.WY
	a, b := ux*ux+vx*vx, uy*uy+vy*vy
	k.u[i], k.v[i], k.area[i] = m.U+u, m.V+v, greater(lesser(a, b), greater(a, b)*(1.0/anisotropy))*(scale*scale)
}

// want says which texture a lane is to read. With None it gets white.
func (k *Sampler) want(i int, name int32) {
	k.names[i], k.Into[i] = name, 0xffffffff
	k.Pending.set(i, name > None)
}

// address finds the four texels round each coordinate, in the level whose texels
// are about a pixel.
//
//widen:kernel
func (k *Sampler) address(i int) {
	if t := &k.Texture; some(k.names[i] == t.Name) {
		// A float's bits are its logarithm, near enough. The dither spreads the step
		// between levels over four rows, which hides it at half the reads of a blend.
		row, area := int32(k.Y[i]), k.area[i]
		dither := row&1<<23 | row&2<<21 | 1<<21
		level := min((bitsOf(greater(area, 1))-127<<23+dither)>>24, t.LastLevel)
		width, height := (t.Width-1)>>level+1, (t.Height-1)>>level+1

		u, v := k.u[i]*t.PerWidth, k.v[i]*t.PerHeight
		x, y := fixed(u-floor(u), width), fixed(v-floor(v), height)
		if t.Mode > 0 {
			x = pick(t.Mode&(ClampU|MirrorU) > 0, fixed(pick(t.Mode&ClampU > 0, u, mirrored(u)), width), x)
			y = pick(t.Mode&(ClampV|MirrorV) > 0, fixed(pick(t.Mode&ClampV > 0, v, mirrored(v)), height), y)
			sharp := t.Mode&Nearest > 0 && area <= 1
			x, y = pick(sharp, (x+128)&-256, x), pick(sharp, (y+128)&-256, y)
		}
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
	t, name := &k.Texture, k.names[i]
	if name == t.Name {
		upper, lower := (*[2]uint32)(t.Texels[k.upper[i]:]), (*[2]uint32)(t.Texels[k.lower[i]:])
		across := k.across[i]
		k.Into[i] = Mix(Mix(upper[0], upper[1], across), Mix(lower[0], lower[1], across), k.downward[i])
		k.names[i] = None
	}
	k.Pending.set(i, name > None && name != t.Name)
}
