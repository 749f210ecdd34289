package stage

const (
	// maxName is ample for a name that code, not a person, reads.
	maxName = 256
	// maxText is a few lines above a head; every frame has to draw it.
	maxText = 512

	// What the Host API charges to a script's budgets, in Lua instructions of
	// about the same duration and in bytes.
	callCost     = 10
	createCost   = 100
	moveCost     = 20 // for an object and for each that rides on it
	examineCost  = 20 // for each object that a search looks at and sorts
	objectBytes  = 640
	elementBytes = 16

	// defaultRadius fits builtin:biped.
	defaultRadius = 0.35
)
