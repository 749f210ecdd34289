package model

// Light is a point that shines all round, or in a cone.
type Light struct {
	// Position is in the frame of the model or the object that has it.
	Position [3]float64
	// Color is linear RGB. At 1 it lights a near surface about as the sun does.
	Color [3]float32
	// Range, in metres, is where it has faded to nothing.
	Range float64
	// Cone, unless zero, is the angle in radians from Direction to the beam's edge.
	Direction [3]float64
	Cone      float64
}
