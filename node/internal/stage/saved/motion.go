package saved

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/stage/form"
	"paranode/world"
)

// Motion is what the simulation changes too.
type Motion struct {
	Position mgl64.Vec3 `cbor:"1,keyasint"`
	Rotation [4]float64 `cbor:"2,keyasint"` // x, y, z and w
	Entered  bool       `cbor:"3,keyasint,omitzero"`
	// Changed has the stage's traits that play has set, of one that a top level made.
	Changed   uint64     `cbor:"4,keyasint,omitzero"`
	Ride      *Ride      `cbor:"5,keyasint,omitzero"`
	Flight    mgl64.Vec3 `cbor:"6,keyasint,omitzero"`
	Waypoints []Waypoint `cbor:"7,keyasint,omitempty"`
	Habits    []Habit    `cbor:"8,keyasint,omitempty"`
	Shifted   bool       `cbor:"9,keyasint,omitzero"`
	Progress  *Progress  `cbor:"10,keyasint,omitzero"`
}

// UnderWay reports whether the object is walking or in flight.
func (m *Motion) UnderWay() bool { return len(m.Waypoints) > 0 || m.Flight != mgl64.Vec3{} }

// Ride is an object's seat on another.
type Ride struct {
	Mount    world.ID   `cbor:"1,keyasint"`
	Offset   mgl64.Vec3 `cbor:"2,keyasint,omitzero"`
	Rotation [4]float64 `cbor:"3,keyasint"`
	Driver   bool       `cbor:"4,keyasint,omitzero"`
}

// Waypoint is a world.Waypoint.
type Waypoint struct {
	Kind    world.WaypointKind `cbor:"1,keyasint,omitzero"`
	Point   mgl64.Vec3         `cbor:"2,keyasint,omitzero"`
	Facing  float64            `cbor:"3,keyasint,omitzero"`
	Seconds float64            `cbor:"4,keyasint,omitzero"`
}

// Habit is a world.HabitCourse.
type Habit struct {
	Home mgl64.Vec3  `cbor:"1,keyasint,omitzero"`
	Next int         `cbor:"2,keyasint,omitzero"`
	Due  form.Millis `cbor:"3,keyasint,omitzero"`
}
