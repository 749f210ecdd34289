package world

import (
	"math"

	"paranode/world/internal/geom"
)

type cameraMode uint8

const (
	fixed cameraMode = iota
	following
	firstPerson
	free
	onPath
)

// rig is what places the camera.
type rig struct {
	mode        cameraMode
	fieldOfView float64
	// eye and lookAt are the view in the modes that have no target.
	eye, lookAt geom.Vec3
	target      *Object
	// A positive pitch looks down.
	yaw, pitch, distance float64
	// handled is set once the player walks or turns. Until then the camera
	// stays behind a target that is turned, so a world can choose its first view.
	handled bool
	speed   float64
	path    *cameraPath
}

func newRig() rig {
	r := rig{pitch: startPitch, distance: startRange, fieldOfView: DefaultFieldOfView, lookAt: geom.Vec3{Y: defaultGait.Height}}
	r.eye = r.lookAt.Sub(r.gaze().Mul(r.distance))
	return r
}

// gaze is the direction that yaw and pitch give.
func (r *rig) gaze() geom.Vec3 {
	sin, cos := geom.Sincos(r.pitch)
	return geom.Turn(r.yaw).Rotate(geom.Vec3{X: cos, Y: -sin})
}

func (r *rig) view() Camera {
	eye, lookAt := r.eye, r.lookAt
	switch r.mode {
	case following:
		lookAt = r.target.position.Add(geom.Vec3{Y: r.target.height()})
		eye = lookAt.Sub(r.gaze().Mul(r.distance))
	case firstPerson:
		eye = r.target.position.Add(geom.Vec3{Y: geom.Mul(r.target.height(), eyeLevel)})
		fallthrough
	case free:
		lookAt = eye.Add(r.gaze().Mul(startRange))
	}
	return Camera{Eye: eye.Array(), LookAt: lookAt.Array(), FieldOfView: r.fieldOfView}
}

// focus is where the camera draws attention to.
func (r *rig) focus() geom.Vec3 {
	if r.target != nil {
		return r.target.position
	}
	return r.eye
}

// heading is the direction on the ground that is up the picture.
func (r *rig) heading() geom.Vec2 {
	if r.target != nil || r.mode == free {
		return geom.Turn(r.yaw).Front().Flat()
	}
	_, right := r.view().axes()
	return right.Flat().Right().Mul(-1)
}

// turned is told of each object that a script turns.
func (r *rig) turned(o *Object) {
	if r.target == o && (!r.handled || r.mode == firstPerson) {
		r.yaw = o.Facing()
	}
}

// moveCamera takes one tick's input, and reports whether the keys were the camera's.
func (s *Scene) moveCamera(in Input) bool {
	r := &s.camera
	if r.mode == onPath {
		s.advanceCamera()
		return false
	}
	if r.mode == fixed {
		return false
	}
	lowest := -maxPitch
	if r.mode == following {
		lowest = minPitch
		if zoom := 1 + geom.Mul(zoomPerStep, math.Abs(in.Zoom)); in.Zoom > 0 {
			r.distance = max(r.distance/zoom, minRange)
		} else {
			r.distance = min(geom.Mul(r.distance, zoom), maxRange)
		}
	}
	r.handled = r.handled || in.moves() || in.Yaw != 0
	r.yaw, r.pitch = geom.Wrap(r.yaw+in.Yaw), geom.Clamp(r.pitch+in.Pitch, lowest, maxPitch)
	if r.mode != free {
		return false
	}
	way := r.gaze().Mul(in.Forward).Add(r.heading().Right().Mul(in.Right).At(in.Up))
	r.eye = confined(r.eye.Add(way.Mul(r.speed / TickRate / max(1, way.Len()))))
	return true
}
