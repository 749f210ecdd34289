package dis

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis/pdu"
)

var monterey = Origin{36.6, -121.9, 20}

func near(t *testing.T, what string, got, want mgl64.Vec3, within float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func anyVector(r *rand.Rand, size float64) mgl64.Vec3 {
	return mgl64.Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.Mul(size)
}

func TestTheEllipsoidIsWGS84(t *testing.T) {
	for origin, want := range map[Origin]mgl64.Vec3{
		{0, 0, 0}: {6378137, 0, 0}, {0, 90, 100}: {0, 6378237, 0}, {90, 0, 0}: {0, 0, 6356752.3142}, {45, 0, 0}: {4517590.8788, 0, 4487348.4089},
	} {
		near(t, origin.String(), mgl64.Vec3(origin.Geocentric()), want, 1e-3)
		back := Geodetic(origin.Geocentric())
		near(t, "its way back", mgl64.Vec3(back.Geocentric()), want, 1e-3)
	}
}

func TestXIsEastYIsUpAndZIsSouth(t *testing.T) {
	for _, o := range []Origin{monterey, {-33.9, 151.2, 0}, {}} {
		f := newFrame(o)
		toward := func(other Origin) mgl64.Vec3 { return f.point(other.Geocentric()).Normalize() }
		near(t, "east", toward(Origin{o.Latitude, o.Longitude + 1e-4, o.Height}), axisX, 1e-5)
		near(t, "up", toward(Origin{o.Latitude, o.Longitude, o.Height + 10}), axisY, 1e-5)
		near(t, "south", toward(Origin{o.Latitude - 1e-4, o.Longitude, o.Height}), axisZ, 1e-5)
	}
}

// The matrix is the standard's, whose columns are a body's front, right and bottom.
func TestEulerAnglesGiveTheBodysAxesAndComeBack(t *testing.T) {
	r, f := rand.New(rand.NewPCG(1, 2)), newFrame(monterey)
	for i := range 500 {
		angles := narrow(anyVector(r, 2))
		if i%10 == 0 {
			angles[1] = math.Pi / 2
		}
		sp, cp := math.Sincos(float64(angles[0]))
		st, ct := math.Sincos(float64(angles[1]))
		sf, cf := math.Sincos(float64(angles[2]))
		q := f.rotation(angles)
		near(t, "front", f.toEarth.Rotate(q.Rotate(axisX)), mgl64.Vec3{ct * cp, ct * sp, -st}, 1e-9)
		near(t, "top", f.toEarth.Rotate(q.Rotate(axisY)), mgl64.Vec3{cf*st*cp + sf*sp, cf*st*sp - sf*cp, cf * ct}.Mul(-1), 1e-9)
		near(t, "the turn to its angles", between(q, f.rotation(f.euler(q))), mgl64.Vec3{}, 1e-6)
	}
}

// Each model is checked against small steps of its definition, in geocentric coordinates.
func TestTheNineModelsOfDeadReckoning(t *testing.T) {
	r, f := rand.New(rand.NewPCG(3, 4)), newFrame(monterey)
	const seconds, steps = 3.0, 3000
	for model, name := range []string{"other", "static", "FPW", "RPW", "RVW", "FVW", "FPB", "RPB", "RVB", "FVB", "unknown"} {
		for _, spin := range []float64{0, 1e-7, 1e-3, 0.7} {
			s := &pdu.EntityState{
				Algorithm: pdu.Algorithm(model), Location: f.location(anyVector(r, 1000)), Orientation: narrow(anyVector(r, 1)),
				Velocity: narrow(anyVector(r, 50)), Acceleration: narrow(anyVector(r, 5)), AngularVelocity: narrow(anyVector(r, spin)),
			}
			at, body, v := mgl64.Vec3(s.Location), fromEuler(widen(s.Orientation).Elem()), widen(s.Velocity)
			for step := 0; step < steps && len(name) == 3; step++ {
				const dt = seconds / steps
				half := func() {
					if name[0] == 'R' {
						body = body.Mul(turn(widen(s.AngularVelocity).Mul(dt / 2)))
					}
					if name[1] == 'V' {
						v = v.Add(widen(s.Acceleration).Mul(dt / 2))
					}
				}
				if half(); name[2] == 'B' {
					at = at.Add(body.Rotate(v).Mul(dt))
				} else {
					at = at.Add(v.Mul(dt))
				}
				half()
			}
			c := f.course(s)
			got := c.after(seconds)
			near(t, name, got.Position, f.point(pdu.Location(at)), 1e-3)
			near(t, name+"'s front", f.toEarth.Rotate(got.Rotation.Rotate(axisX)), body.Rotate(axisX), 1e-6)
			near(t, name+"'s right", f.toEarth.Rotate(got.Rotation.Rotate(axisZ)), body.Rotate(axisY), 1e-6)
			s.Appearance = pdu.Frozen
			c = f.course(s)
			near(t, "frozen "+name, c.after(seconds).Position, f.point(s.Location), 0)
		}
	}
}

func TestOriginsAsPeopleWriteThem(t *testing.T) {
	for text, ok := range map[string]bool{
		"36.6,-121.9,20": true, "  36.6, -121.9 , 20  ": true, "36.6": false, "91,0": false, "0,181": false, "NaN,0": false, "1,2,3,4": false, "36,6,-121,9": false,
	} {
		if got, err := ParseOrigin(text); (err == nil) != ok || ok && got != monterey {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func FuzzParseOrigin(f *testing.F) {
	f.Add("36.6,-121.9,20")
	f.Fuzz(func(t *testing.T, text string) {
		if o, err := ParseOrigin(text); err == nil {
			frame := newFrame(o)
			near(t, "the origin", frame.point(o.Geocentric()), mgl64.Vec3{}, 1e-6)
		}
	})
}
