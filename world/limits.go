package world

import (
	"math"
	"time"
)

// The pace of the simulation.
const (
	TickRate = 40
	Tick     = time.Second / TickRate
)

// What a scene can hold.
const (
	// MaxObjects at rest take about half a gigabyte.
	MaxObjects = 2_000_000
	// maxRiders is how many objects may ride on one, directly or not. It
	// bounds the work of a single move.
	maxRiders = 256
	// MaxCoordinate is as far out as a float64 still resolves well under a
	// millimetre, which collisions need.
	MaxCoordinate = 1e12
	// MaxSize bounds a size, a radius and a scale, so that a scaled size stays
	// within MaxCoordinate.
	MaxSize = 1e6
	// MaxSpeed, in metres a second, keeps a tick's stride far within
	// MaxCoordinate.
	MaxSpeed = 1e9
	// MaxSeconds, a year, bounds every duration.
	MaxSeconds = 365 * 24 * 3600
	// MaxWaypoints bounds a character's queue, a patrol and a camera's path.
	MaxWaypoints = 1024
	// MaxControllers is more than one of each kind.
	MaxControllers = 8
	// MaxSight, in metres, is the farthest that anything is seen.
	MaxSight = 2000

	// MinTileSize and MaxTileSize bound a tile's side in metres, and MaxCells in cells.
	MinTileSize = 4
	MaxTileSize = 4096
	MaxCells    = 256
	// MaxHeight is where a float32 still resolves a centimetre.
	MaxHeight = 100_000
	// maxTiles leaves room for a fixed land beside what paging can hold.
	maxTiles = 16384
	// maxAttention, in tiles, keeps one circle of attention within what paging holds.
	maxAttention = 32
	// maxRegions can be kept active; one more ends the oldest.
	maxRegions = 256

	// maxPerceived and maxTouching bound one object's lists, and so a pile's cost.
	maxPerceived = 256
	maxTouching  = 64
	// A search for characters that finds over maxFound is narrowed.
	maxFound = 2048
	// maxClicks is more than a hand makes in a tick. Each click costs a pass
	// over all in sight, so a stalled scene must not save them up.
	maxClicks = 4
	// maxLingering deleted objects may wait for a step to forget them.
	maxLingering = 1024
	// maxSpare records of working state are kept for the next objects to wake.
	maxSpare = 4096
)

// What things weigh towards Options.Memory, in bytes.
const (
	restingBytes = 220 // an Object and its place in a quadtree
	tileBytes    = 400 // besides its samples
	// Memory is short when less than one part in shortShare is left.
	shortShare = 10
)

// The work of a step is counted, not timed, so that a scene always steps the
// same way. One unit is about ten nanoseconds.
const (
	// passWork is when a pass takes on no further object. Those left go first in
	// the next step. Tens of thousands of walkers in a town fit.
	passWork = 5_000_000
	// Every regroupTicks the active are put in rows rowWidth metres wide.
	regroupTicks, rowWidth = 2 * TickRate, 16
	// maxWoken objects are lent working state in one step.
	maxWoken = 1 << 14
	// A search for a path has firstSearchWork at once. Those that need more share
	// searchWork in each step, maxSearching of them at a time.
	firstSearchWork = 3000
	searchWork      = 500_000
	maxSearching    = 4
	// Beyond maxBegun, those that wait hold no memory, and begin again in their turn.
	maxBegun = 32
	// A walker has up to maxOutlook tiles round it loaded before it gives up a search.
	maxOutlook = 8
	// travelWork ends a move early, as that of a character with a great load may need.
	travelWork = 500_000
	// Past maxEvents in a step, what is perceived is told in a later one. A neuron's
	// mailbox holds twice as many.
	maxEvents = 1 << 15
	// maxStrides bounds one tick's move over terrain or among solids: about
	// 5 km/s for a person. A faster one is slowed.
	maxStrides = 512
	// maxRayFacets is about 10 km of terrain at its usual detail.
	maxRayFacets = 1 << 14

	moveWork  = 20 // for an object, and for each that rides on it
	eventWork = 50
	sortWork  = 8 // for each object that has to be put in order
	testWork  = 2 // for a distance

	// pickTriangles bounds the search for what a click meets, at more than a
	// frame can show. Setting up a part takes as long as partTriangles.
	pickTriangles = 5 << 18
	partTriangles = 6
	// pickTie is the share of the distance within which two surfaces are level.
	pickTie = 1e-9
)

