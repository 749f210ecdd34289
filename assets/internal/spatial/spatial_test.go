package spatial_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/internal/spatial"
)

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(a, b float64) bool { return math.Abs(a-b) < 1e-13 })
}

func TestSincosAgreesWithMathAndIsExactAtQuarters(t *testing.T) {
	for i := -3000; i <= 3000; i++ {
		turns := float64(i) / 1000
		sin, cos := spatial.Sincos(turns)
		wantSin, wantCos := math.Sincos(2 * math.Pi * turns)
		if !near([]float64{sin, cos}, []float64{wantSin, wantCos}) || i%250 == 0 && sin*cos != 0 {
			t.Fatalf("%v turns give %v and %v", turns, sin, cos)
		}
	}
	if sin, cos := spatial.Sincos(math.MaxFloat64); sin != 0 || cos != 1 {
		t.Errorf("the largest angle gives %v and %v", sin, cos)
	}
}

func TestTransformsAgreeWithMathgl(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func() [3]float64 { return [3]float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()} }
	got, want := spatial.Rotation([4]float64{}), mgl64.Ident4()
	for range 10 {
		move, axis, w, p := draw(), draw(), r.NormFloat64(), draw()
		scale := [3]float64{0.5 + r.Float64(), 0.5 + r.Float64(), 0.5 + r.Float64()}
		got = got.Times(spatial.Translation(move)).
			Times(spatial.Rotation([4]float64{axis[0], axis[1], axis[2], w})).Times(spatial.Scaling(scale))
		want = want.Mul4(mgl64.Translate3D(move[0], move[1], move[2])).
			Mul4(mgl64.Quat{W: w, V: axis}.Normalize().Mat4()).Mul4(mgl64.Scale3D(scale[0], scale[1], scale[2]))
		point, wantPoint := got.Point(p), mgl64.TransformCoordinate(p, want)
		normal, wantNormal := got.Normal(p), want.Mat3().Inv().Transpose().Mul3x1(p).Normalize()
		if !near(got[:], want[:]) || !near(point[:], wantPoint[:]) || !near(normal[:], wantNormal[:]) {
			t.Fatalf("got %v, %v and %v\nwant %v, %v and %v", got, point, normal, want, wantPoint, wantNormal)
		}
	}
}
