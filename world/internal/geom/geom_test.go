package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestAnglesAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		angle := random.NormFloat64() * math.Pow(10, 8*random.Float64()-2)
		sin, cos := Sincos(angle)
		if math.Abs(sin-math.Sin(angle)) > 1e-15 || math.Abs(cos-math.Cos(angle)) > 1e-15 {
			t.Fatalf("Sincos(%v) is %v, %v", angle, sin, cos)
		}
		y, x := random.NormFloat64(), angle
		if got := Atan2(y, x); math.Abs(got-math.Atan2(y, x)) > 1e-15 {
			t.Fatalf("Atan2(%v, %v) is %v", y, x, got)
		}
	}
}

func TestTheAxesHaveExactFacings(t *testing.T) {
	for direction, want := range map[Vec2]float64{{1, 0}: 0, {0, -1}: math.Pi / 2, {-1, 0}: math.Pi, {0, 1}: -math.Pi / 2, {}: 0} {
		if got := Facing(direction); got != want {
			t.Errorf("the facing of %v is %v, want %v", direction, got, want)
		}
	}
}

func TestRotationsAgreeWithMathgl(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	vector := func() Vec3 { return Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for range 1000 {
		a, b, v, angle := vector().Unit(), vector().Unit(), vector(), random.NormFloat64()*3
		q := About(a, angle).Mul(About(b, 1))
		want := From(mgl64.QuatRotate(angle, a.Array()).Mul(mgl64.QuatRotate(1, b.Array())).Rotate(v.Array()))
		if got := q.Rotate(v); got.Sub(want).Len() > 1e-13 || q.Inverse().Rotate(got).Sub(v).Len() > 1e-13 {
			t.Fatalf("%v turns %v to %v, want %v", q, v, got, want)
		}
		direction := a.Flat().Unit()
		if got := Towards(direction).Front(); got.Sub(direction.At(0)).Len() > 1e-14 {
			t.Fatalf("Towards(%v) faces %v", direction, got)
		}
		box := Box{v, v}.With(b)
		turned := box.Rotated(q)
		if corner := q.Rotate(Vec3{v.X, b.Y, v.Z}); turned.With(corner).Max.Sub(turned.Max).Len() > 1e-13 {
			t.Fatalf("%v leaves out %v", turned, corner)
		}
	}
}
