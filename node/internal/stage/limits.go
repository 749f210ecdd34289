package stage

import "paranode/world"

// What a script may pass.
const (
	// A view is between a telescope's and one just short of half a turn.
	minFieldOfView, maxFieldOfView = 0.01, 3.0
	// One call sets at most maxCover tiles with maxSamples heights, all of which
	// are made before any is counted in the scene's memory.
	maxCover   = 4096
	maxSamples = 1 << 22
	// maxRepeats is finer than a texel to a millimetre on the largest tile.
	maxRepeats = 4096
)

// What a script gets if it does not say.
const (
	defaultRadius      = 0.35 // fits builtin:biped
	defaultCameraSpeed = 10.0
	defaultSight       = 300.0
	defaultCells       = 32
	defaultHigh        = 32.0 // the height of white in a height map
	retreatShare       = 0.4  // of a ranged controller's distance
)

// What one tick does besides the step.
const (
	// An unloaded tile's objects go clearedPerTick at a time, or one in
	// hurryShare of all that are waiting if that is more.
	clearedPerTick = 300
	hurryShare     = 16
	// renewedPerTick tiles load again after a reload: a usual sight's within a second.
	renewedPerTick = 4
	// samplesPerTick are read from height maps that have arrived or changed.
	samplesPerTick = 1 << 17
	// settlingTicks outlast the longest that paging keeps an unwanted tile.
	settlingTicks = 250 * world.TickRate
)

// What the Host API charges to a script's budget, besides the scene's own
// count of its work, in Lua instructions of about the same duration.
const (
	callCost   = 10
	createCost = 200
	resultCost = 30 // for each object that a search returns
	itemCost   = 4  // for each number read from a table or a picture
	pathCost   = 2  // for each byte of an asset's path as given
	formatCost = 50 // for putting a name in a text, and two for each of its bytes
)

// What things weigh, in bytes.
const (
	// memoryShare bounds a scene at half of what its group's scripts may hold.
	memoryShare = 2
	// minMemory has room for the avatar, however little the group may hold.
	minMemory = 64 << 10

	thingBytes   = 64
	detailBytes  = 160
	planBytes    = 136 // with its place in the map
	nameBytes    = 96  // a name's place in the index of names
	pageBytes    = 560 // a page of the roll, and its place in the map
	sharedBytes  = 192 // a look or a collider, besides its paths
	regionBytes  = 256 // with the event that ends it
	patchBytes   = 256
	settingBytes = 192 // with its places in the maps
	encoreBytes  = 128
	plotBytes    = 48
	// A tile that waits for its height map has room set aside.
	tileBytes, sampleBytes = 400, 4
	// stateBytes must be free for a call that may give an object working state.
	stateBytes = 1024
	pointBytes = 24
	// A script's handle keeps husk bytes of an object that was deleted.
	huskBytes   = thingBytes + detailBytes + 144
	handleBytes = 96
)

// What a reload remembers.
const (
	// fingerprintBytes of SHA-256 are too many for a player to forge a key's value.
	fingerprintBytes = 16
	// maxAims are kept of the top levels' camera calls. Earlier ones no longer show.
	maxAims = 8
)
