package live

const (
	// pieceTriangles is where still shapes stop being gathered into one piece, so
	// that a collider takes milliseconds and what is out of sight can be skipped.
	pieceTriangles = 8192
	// rebuildTriangles is the most that an event can make a small mesh grow to.
	rebuildTriangles = 1 << 16
	// maxNotices wait to be taken. A script that watches more in a tick misses them.
	maxNotices = 4096
	// burstWork ends the events of one step, click or Set: about 10 ms.
	burstWork = 1_000_000

	// epoch is the time at which a Run starts. Files rely on its being long after
	// the small times that they write, as the seconds since 1970 are.
	epoch = 1 << 31
	// instant is more than times round by at that size, and far less than a tick.
	instant = 1e-5
	// A timer that starts more than a year from now does not keep a Run busy.
	farFuture = 365 * 24 * 3600

	// A piece with a shear that differs by less than this keeps its model.
	sameShear = 1e-4
	// smallestStaged is the radius of what can still be made out from 10 m.
	smallestStaged = 0.2
	// maxScale is the largest that an object takes.
	maxScale = 1e6
)

// Work is counted in units of about ten nanoseconds.
const (
	eventWork    = 30
	frameWork    = 40
	visitWork    = 50
	partWork     = 100
	triangleWork = 100 // to build; to measure one in a model takes placedWork
	placedWork   = 4
	pixelWork    = 1
	lookWork     = 4 // to read a field of one node in a list
	// comparedBytes of two texts take one unit.
	comparedBytes = 64
)

// What things weigh, in bytes.
const (
	nodeBytes, settingBytes, routeBytes = 96, 80, 128
	childBytes                          = 8
	frameBytes, pieceBytes, placeBytes  = 320, 640, 424
)
