package editor

import (
	"math"

	"paranode/world"
)

const (
	// maxSteps of undo share their lines, so each costs a pointer for each line of the file.
	maxSteps = 1000
	// maxListed bounds the look through a folder, which holds up a tick.
	maxListed = 20_000
	// maxSniffed is the most that a behaviour's file has.
	maxSniffed = 32 << 10
	// maxStem leaves a name room for a number, and a file's name for an ending.
	maxStem = 60

	// rereadTicks is how often an open editor looks for a save by hand.
	rereadTicks = world.TickRate / 2
	// releaseTicks is how long a closed one shows edits that no release has brought.
	releaseTicks = 5 * world.TickRate

	// dragSlop is the units that a click may slip by.
	dragSlop = 4
	// reach is the metres within which things are placed and dragged: near the horizon a
	// pixel is any distance.
	reach = 500
	// decimals keeps millimetres.
	decimals = 3

	// What a key changes, and what a drag snaps to; and what a key changes with snapping off.
	gridStep, fineStep   = 0.5, 0.05
	turnStep, fineTurn   = 15, 1 // degrees
	scaleStep, fineScale = 0.25, 0.05
	minScale, maxScale   = 0.01, 10_000

	// What one unit of a drag does.
	degreesPerUnit = 0.75
	growthPerUnit  = 0.007
	lookPerUnit    = 0.005
	maxPitch       = math.Pi/2 - 0.02

	// The camera's speed in metres a second is so much, and as much again for each metre of
	// its height over the ground. A notch of the wheel is so many seconds of it.
	flySpeed, flyPerHeight = 8, 0.6
	notchTime              = 0.15

	startRadius = 4
	// dabSpacing is the share of its radius that a brush goes between dabs, and dabTicks
	// how often one at rest dabs.
	dabSpacing = 0.35
	dabTicks   = 5
	// maxDabsPerTick bounds the line that a flick of the mouse paints.
	maxDabsPerTick = 32
	// liftPerRadius keeps a hill's shape the same for any size of brush.
	liftPerRadius = 0.06
)
