package dis

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis/pdu"
)

// The WGS 84 ellipsoid.
const (
	equatorRadius = 6378137.0
	flattening    = 1 / 298.257223563
	eccentricity2 = flattening * (2 - flattening)
)

// Origin is where on Earth a world's 0, 0, 0 lies, in degrees and in metres above the
// ellipsoid.
type Origin struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Height    float64 `json:"height"`
}

// ParseOrigin reads LATITUDE,LONGITUDE[,HEIGHT].
func ParseOrigin(text string) (Origin, error) {
	var n [3]float64
	parts := strings.SplitN(text, ",", len(n))
	ok := len(parts) >= 2
	for i, part := range parts {
		var err error
		n[i], err = strconv.ParseFloat(strings.TrimSpace(part), 64)
		ok = ok && err == nil
	}
	if o := (Origin{n[0], n[1], n[2]}); ok && o.valid() {
		return o, nil
	}
	return Origin{}, fmt.Errorf("%.60q is not a place: give degrees north, degrees east and perhaps metres, as in 36.6,-121.9,20", text)
}

func (o Origin) valid() bool {
	return math.Abs(o.Latitude) <= 90 && math.Abs(o.Longitude) <= 180 && math.Abs(o.Height) <= maxHeight
}

func (o Origin) String() string {
	return fmt.Sprintf("%.6f,%.6f,%.0f", o.Latitude, o.Longitude, o.Height)
}

// Geocentric is its location as PDUs give it.
func (o Origin) Geocentric() pdu.Location {
	sinLat, cosLat := math.Sincos(mgl64.DegToRad(o.Latitude))
	sinLon, cosLon := math.Sincos(mgl64.DegToRad(o.Longitude))
	n := primeVertical(sinLat)
	return pdu.Location{(n + o.Height) * cosLat * cosLon, (n + o.Height) * cosLat * sinLon, (n*(1-eccentricity2) + o.Height) * sinLat}
}

func primeVertical(sinLat float64) float64 {
	return equatorRadius / math.Sqrt(1-eccentricity2*sinLat*sinLat)
}

// Geodetic is the origin that would be at a location.
func Geodetic(at pdu.Location) Origin {
	across, latitude := math.Hypot(at[0], at[1]), 0.0
	for range 6 { // each gains two digits
		sin := math.Sin(latitude)
		latitude = math.Atan2(at[2]+eccentricity2*primeVertical(sin)*sin, across)
	}
	sin, cos := math.Sincos(latitude)
	height := across*cos + at[2]*sin - equatorRadius*equatorRadius/primeVertical(sin)
	return Origin{mgl64.RadToDeg(latitude), mgl64.RadToDeg(math.Atan2(at[1], at[0])), height}
}

// frame lays a world on the plane that touches the Earth at its origin, with X east,
// Y up and Z south. It is rigid, so predictions are the same on either side.
type frame struct {
	origin mgl64.Vec3
	// toEarth turns the world's axes into the Earth's.
	toEarth mgl64.Quat
}

var (
	axisX, axisY, axisZ = mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}
	// toBody turns an object's front, top and right into a DIS body's X, -Z and Y.
	toBody = mgl64.QuatRotate(-math.Pi/2, axisX)
)

func newFrame(o Origin) frame {
	// An entity that heads north on the level has these angles.
	north := fromEuler(mgl64.DegToRad(o.Longitude), -mgl64.DegToRad(o.Latitude)-math.Pi/2, 0)
	return frame{mgl64.Vec3(o.Geocentric()), north.Mul(toBody).Mul(mgl64.QuatRotate(-math.Pi/2, axisY))}
}

func (f *frame) point(at pdu.Location) mgl64.Vec3 {
	return f.toEarth.Conjugate().Rotate(mgl64.Vec3(at).Sub(f.origin))
}

func (f *frame) location(p mgl64.Vec3) pdu.Location {
	return pdu.Location(f.toEarth.Rotate(p).Add(f.origin))
}

func (f *frame) direction(v pdu.Vector) mgl64.Vec3 { return f.toEarth.Conjugate().Rotate(widen(v)) }

func (f *frame) vector(v mgl64.Vec3) pdu.Vector { return narrow(f.toEarth.Rotate(v)) }

func (f *frame) rotation(euler pdu.Vector) mgl64.Quat {
	return f.toEarth.Conjugate().Mul(fromEuler(widen(euler).Elem())).Mul(toBody)
}

func (f *frame) euler(q mgl64.Quat) pdu.Vector {
	body := f.toEarth.Mul(q).Mul(toBody.Conjugate())
	front := body.Rotate(axisX)
	psi, theta := math.Atan2(front[1], front[0]), math.Atan2(-front[2], math.Hypot(front[0], front[1]))
	// The roll is whatever is left, which holds too where psi is arbitrary: along the Earth's axis.
	roll := fromEuler(psi, theta, 0).Conjugate().Mul(body)
	return narrow(mgl64.Vec3{psi, theta, math.Remainder(2*math.Atan2(roll.V[0], roll.W), 2*math.Pi)})
}

func fromEuler(psi, theta, phi float64) mgl64.Quat {
	return mgl64.QuatRotate(psi, axisZ).Mul(mgl64.QuatRotate(theta, axisY)).Mul(mgl64.QuatRotate(phi, axisX))
}

func widen(v pdu.Vector) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func narrow(v mgl64.Vec3) pdu.Vector { return pdu.Vector{float32(v[0]), float32(v[1]), float32(v[2])} }
