package world

import "time"

// The pace of the simulation.
const (
	TickRate = 40
	Tick     = time.Second / TickRate
)

// What a scene can hold.
const (
	// MaxObjects keeps a scene, and each snapshot of it, to tens of megabytes.
	MaxObjects = 100_000
	// MaxRiders is how many objects may ride on one, directly or not. It
	// bounds the work of a single move.
	MaxRiders = 256
	// MaxCoordinate is as far out as a float64 still resolves well under a
	// millimetre, which collisions need.
	MaxCoordinate = 1e12
	// MaxSize bounds a size, a radius and a scale, so that a scaled size stays
	// within MaxCoordinate.
	MaxSize = 1e6
	// MaxSpeed, in metres a second, keeps a tick's stride far within
	// MaxCoordinate.
	MaxSpeed = 1e9
	// maxLingering deleted objects may wait for a step to forget them.
	maxLingering = 1024
	// maxClicks is more than a hand makes in a tick. Each click costs a pass
	// over the scene, so a stalled scene must not save them up.
	maxClicks = 4
)

// The work of a step is counted, not timed, so that a scene always steps the
// same way. One unit is about ten nanoseconds.
const (
	// stepWork is when a step starts no further move, and wakeWork when it stops
	// looking for the characters that changed solids now touch. What is left goes
	// first in the next step. Tens of thousands of walkers in a town fit.
	stepWork = 10_000_000
	wakeWork = stepWork / 4
	// maxSolids bounds a single move. A stride that passes near more of them is
	// shortened, and a character that touches more cannot move.
	maxSolids = 1 << 14

	moveWork  = 40 // for a character, and for each object that rides on it
	sortWork  = 12 // for each solid that a move has to put in order
	touchWork = 10 // for one test of a character against one solid

	// pickTriangles bounds the search for what a click meets, at more than a
	// frame can show. Setting up a part takes as long as partTriangles.
	pickTriangles = 5 << 18
	partTriangles = 6
	// pickTie is the share of the distance within which two surfaces are level.
	pickTie = 1e-9
)

// How characters move, in metres and seconds, at scale 1.
const (
	defaultSpeed = 4.0
	// Solids between ankle and head stop a character, so floors and lintels do not.
	ankleHeight = 0.1
	headHeight  = 1.8
	// minRadius gives even a point a width for walls to stop.
	minRadius = 0.01
	// easeSpeed is how fast an overlap is undone: slow enough not to be a jump.
	easeSpeed = 2.0
	// refugeRange is how much further a wedged character looks for room.
	refugeRange = 4.0
	// allowance saves spending a tick on the rounding that many strides leave.
	allowance = 1e-6
	// minProgress is the share of a stride that must bring a walker nearer its
	// goal. With less it gives up, so that a blocked scene comes to rest.
	minProgress = 1e-3
)

// The follow camera, in metres and radians.
const (
	fieldOfView = 0.9
	startPitch  = 0.2
	minPitch    = -0.4
	maxPitch    = 1.45 // short of straight down, where the view has no heading
	startRange  = 7.0
	minRange    = 1.5
	maxRange    = 60.0
	zoomPerStep = 0.88
	// minEyeHeight keeps the eye out of the ground when the player looks up.
	minEyeHeight = 0.3
	// The eye stays wallGap, room for eaves, in front of a solid that is at
	// least wallWidth wide. Dodging every post would make the view jump about.
	wallGap   = 0.7
	wallWidth = 3.0
)
