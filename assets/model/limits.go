package model

// The limits that Finish holds a rig to. A decoder can check them sooner, before
// it allocates.
const (
	// MaxNodes keeps the walk through a hierarchy to a few milliseconds.
	MaxNodes = 1 << 16
	// MaxJoints, in one skin, is several times what a face and body need.
	MaxJoints = 1 << 12
	// MaxTargets, in one mesh, is several times what a face needs.
	MaxTargets = 1 << 8
	// MaxClips is more than a game gives its main character.
	MaxClips = 1 << 10
	// MaxChannels, in all clips, allows 400 clips that each move 200 joints in
	// every way.
	MaxChannels = 1 << 18
	// MaxKeyNumbers keeps the times and values of all channels within 64 MiB.
	MaxKeyNumbers = 1 << 24
	// maxName, in bytes, is the longest by which a script can ask for a clip.
	maxName = 256
	// MaxPoseCost keeps the dearest pose to about 50 ms and 100 MB: see PoseCost.
	MaxPoseCost = 1 << 22
)

const (
	// maxMagnitude bounds each number of a rig, and how far and by how much any
	// pose can move and stretch. Its square still fits a float32.
	maxMagnitude = 1e15
	// reachBudget, in the units of PoseCost, keeps the search for a model's reach
	// to some tens of milliseconds.
	reachBudget = 1 << 22
	// leastSamples of a clip follow a whole turn to within reachMargin.
	leastSamples = 24
	// reachMargin, a part of the box's longest side, is for what lies between
	// samples and for blends of clips.
	reachMargin = 0.08
)
