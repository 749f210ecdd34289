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
