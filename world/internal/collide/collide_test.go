package collide

import (
	"math"
	"math/rand/v2"
	"testing"

	"paranode/world/internal/geom"
	"paranode/world/internal/terrain"
)

var (
	person = Body{Radius: 0.35, Height: 1.8, Climber: terrain.Climber{Step: 0.5, Rise: 1}}
	plane  = &terrain.Field{TileSize: 64}
)

func spaceOf(shapes ...Shape) *Space {
	s := &Space{}
	s.Reset(person, plane, geom.Vec2{}, geom.Around(geom.Vec2{}, 100).Between(-100, 100))
	for i := range shapes {
		s.Add(&shapes[i], int32(i))
	}
	return s
}

// cube is the triangles of a unit box on its base.
func cube() *Mesh {
	at := func(i int) [3]float32 { return [3]float32{float32(i&1) - 0.5, float32(i >> 2), float32(i>>1&1) - 0.5} }
	var triangles []Triangle
	for _, f := range boxFaces {
		triangles = append(triangles, Triangle{at(f[0]), at(f[1]), at(f[2])}, Triangle{at(f[0]), at(f[2]), at(f[3])})
	}
	return NewMesh(triangles)
}

func randomShape(random *rand.Rand) Shape {
	spread := func(r float64) geom.Vec3 {
		return geom.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}.Mul(r)
	}
	s := Shape{
		Form: []Form{Box, Box, Cylinder, Triangles}[random.IntN(4)], Mesh: cube(), Size: spread(3),
		Base: spread(8).Sub(geom.Vec3{X: 4, Y: 1, Z: 4}).Times(geom.Vec3{X: 1, Y: 0.3, Z: 1}), Rotation: geom.Turn(random.Float64() * 7),
	}
	if s.Form != Cylinder && random.IntN(2) == 0 {
		s.Rotation = geom.About(spread(2).Sub(geom.Vec3{X: 1, Y: 1, Z: 1}).Unit(), random.Float64()*3)
	}
	return s
}

// depth is how far a point is inside a shape, worked out with none of the code
// under test. The meshes are boxes.
func depth(s *Shape, p geom.Vec3) float64 {
	p = s.Rotation.Inverse().Rotate(p.Sub(s.Base))
	sideways := min(s.Size.X/2-math.Abs(p.X), s.Size.Z/2-math.Abs(p.Z))
	if s.Form == Cylinder {
		sideways = max(s.Size.X, s.Size.Z)/2 - p.Flat().Len()
	}
	return min(sideways, p.Y, s.Size.Y-p.Y)
}

// deepest samples a cylinder between two heights above feet.
func deepest(shapes []Shape, feet geom.Vec3, radius, low, high float64) float64 {
	worst := math.Inf(-1)
	for i := range shapes {
		for spoke := range 25 {
			rim := geom.Turn(float64(spoke) * math.Pi / 12).Front().Mul(radius * min(1, float64(spoke)))
			for level := range 9 {
				worst = max(worst, depth(&shapes[i], feet.Add(rim).Add(geom.Vec3{Y: low + (high-low)*float64(level)/8})))
			}
		}
	}
	return worst
}

func TestAWalkAmongAnyShapesNeverEntersOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	stopped, climbed := 0, 0
	for round := range 300 {
		shapes := make([]Shape, 8)
		for i := range shapes {
			shapes[i] = randomShape(random)
		}
		s, feet, way := spaceOf(shapes...), geom.Vec3{X: -8}, geom.Vec2{}
		for stride := range 200 {
			if stride%20 == 0 {
				way = geom.Vec2{X: random.NormFloat64(), Z: random.NormFloat64()}.Mul(2).Sub(feet.Flat()).Unit()
			}
			to := s.Stride(feet, way.Mul(s.MaxStride()), true)
			if to.Feet.Y = to.Floor.Height; stride%50 == 0 {
				ceiling, _ := s.Ceiling(to.Feet)
				to.Feet.Y = min(ceiling, to.Feet.Y+1)
			}
			// A ramp may rise within the circle by its slope.
			if d := deepest(shapes, to.Feet, s.Radius, s.Step+s.Radius*s.Rise, s.Height); d > 3*rim {
				t.Fatalf("round %d: a stride from %v to %+v ends %v deep", round, feet, to, d)
			}
			if feet = to.Feet; to.Stopped {
				stopped++
			} else if to.Floor.Height > 0 {
				climbed++
			}
		}
	}
	if stopped < 1000 || climbed < 1000 {
		t.Errorf("only %d strides were stopped, and %d were off the ground", stopped, climbed)
	}
}

