package nav

// Distances, in metres.
const (
	// A goal within wholeRange is planned for whole, and a further one until it
	// is horizon nearer.
	wholeRange = 512
	horizon    = 256
	// leastProgress is how much nearer a search that was cut short must have got
	// to be Partial. Since each Partial ends nearer, they never go in circles.
	leastProgress = 4
	// clearance is kept from walls where there is room, and leastClearance, which
	// is for rounding, everywhere.
	clearance      = 0.01
	leastClearance = 0.0005
	// elbowRoom is what a spot is given, so that legs can leave it with clearance.
	elbowRoom = 3 * clearance
	// finestBend is how deep into a corner an edge may cut and not be bent further.
	finestBend = 0.003
	// The lattice's pitch is a power of two between these. The greater makes a
	// tile 128 m, so a scene moved by a multiple of that meets the same lattice.
	minPitch = 1.0 / 16
	maxPitch = 8
	// A leg is walked in stretches, which are shorter the more solids there are.
	leastStretch = 0.25
	shortStretch = 4
	longStretch  = 32
	// leastSaving is the least shortening that a corner is moved for.
	leastSaving = 0.2
	// anyHeight is beyond every floor.
	anyHeight = 1e18
)

// Distances, in pitches.
const (
	// maxNudge lets every gap be reached from the nearest vertices.
	maxNudge = 0.75
	// edgeReach holds the edges from a vertex, with their bends.
	edgeReach = 2.25
	// linkReach is how far the start and the goal look for spots.
	linkReach = 2
	// maxSeedReach is the greatest Query.Near whose disc is worth flooding from.
	maxSeedReach = 128
	// brinkCost keeps paths off the edges of drops.
	brinkCost = 3
)

// Limits on one search.
const (
	// maxNodes covers a maze of 300 m square for a person, in about 30 MiB.
	maxNodes = 1 << 18
	// slowNodes are enough for a distant goal, if they have made progress.
	slowNodes = 1 << 14
	// consolationNodes look for the nearest place to a goal that is shut in.
	consolationNodes = 1 << 14
	// The flood from the goal starts after floodDelay steps, by when most searches
	// are over, and then has one step in floodShare.
	floodDelay = 32
	floodShare = 4
	// maxBends halvings take the longest edge down to finestBend.
	maxBends = 6
	// maxRetries bounds the fresh starts when the scene changes under a search.
	maxRetries = 2
	// maxSlide strides take a start on a steep slope to its foot.
	maxSlide = 32
	// crowded pieces make a stretch too long for a small budget.
	crowded = 128
	// maxCuts halvings place a corner within a few percent of its leg.
	maxCuts = 5
	// greed breaks ties towards the goal, and costs at most that much length.
	greed = 1.01
)

// Limits on what a planner keeps.
const (
	// A tile is 1<<tileLevel pitches square.
	tileLevel = 4
	tileCells = 1 << tileLevel
	// maxTiles and maxSpots take about 12 and 24 MiB, and hold the largest maze.
	maxTiles = 1 << 14
	maxSpots = 3 << 18
	// maxAge is how many calls of Age an unused tile or spare outlasts.
	maxAge = 30
	// The spares cover a tick's comings and goings.
	maxSpareTiles    = 1 << 8
	maxSpareSearches = 1 << 14
	maxSpareGraphs   = 1 << 6
	// A page is 6 KiB, which is about all that a search waiting its turn holds.
	pageNodes     = 64
	maxSparePages = maxNodes / pageNodes
)

// Work is counted in units of about ten nanoseconds.
const (
	stepWork   = 10
	surveyWork = 10
	tileWork   = 150
	lookupWork = 25
	expandWork = 25
	visitWork  = 5
	nodeWork   = 5
)
