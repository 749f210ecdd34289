package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// Camera is a view from Eye towards LookAt, with Y up.
type Camera struct {
	Eye, LookAt mgl64.Vec3
	// FieldOfView is the vertical angle in radians.
	FieldOfView float64
}

// Ray is a half-line. Direction has length 1.
type Ray struct {
	Origin, Direction mgl64.Vec3
}

// Ray is the line of sight through a point of a picture of the given size.
// (0, 0) is the picture's top left corner, so a pixel's centre is at a half.
func (c Camera) Ray(x, y float64, width, height int) Ray {
	forward, right := c.axes()
	sin, cos := geom.Sincos(geom.Mul(c.FieldOfView, 0.5))
	perPixel := 2 * sin / cos / float64(height)
	direction := forward.
		Add(right.Mul(geom.Mul(x-geom.Mul(float64(width), 0.5), perPixel))).
		Add(right.Cross(forward).Mul(geom.Mul(geom.Mul(float64(height), 0.5)-y, perPixel)))
	return Ray{Origin: c.Eye, Direction: direction.Unit().Array()}
}

// axes are the directions into and across the picture.
func (c Camera) axes() (forward, right geom.Vec3) {
	const least = 1e-9
	forward, right = geom.Vec3{X: 1}, geom.Vec3{X: 1} // right, for a camera that looks straight down
	if sight := geom.From(c.LookAt).Sub(geom.From(c.Eye)); sight.Len() > least {
		forward = sight.Unit()
	}
	if level := forward.Flat(); level.Len() > least {
		right = level.Unit().Right().At(0)
	}
	return forward, right
}

// Follow puts the camera behind an object, for the player to orbit.
func (s *Scene) Follow(o *Object) { s.aim(following, o) }

// FirstPerson puts the camera at an object's eyes, for the player to look round.
func (s *Scene) FirstPerson(o *Object) {
	s.aim(firstPerson, o)
	s.camera.pitch = 0
}

func (s *Scene) aim(mode cameraMode, o *Object) {
	r := &s.camera
	if r.mode != following {
		r.pitch = startPitch
	}
	r.mode, r.target, r.path, r.yaw, r.handled, s.unsettled = mode, o, nil, o.Facing(), false, true
}

// FreeCamera gives the keys to the camera, which flies from where it is at a
// speed in metres a second.
func (s *Scene) FreeCamera(speed float64) {
	s.fixCamera()
	r := &s.camera
	forward, _ := r.view().axes()
	r.yaw, r.pitch = geom.Facing(r.heading()), geom.Clamp(geom.Atan2(-forward.Y, forward.Flat().Len()), -maxPitch, maxPitch)
	r.mode, r.speed = free, speed
}

// SetEye fixes the camera at a point, looking at what it looked at before.
func (s *Scene) SetEye(eye mgl64.Vec3) {
	s.fixCamera()
	s.camera.eye = geom.From(eye)
}

// SetLookAt fixes the camera where it is, looking at a point.
func (s *Scene) SetLookAt(point mgl64.Vec3) {
	s.fixCamera()
	s.camera.lookAt = geom.From(point)
}

// SetFieldOfView sets the vertical angle, in radians.
func (s *Scene) SetFieldOfView(angle float64) { s.camera.fieldOfView = angle }

// fixCamera leaves the camera where it is now.
func (s *Scene) fixCamera() {
	view, r := s.ownCamera(), &s.camera
	r.mode, r.target, r.path, r.eye, r.lookAt = fixed, nil, nil, geom.From(view.Eye), geom.From(view.LookAt)
	s.unsettled = true
}

// ownCamera brings a following eye in front of any wall or hill between it and its target.
func (s *Scene) ownCamera() Camera {
	camera := s.camera.view()
	if s.camera.mode != following {
		return camera
	}
	centre, eye := geom.From(camera.LookAt), geom.From(camera.Eye)
	if ground, known := s.GroundAt(eye.X, eye.Z); known {
		eye.Y = max(eye.Y, min(centre.Y, ground+minEyeHeight))
	}
	boom, carrier := eye.Sub(centre), s.camera.target.Root()
	ray := geom.Ray{Origin: centre, Direction: boom.Unit()}
	_, distance := s.cast(ray, boom.Len()+wallGap, false, func(wall *Object) bool {
		extent := wall.extent()
		if wall.model() == nil || 2*max(extent.X, extent.Z) < wallWidth || wall.Root() == carrier {
			return false
		}
		shape := wall.shape()
		inside, _ := shape.Hit(ray, 0)
		return inside > 0
	})
	if room := max(distance-wallGap, geom.Mul(distance, 0.5)); distance > 0 && room < boom.Len() {
		eye = ray.At(room)
	}
	camera.Eye = eye.Array()
	return camera
}
