package machine

const (
	// MaxDepth is the reference's limit on nested calls. It counts across
	// coroutines and Go functions, and so bounds Go's stack too.
	MaxDepth = 20_000
	// MaxCoroutineDepth is lower because a thread pays a byte for each possible
	// call whether it makes it or not.
	MaxCoroutineDepth = 6_000
	// MaxStack is how many values one thread can hold: 16 MiB.
	MaxStack = 1 << 20
	// MaxOutput is how many bytes one run can print.
	MaxOutput = 8 << 20
	// MaxString keeps offsets within 32 bits under any memory limit.
	MaxString = 1 << 30
	// maxChain is the reference's limit on __index and __newindex tables.
	maxChain = 100

	// maxEntries bounds calls through Go, such as pcall and metamethods, within
	// each other: a deep Go stack is slow to scan. The reference allows 200.
	maxEntries = 500
	// stretch is how many instructions pass between two calls of Interrupt.
	stretch = 50_000

	// spareFrames lie beyond the depth limit, for Go callers and for unwinding.
	spareFrames = 64
	// spareSlots must be free above a call. It exceeds stackStep, by which
	// gopher-lua grows a stack, so that growth is mostly ours, by doubling.
	spareSlots, stackStep = 24, 8
	firstStack            = 64
	// After flatAfter long runs, which is more than a world's start has, the main thread gets
	// room for all its calls at once. They are an eighth faster for it, but it is 1.6 MB, so
	// a machine with less than flatMemory does without.
	flatAfter, longRun, flatMemory = 8, 100_000, 64 << 20
	// idleThreads is how many threads of finished coroutines wait for reuse.
	idleThreads = 8

	// blameShare: a run fails for memory only if it has itself allocated this
	// fraction of the limit.
	blameShare = 16
	// censusShare: at least this fraction of the limit is allocated between two
	// censuses, which spreads their cost.
	censusShare = 8
	// ceilingHalves: at this many halves of the limit any run that allocates fails.
	ceilingHalves = 3

	// sharedString is the length from which the census looks for copies of a string.
	sharedString = 64
	// roomyString is the length from which a string that keeps being extended
	// gets room to grow in place.
	roomyString = 256
	// roomyStrings can be growing at once, counting the lines that are added to them.
	roomyStrings = 4

	// A traceback shows this many of the innermost and outermost calls.
	innerSites, outerSites = 12, 6
	// maxMessage bounds an error's text when it leaves the machine.
	maxMessage = 4 << 10
)

// Prices, in instructions. One stands for about ten nanoseconds of a server core.
const (
	callCost     = 3
	countCost    = 2 // gopher-lua boxes a loop's counter twice
	lookupCost   = 2
	objectCost   = 6
	powerCost    = 10
	entryCost    = 12 // of a table that is reorganised
	censusCost   = 64 // for each object
	switchCost   = 8
	nameCost     = 80 // of showing an object with tostring
	errorCost    = 300
	unwindCost   = 100 // for each call through Go that an error ends
	threadCost   = 800
	numeralCost  = 12
	laborCost    = 4000 // a conversion in arbitrary precision
	valuesPerOne = 4    // values moved for one instruction
	// BytesPerInstruction is how much is allocated, copied or compared for one.
	BytesPerInstruction = 64
	// A table of more than coldKeys misses the cache, and costs coldCost more.
	coldKeys, coldCost = 1 << 17, 32
	// A store into one of more than hugeKeys misses it in two maps that are growing.
	hugeKeys, hugeCost = 1 << 18, 80
)

// Sizes in bytes, those of 64-bit Go.
const (
	// StringBytes is what a string takes besides its text.
	StringBytes    = 16
	numberBytes    = 8
	slotBytes      = 16
	cellBytes      = 48
	functionBytes  = 64
	userdataBytes  = 48
	overlayBytes   = 192
	nameBytes      = 48
	frameBytes     = 80
	coroutineBytes = 64
	threadBytes    = MaxCoroutineDepth + 2<<10
)
