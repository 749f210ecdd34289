package keep

const (
	// longText is the length from which a string has a record of its own, so that it is
	// not written again with its neighbours.
	longText = 256
	// chunkText is the most of a string that one record holds.
	chunkText = 64 << 10
	// sharedText is the length from which the census counts equal strings once, so that
	// a Reader must share them to need no more memory than the Writer's group did.
	sharedText = 64

	// Each checkpoint that writes anything earns the search for dead cycles sweepBase nodes,
	// and sweepPerRecord for each record. Marking a node takes far less than writing one.
	sweepBase, sweepPerRecord = 512, 4

	// maxPathSteps and maxPathKey keep the way to a value within a line of the log.
	maxPathSteps, maxPathKey = 12, 48
	// maxJSONDepth is beyond what a reader can follow, and within what parsers take.
	maxJSONDepth = 100

	// Sizes in bytes, those of 64-bit Go.
	nodeBytes, pieceBytes, refBytes = 112, 48, 8
	// indexBytes is an entry of a map, and absentBytes an Absent in its userdata.
	indexBytes, absentBytes = 64, 128
	slotBytes               = 16
)
