package wire

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
)

func TestBothEndsKeepTheSameState(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	vector := func(size float64) mgl64.Vec3 {
		return mgl64.Vec3{2*random.Float64() - 1, 2*random.Float64() - 1, 2*random.Float64() - 1}.Mul(size)
	}
	var sent, got State
	for stamp := range int64(5000) {
		size := []float64{1, 1e3, 1e9}[random.IntN(3)]
		c := reckon.Course{Spin: vector(5), Floored: stamp%3 == 0, Floor: -size, Motion: reckon.Motion{
			Position: vector(1000 * size), Velocity: vector(size), Rotation: reckon.Unit(mgl64.Quat{W: random.Float64() - 0.5, V: vector(1)}),
		}}
		style := Style{Rough: stamp%2 == 0}
		r := Reader{Rest: Buffer(nil).Motion(300, &sent, 1000*stamp, &c, style)}
		tag, handle := r.Byte(), r.Any()
		r.Motion(tag, &got, 1000*stamp)
		if r.Err != nil || len(r.Rest) > 0 || handle != 300 || got != sent {
			t.Fatalf("%v: %v and %v", r.Err, sent, got)
		}
		back, slack := got.Course(), map[bool]float64{false: 0.0015, true: 0.015}[style.Rough]
		if reckon.Distance(back.Position, c.Position) > slack || !style.Rough && reckon.Angle(back.Rotation, c.Rotation) > 0.0015 {
			t.Fatalf("%v came back as %v", c, back)
		}
	}
}

func TestAWalkersTurnTakesSixBytes(t *testing.T) {
	var s State
	c := reckon.Course{Motion: reckon.Motion{Position: mgl64.Vec3{1e9, 7, 0}, Velocity: mgl64.Vec3{4, 0, 0}, Rotation: mgl64.QuatIdent()}}
	Buffer(nil).Motion(84, &s, 0, &c, Style{})
	c.Position, c.Velocity = mgl64.Vec3{1e9 + 3.9, 7, 0.1}, mgl64.Vec3{0, 0, 4}
	c.Rotation = reckon.Heading(c.Velocity)
	if b := Buffer(nil).Motion(84, &s, 1000, &c, Style{Rough: true}); len(b) != 6 {
		t.Errorf("% x", b)
	}
}

func FuzzCourse(f *testing.F) {
	f.Add([]byte{0xfe, 0, 0x0f, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13})
	f.Fuzz(func(t *testing.T, data []byte) {
		s := (&Reader{Rest: data}).Course()
		c := s.Course()
		if m := c.After(5); m.Position != m.Sane().Position || m.Rotation != m.Sane().Rotation {
			t.Fatal(m)
		}
	})
}