// How characters move, in metres and seconds.
const (
	gravity = 9.81
	// terminalSpeed is that of a long fall, and slipSpeed of one down a steep slope.
	terminalSpeed, slipSpeed = 55.0, 5.0
	// wedgedTicks of slipping without getting lower count as standing.
	wedgedTicks = 4
	// minRadius gives even a point a width for walls to stop.
	minRadius = 0.01

	// easeSpeed is how fast an overlap is undone: slow enough not to be a jump.
	easeSpeed = 2.0
	// refugeRange is how much further a wedged character looks for room.
	refugeRange = 4.0
	// maxEaseTicks ends the jostling of more characters than their room holds.
	maxEaseTicks = 20 * TickRate

	// The solids within coverMargin of a character are remembered, up to
	// maxCovered, so that it searches the index only every dozen strides.
	coverMargin = 1.5
	maxCovered  = 64
	// lookAhead is the gap at which a character starts to go round another, by
	// elbowRoom. One whose stride is over slowStride looks afresh as it goes.
	lookAhead, elbowRoom = 2.0, 0.05
	slowStride           = 0.5

	// A touch starts within touchGap and ends beyond partGap, so that sliding
	// along something is one touch.
	touchGap, partGap = 0.002, 0.05
	// allowance saves spending a tick on the rounding that many strides leave.
	allowance = 1e-6

	// A ghost has leapt, and met nothing on its way, if it went leapSlack further than
	// its velocity accounts for, which is more than a correction, or over maxSweep.
	leapSlack, maxSweep = 1.0, maxStrides * slowStride
	// A ghost is on a moving solid if its feet are within ghostFooting of it, and stands
	// still there if it goes slower than minGhostPace: each is reckoned with its own error.
	ghostFooting, minGhostPace = 0.3, 0.5
	// minWallSide, both ways, is enough to hide a person.
	minWallSide = 1.5
	// hillMargin is how far above the ground a line of sight starts and ends.
	hillMargin = 0.25

	// turnSpeed is a Face waypoint's, and flightTurnSpeed a flyer's, in radians a
	// second. A flyer leans by up to maxLean, at leanSpeed.
	turnSpeed, flightTurnSpeed = 2 * math.Pi, math.Pi / 2
	maxLean, leanSpeed         = 0.8, 2.0
)

// What a walker does after so many ticks of getting no nearer.
const (
	shoveTicks = 6  // makes a walker that is in its way back off
	yieldTicks = 10 // and that one goes on for this long without need
	flipTicks  = 14 // tries the other side of a character
	stuckTicks = 30 // waits for retryTicks, and looks for another way
	retryTicks = 10
	climbTicks = 5 * TickRate // a flyer gives up climbing over something

	// It is blocked after maxTries at one place, or crowdTries if those in its way
	// are still walking, or maxPlans in all without getting nearer its goal.
	maxTries, crowdTries, maxPlans = 3, 20, 64
	// minProgress is the share of its speed at which it counts as getting nearer.
	minProgress = 0.3
	// samePlace, in metres, is how near two tries are to count as one place.
	samePlace = 2.0
	// After squeezeTries in a crowd, it pushes through other walkers for squeezeRadii
	// times its radius.
	squeezeTries, squeezeRadii = 2, 8
	// maxAvoided characters that stand in the way are planned round.
	maxAvoided = 16
)

// The camera, in metres and radians.
const (
	// DefaultFieldOfView is the vertical angle until a scene sets its own.
	DefaultFieldOfView = 0.9

	startPitch  = 0.2
	minPitch    = -0.4
	maxPitch    = 1.45 // short of straight down, where the view has no heading
	startRange  = 7.0
	minRange    = 1.5
	maxRange    = 60.0
	zoomPerStep = 0.13 // of the range
	// eyeLevel is the share of a character's height at which it looks out.
	eyeLevel = 0.92
	// minEyeHeight keeps the eye out of the ground when the player looks up.
	minEyeHeight = 0.3
	// The eye stays wallGap, room for eaves, in front of a solid that is at
	// least wallWidth wide. Dodging every post would make the view jump about.
	wallGap   = 0.7
	wallWidth = 3.0

	// clusterSize objects share a part of a snapshot, and are copied together.
	clusterSize = 128
	// A model that reaches further than giantReach from its position is indexed
	// by that reach, so that it shows while its position is out of sight.
	giantReach = 64
)
