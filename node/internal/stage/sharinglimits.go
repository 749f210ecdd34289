package stage

import "time"

// What shared things weigh, in bytes.
const (
	// entityBytes is a shared record and the table's entry, with a look of up to usualLookBytes.
	entityBytes, usualLookBytes = 1536, 256
	// A field counts as sharedFieldBytes, and twice its name and value: the table has a copy.
	sharedFieldBytes = 128
)

// handCost, in instructions, is for describing an object and handing it over.
const handCost = 1000

// How descriptions and moves are published.
const (
	// The scene's clock may differ from the world's by clockDrift seconds before that
	// is taken up. After clockLeap all effects are timed afresh.
	clockDrift, clockLeap = 0.25, 2.0
	// maxLaunchSpeed, along each axis, is a bullet's.
	maxLaunchSpeed = 1000
)

// What is believed of a player's avatar, in metres, besides what a form.Tamer allows.
const (
	// maxAvatarReach bounds the model, whose size is known only once it has loaded.
	maxAvatarReach = 12.0
	// maxPlayerSeat bounds a seat's offset from its mount.
	maxPlayerSeat = 16.0
	// A player's claim of a seat holds while its own position is within seatSlack of
	// it, plus what the mount covers in a second. It is then no way round a speed limit.
	seatSlack = 4.0
)

// The fields that wait for their tiles take at most maxShelved bytes, which is a few
// thousand objects with a dozen each. One counts as shelvedFieldBytes, its name and its value.
const maxShelved, shelvedFieldBytes = 4 << 20, 48

// What a restore allows.
const (
	// A scene may be over its limit by one part in overdraftShare, for what is under way.
	overdraftShare = 4
	// The scene's work may be ten seconds, and for each object a hundred times the usual.
	maxRestoreWork, objectRestoreWork = 1e9, 2000
	// promiseBytes is an ID that waits for a top level, which is less than its object.
	promiseBytes = 128
	// maxDroppedNames are listed in one notice.
	maxDroppedNames = 16

	// IDs and serials go on after gaps far beyond what can be made between two checkpoints.
	// Serials start anywhere within serialSpread of that.
	idGap, serialGap, serialSpread = 1 << 20, 1 << 24, 1 << 40

	// A ghost is awaited for as long as a player is, and a tile until those have had time
	// to want it.
	ghostPatience, tilePatience = 10 * time.Second, 15 * time.Second
)

// A crowd is shown by up to figuresInCrowd figures, and all by maxFigures.
const figuresInCrowd, maxFigures = 12, 256
