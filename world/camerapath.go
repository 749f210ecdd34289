package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// Shot is where the camera is at a time, in seconds from the start of its path.
type Shot struct {
	Time        float64
	Eye, LookAt mgl64.Vec3
}

type cameraPath struct {
	shots []Shot
	ticks uint64
}

// FlyCamera takes the camera along a smooth curve through one or more shots, in
// order of time. If the first is later than zero it starts from where it is. It
// stays at the last, and reports CameraArrived.
func (s *Scene) FlyCamera(shots []Shot) {
	s.fixCamera()
	r := &s.camera
	if shots = slices.Clone(shots); shots[0].Time > 0 {
		shots = slices.Insert(shots, 0, Shot{Eye: r.eye.Array(), LookAt: r.lookAt.Array()})
	}
	r.mode, r.path = onPath, &cameraPath{shots: shots}
	r.eye, r.lookAt = geom.From(shots[0].Eye), geom.From(shots[0].LookAt)
}

func (s *Scene) advanceCamera() {
	r := &s.camera
	r.path.ticks++
	shots, now := r.path.shots, float64(r.path.ticks)/TickRate
	next := slices.IndexFunc(shots, func(shot Shot) bool { return shot.Time > now })
	if next < 0 {
		last := shots[len(shots)-1]
		r.mode, r.path, r.eye, r.lookAt = fixed, nil, geom.From(last.Eye), geom.From(last.LookAt)
		s.report(Event{Kind: CameraArrived})
		return
	}
	r.eye = curve(shots, next, now, func(shot Shot) mgl64.Vec3 { return shot.Eye })
	r.lookAt = curve(shots, next, now, func(shot Shot) mgl64.Vec3 { return shot.LookAt })
}

// curve is a Hermite spline through a point of each shot, at a time before
// shots[next]. It starts and ends at rest, and two shots at one time are a cut.
func curve(shots []Shot, next int, now float64, point func(Shot) mgl64.Vec3) geom.Vec3 {
	at := func(i int) geom.Vec3 { return geom.From(point(shots[i])) }
	span := shots[next].Time - shots[next-1].Time
	pace := func(i int) geom.Vec3 {
		if i == 0 || i == len(shots)-1 || shots[i-1].Time == shots[i].Time || shots[i].Time == shots[i+1].Time {
			return geom.Vec3{}
		}
		return at(i + 1).Sub(at(i - 1)).Mul(span / (shots[i+1].Time - shots[i-1].Time))
	}
	t, way, leaving, arriving := (now-shots[next-1].Time)/span, at(next).Sub(at(next-1)), pace(next-1), pace(next)
	square, cube := way.Mul(3).Sub(leaving.Mul(2)).Sub(arriving), leaving.Add(arriving).Sub(way.Mul(2))
	return confined(at(next - 1).Add(leaving.Add(square.Add(cube.Mul(t)).Mul(t)).Mul(t)))
}