func TestNothingStopsABodyWithoutTouchingIt(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 7))
	for round := range 500 {
		shapes := []Shape{randomShape(random)}
		shapes[0].Size = shapes[0].Size.Add(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})
		s, from := spaceOf(shapes...), geom.Vec3{X: -9, Z: shapes[0].Base.Z + random.NormFloat64()}
		at, arrived := s.Reach(from, geom.Vec2{X: 9, Z: from.Z}, 99)
		if !arrived && deepest(shapes, at.Feet, s.Radius+0.3, 0, s.Height+s.Step) < -0.2 {
			t.Fatalf("round %d: stopped at %+v by %+v", round, at, shapes[0])
		}
		entered := false
		for x := -9.0; x < 9; x += 0.2 {
			entered = entered || deepest(shapes, geom.Vec3{X: x, Z: from.Z}, s.Radius, 0, s.Height) > 0
		}
		if entered && !s.Touches(from, geom.Vec3{X: 9, Z: from.Z}, 0) || s.Touches(from, from, 0.1) {
			t.Fatalf("round %d: Touches is wrong about %+v", round, shapes[0])
		}
	}
}

func TestRaysAgreeWithSmallSteps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 7))
	for round := range 400 {
		shape := randomShape(random)
		shape.Size = shape.Size.Add(geom.Vec3{X: 0.2, Y: 0.2, Z: 0.2})
		origin := geom.Vec3{X: 9, Y: 4 * random.NormFloat64(), Z: 4 * random.NormFloat64()}
		ray := geom.Ray{Origin: origin, Direction: shape.Base.Add(geom.Vec3{Y: random.Float64(), Z: random.NormFloat64()}).Sub(origin).Unit()}
		got, _ := shape.Hit(ray, 30)
		for d := 0.0; d < min(got-0.01, 30); d += 0.005 {
			if depth(&shape, ray.At(d)) > 0 {
				t.Fatalf("round %d: the ray is in %+v at %v, but hits at %v", round, shape, d, got)
			}
		}
		if got <= 30 && math.Abs(depth(&shape, ray.At(got))) > 1e-3 {
			t.Fatalf("round %d: the hit at %v is not on %+v", round, got, shape)
		}
	}
}

func TestStepsAndSlopesAreClimbedUpToTheirLimits(t *testing.T) {
	for _, form := range []Form{Box, Triangles} {
		ledge := func(height float64) Shape {
			return Shape{Form: form, Mesh: cube(), Base: geom.Vec3{X: 5}, Rotation: geom.Identity, Size: geom.Vec3{X: 8, Y: height, Z: 9}}
		}
		ramp := func(degrees float64) Shape {
			tilt := geom.About(geom.Vec3{Z: 1}, degrees*math.Pi/180)
			return Shape{Form: form, Mesh: cube(), Base: tilt.Rotate(geom.Vec3{Y: -1}).Add(geom.Vec3{X: 1}), Rotation: tilt, Size: geom.Vec3{X: 40, Y: 1, Z: 9}}
		}
		roof := ledge(1)
		roof.Base.Y = 2
		for name, c := range map[string]struct {
			shapes []Shape
			want   float64 // NaN for a walk that fails
		}{
			"a step": {[]Shape{ledge(0.5)}, 0.5}, "a ledge": {[]Shape{ledge(0.51)}, math.NaN()},
			"a slope": {[]Shape{ramp(44)}, 4 * math.Tan(44*math.Pi/180)}, "a cliff": {[]Shape{ramp(46)}, math.NaN()},
			"under a roof": {[]Shape{ledge(0.2), roof}, 0.2}, "no headroom": {[]Shape{ledge(0.3), roof}, math.NaN()},
		} {
			at, arrived := spaceOf(c.shapes...).Reach(geom.Vec3{X: -1}, geom.Vec2{X: 5}, 0)
			if arrived == math.IsNaN(c.want) || arrived && math.Abs(at.Feet.Y-c.want) > 1e-6 {
				t.Errorf("form %d, %s: got to %+v, want a height of %v", form, name, at, c.want)
			}
		}
	}
}

func TestTheWayOutOfAWideSlabIsUp(t *testing.T) {
	slab := Shape{Rotation: geom.Identity, Size: geom.Vec3{X: 50, Y: 1, Z: 50}}
	if got, found := spaceOf(slab).Refuge(geom.Vec3{}, 30); !found || got != (geom.Vec3{Y: 1}) {
		t.Errorf("the refuge is %v, %v", got, found)
	}
}

func TestReachMissesNoHoleBetweenStrides(t *testing.T) {
	for gap, want := range map[float64]bool{0.65: true, 0.72: false} {
		for start := 0.0; start < 0.25; start += 0.03 {
			s := spaceOf(
				Shape{Base: geom.Vec3{X: -2}, Size: geom.Vec3{X: 4, Y: 5, Z: 4}, Rotation: geom.Identity},
				Shape{Base: geom.Vec3{X: 2 + gap}, Size: geom.Vec3{X: 4, Y: 5, Z: 4}, Rotation: geom.Identity},
			)
			if _, ok := s.Reach(geom.Vec3{X: start - 2, Y: 5}, geom.Vec2{X: 2}, 1); ok != want {
				t.Errorf("over a gap of %g from %g: %v", gap, start, ok)
			}
		}
	}
}
