package stage

const (
	// maxName is ample for a name that code, not a person, reads.
	maxName = 256
	// maxText is a few lines above a head; every frame has to draw it.
	maxText = 512

	// memoryShare bounds a scene at half of what its group's scripts may hold.
	// By default that is room for world.MaxObjects with short names.
	memoryShare = 2

	// What the Host API charges to a script's budget, in Lua instructions of
	// about the same duration.
	callCost   = 10
	createCost = 200
	moveCost   = 80 // for an object and for each that rides on it
	resultCost = 30 // for each object that a search returns
	pathCost   = 2  // for each byte of an asset's path as given
	formatCost = 50 // for putting a name in a text, and two for each of its bytes

	// What things weigh, in bytes.
	objectBytes = 800 // with its place in the scene's indexes and in a snapshot
	nameBytes   = 96  // a name's place in the index of names
	thingBytes  = 160 // what a script's handle keeps, even of a deleted object
	assetBytes  = 32
	handleBytes = 48

	// defaultRadius fits builtin:biped.
	defaultRadius = 0.35
)
