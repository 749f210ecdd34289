package stdlib

const (
	// maxResults bounds unpack and string.byte. The reference stops at 8,000.
	maxResults = 250_000
	// cachedPatterns is how many compiled patterns a machine keeps, each of at
	// most cachedPatternLength bytes of source.
	cachedPatterns, cachedPatternLength = 64, 128
	// The reference's limits on the name of a loaded string, when it runs and in
	// a syntax error.
	maxChunkName, maxSyntaxName = 60, 80
	// shortNeedle is the length up to which Go searches in linear time.
	shortNeedle = 32
	// firstBuffer is the size up to which a result is built without pinning it.
	firstBuffer = 256
)

// Prices, in instructions.
const (
	mathCost      = 4
	directiveCost = 12
	floatCost     = 30
	// A float beyond plainDigits digits is written in arbitrary precision, for
	// digitCost a digit.
	plainDigits, digitCost = 17, 20
	searchCost             = 8
	patternByteCost        = 24
	dateCost               = 100
	printCost              = 200
	// Loading costs loadCost, and for each byte sourceCost and sourceBytes of
	// passing memory.
	loadCost, sourceCost, sourceBytes = 300, 24, 64

	// What one instruction buys.
	stepsPerOne   = 4 // of a pattern match
	mappedPerOne  = 4 // bytes handled one at a time
	scannedPerOne = 8 // bytes of a plain search
)
