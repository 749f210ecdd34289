package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

// ID names an object within its scene. Zero is no object.
type ID uint64

// Snapshot is a scene at the end of one tick. It is never changed once made,
// so the window can read it while the next tick runs.
type Snapshot struct {
	Tick    uint64
	Camera  Camera
	Objects []Visible
}

// Camera is a view from Eye towards LookAt, with Y up.
type Camera struct {
	Eye, LookAt mgl64.Vec3
	// FieldOfView is the vertical angle in radians.
	FieldOfView float64
}

// Visible is what there is to see of one object. A point of its model is
// scaled, then rotated, then moved to Position.
type Visible struct {
	ID       ID
	Model    *model.Model // nil while the asset is on its way
	Position mgl64.Vec3
	Rotation mgl64.Quat
	Scale    mgl64.Vec3
	// Color is an sRGB tint; white leaves the model as it is.
	Color [3]float32
	// Text is shown above the object, as plain text.
	Text string
}

// Snapshot returns the scene as it is now. While no object changes, its
// snapshots share one Objects slice; while nothing at all does, they are one.
func (s *Scene) Snapshot() *Snapshot {
	last, camera := s.snapshot, s.view()
	if !s.stale && last.Tick == s.tick && last.Camera == camera {
		return last
	}
	objects := last.Objects
	if s.stale {
		objects = make([]Visible, len(s.shown))
		for i, o := range s.shown {
			objects[i] = Visible{
				ID: o.id, Model: o.model(), Color: o.color, Text: o.text,
				Position: o.position, Rotation: o.rotation, Scale: o.scale,
			}
		}
	}
	s.snapshot, s.stale = &Snapshot{Tick: s.tick, Camera: camera, Objects: objects}, false
	return s.snapshot
}

// LooksLike reports, in constant time, whether two snapshots of a scene are
// known to give the same picture. Either may be nil.
func (s *Snapshot) LooksLike(other *Snapshot) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.Camera == other.Camera && len(s.Objects) == len(other.Objects) &&
		(len(s.Objects) == 0 || &s.Objects[0] == &other.Objects[0])
}
