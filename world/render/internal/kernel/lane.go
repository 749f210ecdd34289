package kernel

import (
	"iter"
	"math"
	"math/bits"
)

// Marks holds a bit for each lane.
type Marks [Batch / 64]uint64

// All lists those of the first n lanes that are marked.
func (m *Marks) All(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for base := 0; base < n; base += 64 {
			for word := m[base/64]; word != 0; word &= word - 1 {
				if i := base + bits.TrailingZeros64(word); i >= n || !yield(i) {
					return
				}
			}
		}
	}
}

// First is the first of n lanes that is marked, or None.
func (m *Marks) First(n int) int {
	for i := range m.All(n) {
		return i
	}
	return None
}

// Widen knows the functions from here to bitsOf, and Mix, by name, as instructions.

// set must be called for each lane in turn.
func (m *Marks) set(i int, on bool) {
	if uint(i)%64 == 0 {
		m[uint(i)/64] = 0
	}
	if on {
		m[uint(i)/64] |= 1 << (uint(i) % 64)
	}
}

// some is the condition of an if whose body does no harm in the other lanes, so
// that its writes need no mask. It must not change a variable from outside.
func some(condition bool) bool { return condition }

// oftenAlike is an index that eight lanes often share. It must be all that a
// statement assigns, and outside any if.
func oftenAlike(index int32) int32 { return index }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// lesser and greater give b if either is NaN.
func lesser(a, b float32) float32  { return pick(a < b, a, b) }
func greater(a, b float32) float32 { return pick(a > b, a, b) }

func root(v float32) float32  { return float32(math.Sqrt(float64(v))) }
func floor(v float32) float32 { return float32(math.Floor(float64(v))) }

// Abs is math.Abs.
func Abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

func bitsOf(v float32) int32 { return int32(math.Float32bits(v)) }

// saturate clamps to 0 to 1, and turns NaN into 0.
func saturate(v float32) float32 { return lesser(greater(v, 0), 1) }

// Vec is a point, a direction or a colour.
type Vec struct{ X, Y, Z float32 }

// Plus is the sum.
func (a Vec) Plus(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Minus is the difference.
func (a Vec) Minus(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

func (a Vec) times(b Vec) Vec { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Scaled is the product with a number.
func (a Vec) Scaled(k float32) Vec { return Vec{a.X * k, a.Y * k, a.Z * k} }

// Dot is the scalar product.
func (a Vec) Dot(b Vec) float32 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

func (a Vec) root() Vec { return Vec{root(a.X), root(a.Y), root(a.Z)} }

func (a Vec) towards(b Vec, share float32) Vec { return a.Plus(b.Minus(a).Scaled(share)) }

// Linear is a function of a point: its product with Slope, plus Offset.
type Linear struct {
	Slope  Vec
	Offset float32
}

func (l *Linear) at(p Vec) float32 { return l.Slope.Dot(p) + l.Offset }

// vecs holds a Vec for each lane.
type vecs struct{ x, y, z [Width]float32 }

func (v *vecs) get(i int) Vec    { return Vec{v.x[i], v.y[i], v.z[i]} }
func (v *vecs) put(i int, a Vec) { v.x[i], v.y[i], v.z[i] = a.X, a.Y, a.Z }

// channel is a byte of a texel: red at 0, then green, blue and alpha.
func channel(texel uint32) float32 { return float32(int32(texel & 0xff)) }

func unpack(texel uint32) Vec { return Vec{channel(texel), channel(texel >> 8), channel(texel >> 16)} }

func toByte(v float32) uint32 { return uint32(int32(lesser(greater(v, 0), 255) + 0.5)) }

func pack(color Vec) uint32 { return toByte(color.X) | toByte(color.Y)<<8 | toByte(color.Z)<<16 }

// Mix blends two texels: a at weight 0, b at 256. It gives each channel 16 bits,
// so that one multiplication scales all four.
func Mix(a, b, weight uint32) uint32 {
	const channels, half = 0x00ff00ff00ff00ff, 0x0080008000800080
	from, to := (uint64(a)|uint64(a)<<24)&channels, (uint64(b)|uint64(b)<<24)&channels
	mixed := (from<<8 + (to-from)*uint64(weight) + half) >> 8 & channels
	return uint32(mixed | mixed>>24)
}
