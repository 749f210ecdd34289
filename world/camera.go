package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Ray is a half-line. Direction has length 1.
type Ray struct {
	Origin, Direction mgl64.Vec3
}

// Ray is the line of sight through a point of a picture of the given size.
// (0, 0) is the picture's top left corner, so a pixel's centre is at a half.
func (c Camera) Ray(x, y float64, width, height int) Ray {
	forward, right, top := c.axes()
	perPixel := 2 * math.Tan(c.FieldOfView/2) / float64(height)
	direction := forward.
		Add(right.Mul((x - float64(width)/2) * perPixel)).
		Add(top.Mul((float64(height)/2 - y) * perPixel))
	return Ray{Origin: c.Eye, Direction: direction.Normalize()}
}

// axes are the directions into, across and up the picture.
func (c Camera) axes() (forward, right, top mgl64.Vec3) {
	forward = front
	if sight := c.LookAt.Sub(c.Eye); sight.Len() > 1e-9 {
		forward = sight.Normalize()
	}
	right = front // for a camera that looks straight down
	if across := forward.Cross(up); across.Len() > 1e-9 {
		right = across.Normalize()
	}
	return forward, right, right.Cross(forward)
}

// rig places the camera: in orbit round a target, or fixed if there is none.
type rig struct {
	target               *Object
	yaw, pitch, distance float64
	// handled is set once the player walks or turns. Until then the camera
	// stays behind a target that is turned, so a world can choose its first view.
	handled bool
	fixed   Camera
}

func newRig() rig {
	r := rig{pitch: startPitch, distance: startRange}
	r.fixed = r.orbit(mgl64.Vec3{0, headHeight, 0})
	return r
}

func (r *rig) view() Camera {
	if r.target == nil {
		return r.fixed
	}
	return r.orbit(r.target.position.Add(up.Mul(headHeight * r.target.scale.Y())))
}

func (r *rig) orbit(centre mgl64.Vec3) Camera {
	sin, cos := math.Sincos(r.pitch)
	back := Turn(r.yaw).Rotate(mgl64.Vec3{-cos, sin, 0})
	eye := centre.Add(back.Mul(r.distance))
	eye[1] = max(eye[1], min(centre[1], minEyeHeight))
	return Camera{Eye: eye, LookAt: centre, FieldOfView: fieldOfView}
}

func (r *rig) steer(in Input) {
	if r.target == nil {
		return
	}
	r.handled = r.handled || in.walks() || in.Yaw != 0
	r.yaw = math.Remainder(r.yaw+in.Yaw, 2*math.Pi)
	r.pitch = mgl64.Clamp(r.pitch+in.Pitch, minPitch, maxPitch)
	r.distance = mgl64.Clamp(r.distance*math.Pow(zoomPerStep, in.Zoom), minRange, maxRange)
}

// fix leaves the camera where it is now.
func (r *rig) fix() {
	r.fixed, r.target = r.view(), nil
}

// view is the rig's, with a following eye brought in front of any wall between
// it and its target.
func (s *Scene) view() Camera {
	camera := s.camera.view()
	if s.camera.target == nil {
		return camera
	}
	boom := camera.Eye.Sub(camera.LookAt)
	ray, length := Ray{Origin: camera.LookAt, Direction: boom.Normalize()}, boom.Len()
	for _, wall := range s.near(&s.solids, camera.LookAt, length+wallGap) {
		size := scaled(wall.body.Size, wall.scale)
		if wall.model() == nil || max(size.X(), size.Z()) < wallWidth {
			continue
		}
		half := level(flat(size)).Mul(0.5)
		distance := ray.seenFrom(wall.position, wall.rotation).Box(half.Mul(-1), size.Sub(half))
		if room := max(distance-wallGap, distance/2); distance > 0 && room < length {
			length, camera.Eye = room, camera.LookAt.Add(ray.Direction.Mul(room))
		}
	}
	return camera
}

// Follow puts the camera behind an object, for the player to orbit.
func (s *Scene) Follow(o *Object) {
	s.camera.target, s.camera.yaw, s.camera.handled = o, o.Facing(), false
}

// SetEye fixes the camera at a point, looking at what it looked at before.
func (s *Scene) SetEye(eye mgl64.Vec3) {
	s.camera.fix()
	s.camera.fixed.Eye = eye
}

// SetLookAt fixes the camera where it is, looking at a point.
func (s *Scene) SetLookAt(point mgl64.Vec3) {
	s.camera.fix()
	s.camera.fixed.LookAt = point
}
