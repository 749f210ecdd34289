package kernel

// ambient gives each pixel the light of the sky and the ground, and all of the sun's.
//
//widen:kernel
func (k *Shader) ambient(i int) {
	k.sun[i], k.unshadowed[i] = 0, 1
	if flags := k.flags[i]; some(flags&Unlit == 0) {
		normal := k.normal.get(i)
		normal = normal.Scaled(1 / root(greater(normal.Dot(normal), 1e-20)))
		k.normal.put(i, normal)
		// Some light comes from one side of the sky, which keeps the faces of a box
		// apart even in shadow.
		glow := 1 + 0.17*normal.Z - 0.07*normal.X
		k.light.put(i, k.Air.GroundLight.towards(k.Air.SkyLight, 0.5+0.5*normal.Y).Scaled(glow))
		k.sun[i] = pick(flags&(Sunless|Unlit) == 0, saturate(normal.Dot(k.Air.ToSun)), 0)
	}
}

// Lamp is a light at a point, less the eye.
type Lamp struct {
	Position, Color Vec
	// Reach is one over the square of its range.
	Reach float32
	// Beam is 1 or more in the directions from it that get all its light.
	Beam Linear
}

// shine adds the light of the lamp.
//
//widen:kernel
func (k *Shader) shine(i int) {
	away := k.point.get(i).Minus(k.Lamp.Position)
	square := away.Dot(away)
	if left := 1 - square*k.Lamp.Reach; left > 0 {
		away = away.Scaled(1 / root(square+1e-6))
		// The light wraps a little, or a lamp that stands low would not show on the floor.
		facing, beam := saturate(0.1-0.9*k.normal.get(i).Dot(away)), saturate(k.Lamp.Beam.at(away))
		k.light.put(i, k.light.get(i).Plus(k.Lamp.Color.Scaled(left*left*facing*beam*beam)))
	}
}

// Shadow is the scene as the sun sees it. Each texel is one of its rays, and holds
// the height of the highest point on it.
type Shadow struct {
	// Column and Row are those of a point, and Base is added to its height.
	Column, Row Linear
	Base, Texel float32
	// Peaks holds the greatest height in each
	// block and in those after and below it, which spares most pixels the filter.
	Heights, Peaks []float32
	// Ground is looked up ShiftColumn and ShiftRow from where it is.
	ShiftColumn, ShiftRow float32
}

// aim finds each pixel in the map, and its say there. Near the edge that is left
// to the next map.
//
//widen:kernel
func (k *Shader) aim(i int) {
	const middle = ShadowSide / 2
	m, point := &k.Shadow, k.point.get(i)
	// A slope that faces the sun is not shifted, or it would be shaded by its own ridge.
	shift := saturate(1 + 3*(k.normal.x[i]*m.ShiftColumn+k.normal.z[i]*m.ShiftRow))
	column, row := m.Column.at(point)+shift*m.ShiftColumn, m.Row.at(point)+shift*m.ShiftRow
	inset := middle - 2 - greater(Abs(column-middle), Abs(row-middle))
	say := lesser(k.unshadowed[i], inset*(1.0/shadowFade))
	say = pick(say > 0 && k.sun[i] > 0 && Abs(column+row) < 2*ShadowSide, say, 0)
	k.unshadowed[i] -= say
	k.say[i], k.spot.x[i], k.spot.y[i], k.spot.z[i] = say, column, row, point.Y+m.Base+k.lift[i]*m.Texel
}

// spare takes the say from the pixels that are above the peaks.
//
//widen:kernel
func (k *Shader) spare(i int) {
	if say := k.say[i]; say > 0 {
		left, top := int32(k.spot.x[i])-1, int32(k.spot.y[i])-1
		k.say[i] = pick(k.Shadow.Peaks[top>>blockBits*ShadowBlocks+left>>blockBits] > k.spot.z[i], say, 0)
	}
}

// darken takes away the sun that is blocked in a square two texels wide.
//
//widen:kernel
func (k *Shader) darken(i int) {
	if say := k.say[i]; say > 0 {
		column, row, height := k.spot.x[i], k.spot.y[i], k.spot.z[i]
		texels := (*[2*ShadowSide + 4]float32)(k.Shadow.Heights[int32(row)*ShadowSide+int32(column)-(ShadowSide+1):])
		across, down := column-floor(column), row-floor(row)
		blocked := line(Vec{texels[0], texels[1], texels[2]}, across, height)*(1-down) +
			line(Vec{texels[ShadowSide], texels[ShadowSide+1], texels[ShadowSide+2]}, across, height) +
			line(Vec{texels[2*ShadowSide], texels[2*ShadowSide+1], texels[2*ShadowSide+2]}, across, height)*down
		k.sun[i] *= 1 - 0.25*blocked*say
	}
}

func line(texels Vec, across, height float32) float32 {
	return pick(texels.X > height, 1-across, 0) + pick(texels.Y > height, float32(1), 0) + pick(texels.Z > height, across, 0)
}

// Peaks finds the greatest of each column of a block's rows of a tile.
type Peaks struct {
	Columns [Width]int32
	Rows    *[ShadowBlock * Stride]float32
}

// climb compares bits, which sort as floats do that are not negative.
//
//widen:kernel
func (k *Peaks) climb(i int) {
	peak := int32(0)
	for row := range ShadowBlock {
		peak = max(peak, bitsOf(k.Rows[i+row*Stride]))
	}
	k.Columns[i] = peak
}
