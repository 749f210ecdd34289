package editor

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/ui"
)

var up = mgl64.Vec3{0, 1, 0}

// camera flies freely. Its yaw is a facing, and a positive pitch looks down.
type camera struct {
	eye        mgl64.Vec3
	yaw, pitch float64
}

func cameraAt(view world.Camera) camera {
	gaze := view.LookAt.Sub(view.Eye)
	c := camera{eye: view.Eye}
	c.turn(math.Atan2(-gaze[2], gaze[0]), math.Atan2(-gaze[1], math.Hypot(gaze[0], gaze[2])))
	return c
}

func (c *camera) turn(yaw, pitch float64) {
	c.yaw, c.pitch = c.yaw+yaw, mgl64.Clamp(c.pitch+pitch, -maxPitch, maxPitch)
}

func level(facing float64) mgl64.Vec3 { return mgl64.Vec3{math.Cos(facing), 0, -math.Sin(facing)} }

func (c *camera) gaze() mgl64.Vec3 {
	return level(c.yaw).Mul(math.Cos(c.pitch)).Sub(up.Mul(math.Sin(c.pitch)))
}

func (c *camera) right() mgl64.Vec3 { return level(c.yaw - math.Pi/2) }

func (c *camera) view() world.Camera {
	const focus = 10 // where shadows are sharpest
	return world.Camera{Eye: c.eye, LookAt: c.eye.Add(c.gaze().Mul(focus)), FieldOfView: world.DefaultFieldOfView}
}

func speedAt(altitude float64) float64 { return flySpeed + flyPerHeight*min(math.Abs(altitude), reach) }

// fly takes one tick. It keeps its height, so that looking down does not dive.
func (c *camera) fly(held []ui.Key, altitude float64) {
	var way mgl64.Vec3
	for _, key := range []struct {
		ui.Key
		way mgl64.Vec3
	}{{"w", level(c.yaw)}, {"s", level(c.yaw).Mul(-1)}, {"d", c.right()}, {"a", c.right().Mul(-1)}, {"e", up}, {"space", up}, {"q", up.Mul(-1)}} {
		if slices.Contains(held, key.Key) {
			way = way.Add(key.way)
		}
	}
	c.eye = c.eye.Add(way.Mul(speedAt(altitude) / world.TickRate / max(1, way.Len())))
}

func (e *Editor) altitude() float64 { return e.camera.eye[1] - e.groundUnder(e.camera.eye) }

func (e *Editor) groundUnder(p mgl64.Vec3) float64 {
	height, _ := e.stage.GroundAt(p[0], p[2])
	return height
}

// ray goes through the pointer.
func (e *Editor) ray() world.Ray {
	d := e.panels.tree.Display()
	return e.camera.view().Ray(e.pointer.X+0.5, e.pointer.Y+0.5, d.Width, d.Height)
}

// unitSize is the metres that a unit of the screen spans at a distance.
func (e *Editor) unitSize(distance float64) float64 {
	return 2 * math.Tan(world.DefaultFieldOfView/2) * distance / float64(e.panels.tree.Display().Units().Y)
}

// project gives where a point is on the screen, in units, if it is ahead.
func (e *Editor) project(p mgl64.Vec3) (x, y float64, ahead bool) {
	c, size := &e.camera, e.panels.tree.Display().Units()
	p = p.Sub(c.eye)
	depth := p.Dot(c.gaze())
	unit := e.unitSize(depth)
	return float64(size.X)/2 + p.Dot(c.right())/unit, float64(size.Y)/2 - p.Dot(c.right().Cross(c.gaze()))/unit, depth > 0.1
}

// pointed is what the pointer is on: an object or, with no ID, the ground.
func (e *Editor) pointed(objects bool) (id world.ID, at mgl64.Vec3, near bool) {
	scene, ray := *e.seen, e.ray()
	if !objects {
		scene.Clusters = nil
	}
	id, distance := scene.Hit(ray)
	return id, ray.Origin.Add(ray.Direction.Mul(distance)), distance > 0 && distance < reach
}

// since is how far the pointer has gone, in units.
func (e *Editor) since(from ui.Point) (x, y float64) {
	scale := e.panels.tree.Display().Scale
	return (e.pointer.X - from.X) / scale, (e.pointer.Y - from.Y) / scale
}

// steer has a drag look round, or pan.
func (e *Editor) steer(button ui.Key) {
	last := e.pointer
	e.gesture = &gesture{key: button, move: func() {
		x, y := e.since(last)
		if c := &e.camera; button == "mousemiddle" {
			c.eye = c.eye.Add(c.right().Mul(-x).Add(c.right().Cross(c.gaze()).Mul(y)).Mul(e.unitSize(speedAt(e.altitude()))))
		} else {
			c.turn(-x*lookPerUnit, y*lookPerUnit)
		}
		last = e.pointer
	}}
}

// approach brings the selection into the middle of the view.
func (e *Editor) approach() {
	if corners, ok := e.selectedBox(); ok {
		middle, size := corners[0].Add(corners[7]).Mul(0.5), corners[7].Sub(corners[0]).Len()
		e.camera.eye = middle.Sub(e.camera.gaze().Mul(max(3, 2*size)))
	}
}
