package stage

import (
	"time"

	"paranode/world"
)

const (
	// maxPerformances is a crowd that one tick can move.
	maxPerformances = 4096
	// maxTakes may record at once. Each holds a part's values unpacked.
	maxTakes = 64
	// maxActionBytes is an action as a string: over a day of one character.
	maxActionBytes = 4 << 20
	// maxTakeBytes leaves room in that for the header and the last part.
	maxTakeBytes = 3 << 20
	// maxSavedAction leaves room in an object's record for the rest of it.
	maxSavedAction = 768 << 10
	// maxActionLoads may wait for their files.
	maxActionLoads = 256
	// decodedPerTick bytes of parts are decoded in a tick, and other actors wait for the next.
	decodedPerTick = 8 << 20
	// Parts that no actor has read for partPatience ticks are let go.
	partPatience = world.TickRate
	// Up to spareReels that nobody plays are kept if they are small, for the next step of a plan.
	spareReels, maxSpareReel = 32, 256 << 10
	// maxChanges are listed of a track: a line every two seconds for a day.
	maxChanges = 1 << 16
	// maxWordsText is a long speech.
	maxWordsText = 4096

	// Lengths are recorded to a millimetre and angles to a tenth of a degree, unless a
	// script says. Colours need no more than a part in a thousand.
	defaultPrecision   = 0.001
	coarserAngles      = 2
	shadeDecimals      = 3
	exactDecimals      = 16
	degreesInRadian    = 180 / 3.141592653589793
	maxOffers          = 8
	maxOfferBytes      = 1 << 20
	offerNoticeSpacing = 5 * time.Second
)

// What actions cost, in instructions, and weigh, in bytes.
const (
	sampleCost = 2     // for each value packed or unpacked
	cellCost   = 20    // for each written as text
	packCost   = 20000 // for starting to deflate
	partCost   = 2000  // for starting to inflate

	performanceBytes = 1024
	reelBytes        = 512
	reelTrackBytes   = 160
	takeTrackBytes   = 20 << 10
)
