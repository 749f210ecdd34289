package npl

import (
	"time"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// Limits are the budgets that a node's owner may change. Zero is the default.
type Limits struct {
	// Instructions bounds one activation.
	Instructions int64
	// Memory bounds one group, in bytes.
	Memory int64
}

// The default Limits.
const (
	DefaultInstructions = sandbox.DefaultInstructions
	DefaultMemory       = sandbox.DefaultMemory
)

// HostedShares is how many times Limits.Memory a namespace's hosted groups have
// between them, so that a manifest cannot multiply it.
const HostedShares = 2

// MaxBody bounds the Body of a Letter.
const MaxBody = codec.MaxEncoded

// What a namespace may hold.
const (
	maxScript   = 4 << 20 // the most that the sandbox compiles
	maxManifest = 256 << 10
	// The TOML decoder recurses once for each open bracket.
	maxManifestBrackets = 4096
	maxKeyDepth         = 3 // groups.NAME.KEY
	maxTableName        = 1024
	maxName             = 200
	// Groups and their hosts must fit in a name record, which has 10 KiB.
	maxGroups    = 32
	maxGroupName = 48
	maxHosts     = 64
	// Every path is matched against every pattern, and stars backtrack.
	maxPatterns  = 1024
	maxWildcards = 6
	// maxFates is room to rename every neuron of a large world at once.
	maxFates = 2048
)

// What a neuron may have waiting. Each is far above what a tick's work needs,
// and small enough that reaching it leaves the group most of its memory.
const (
	maxMailbox    = 1 << 16
	maxTimers     = 1 << 16
	maxAsks       = 1 << 16
	maxConditions = 1024
	// maxOutsideMail is how many letters from other groups wait at one
	// neuron; the rest wait at their senders.
	maxOutsideMail = 4096
	// Strangers choose the fields that they send to a public neuron, so input
	// takes only so many of theirs, and only so many bytes of large values.
	maxInputFields = 4096
	heavyField     = 1 << 10
	inputShare     = 8 // of the group's memory
)

// What a group may have.
const (
	// outsideShare of its memory may be mail from other groups.
	outsideShare = 16
	// maxNamespaces bounds the fetching that one script can cause.
	maxNamespaces = 64
	// maxParked bytes of mail may wait for one namespace to resolve.
	maxParked = 8 << 20
	// maxTargets bounds the cache of parsed addresses.
	maxTargets = 4096
	// reliefShare of its memory is freed when it is over, so that the walk which
	// finds the holders is rare.
	reliefShare = 8
	// maxSharedDepth levels of a shared table are walked to find a hoard.
	maxSharedDepth = 4
	// maxNesting bounds NPL.load and NPL.call within each other.
	maxNesting = 64
)

// Time.
const (
	defaultPatience = 10 * time.Second
	// maxRunTime is several times what the default instructions take, so that an
	// honest script on a slow machine does not meet it.
	maxRunTime = 6 * time.Second
	// maxLap is the most that one wait, as for a fetch, counts towards that.
	maxLap = 250 * time.Millisecond
	// minPeriod keeps a repeating timer from being a busy loop.
	minPeriod = time.Millisecond
	// never is when timers stop, which keeps sums of times from overflowing.
	never = 100 * 365 * 24 * time.Hour
)

// Suspension. One overrun is a bug in a rare path; several close together
// would keep the whole group waiting.
const (
	maxOverruns   = 3
	overrunWindow = time.Minute
	// floodRefusals in one slice show a neuron that ignores "queue full", and
	// stormRefusals count as an overrun.
	floodRefusals = 1000
	stormRefusals = 10_000
)

// Output, as a burst and a steady rate. A terminal cannot show more.
const (
	outputBurst     = 32 << 20
	outputPerSecond = 1 << 20
	// Only a neuron that has written floodBytes is blamed when that runs out.
	// The others may go on for as much again.
	floodBytes      = outputBurst / 16
	maxLogLine      = 1 << 20
	lineBytes       = 32 // what a line costs beyond its text
	noticeBurst     = 200
	maxFaultText    = 4096
	noticePerSecond = 20
)

// Sleep. Putting neurons to sleep walks the group's memory, so it is done for
// many at a time.
const (
	// maxAwake neurons, at a few kilobytes each, leave most of the memory free.
	maxAwake      = 8192
	sleepInterval = 10 * time.Second
	// A neuron is idle after minIdle, or idleGaps of its usual gaps if longer.
	minIdle       = 30 * time.Second
	idleGaps      = 4
	minSleepBatch = 16
)

// What the runtime's own work and records cost a script.
const (
	sendCost    = 20 // instructions for a message, and valueCost for each of its values
	valueCost   = 8
	patternCost = 20 // instructions to match a path against one pattern of the manifest
	compileCost = 16 // instructions for each byte of source
	// Copying memory is this much faster than running instructions.
	bytesPerInstruction = 64
	lookupCost          = 200 // instructions to resolve a new address
	signatureCost       = 5e3 // instructions for one Ed25519 operation
	neuronBytes         = 400
	fieldBytes          = 24
	recordBytes         = 160 // a timer, an ask, a handler or a queued activation
)

// A guest's budgets unless its host sets them. Its memory is reserved from the
// group's, and its instructions count towards the activation that calls it.
const (
	guestMemory      = 8 << 20
	minGuestMemory   = 256 << 10
	guestBudgetShare = 10
	guestStartCost   = 20_000
	// Compiled code is several times the size of its source.
	guestSourceShare = 8
	// maxGuestDepth guests may be calling each other through their hosts. Each
	// has a depth of calls of its own, all on one Go stack.
	maxGuestDepth = 4
)

// What a Guest has. There may be one for each object in sight, so it is little.
const (
	// lodgerInstructions are about 10 ms, unless a tenth of an activation's are fewer.
	lodgerInstructions = 1_000_000
	lodgerMemory       = minGuestMemory
	// lodgerBytes are reserved for each: its memory, and the VM around that.
	lodgerBytes = lodgerMemory + 128<<10
	// maxLodgerQueue is room for every field of an object to change many times over.
	maxLodgerQueue  = 1024
	maxLodgerTimers = 32
	// Each line of a file has its first error reported, up to maxLodgerFaults.
	maxLodgerFaults = 32
)

// What a group's Guests have between them.
const (
	// lodgingShare of the group's memory makes 256 guests by default.
	lodgingShare = 2
	// lodgingSliceShare of an activation's instructions is about one tick's work.
	lodgingSliceShare = 50
	// maxGuestFiles bounds the compiled code, and the fetches under way.
	maxGuestFiles = 128
	// Their output leaves the group's own allowance to its neurons.
	lodgingOutputBurst     = 256 << 10
	lodgingOutputPerSecond = 16 << 10
	// A fetch that failed is tried again after firstRefetch, and then ever more
	// rarely, down to once in lastRefetch.
	firstRefetch, lastRefetch = 5 * time.Second, 5 * time.Minute
)

// maxDetainedByOne bytes are far more than a newcomer's first messages, and maxDetained
// is for a few thousand who come at once.
const maxDetainedByOne, maxDetained = 64 << 10, 8 << 20

// State.
const (
	// clockBeat is how often the time is saved while a data timer runs, and so how much
	// of its wait a crash can repeat.
	clockBeat = time.Second
	// maxFormer earlier paths of a neuron are remembered, for a rollback.
	maxFormer = 8
	// maxUnsaved things that cannot be saved are named, which is more than anyone reads.
	maxUnsaved    = 100
	maxMigrations = 1024
	// While top levels run again, the old ones' data is there too.
	rerunShare = 2
	// wokenBytes is added for each neuron, since none is asleep then.
	wokenBytes = 8 << 10
	// maxStateJSON bounds what showing a state may take, as one long string can be in many places.
	maxStateJSON = 512 << 20
	// maxInspected is the memory for reading a state outside its group, whose limit is unknown.
	maxInspected = 2 << 30
)

// eventShare bounds the events of one tick at half of the group's memory. Others can
// cause them, and one change may be copied for many handlers.
const eventShare = 2
