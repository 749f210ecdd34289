package ledger

import "time"

// What is taken from elsewhere. A group has 256 MiB of memory by default.
const (
	// MaxState bounds the Size of a state.
	MaxState = 1 << 30
	// maxFrame bounds a batch, and so a record. The first batch is the whole state.
	maxFrame = MaxState / 2
	// maxKey is far above a path and a name.
	maxKey = 1 << 20
	// recordBytes is what a record costs beyond its key and value, so that tiny ones
	// cannot fill the memory.
	recordBytes = 64
	// maxIndex leaves room to count on.
	maxIndex = 1 << 62
	// maxUnwritten bytes of a stream may wait for the disk before Follow stops reading.
	maxUnwritten = 16 << 20
)

// What is kept.
const (
	// maxRuns restarts and moves are remembered. An older state is taken for a fork.
	maxRuns = 1024
	// Forks are for a person to look through.
	maxForks     = 16
	maxForkBytes = 4 * MaxState
	maxNote      = 64 << 10
)

// The log.
const (
	// A log is compacted at twice its state plus logSlack, so a byte is copied about once.
	logSlack = 4 << 20
	// catchUpShare of that in batches outlasts a compaction, for followers that reconnect.
	catchUpShare = 4
	// maxSteps batches can be found without a search: nine hours of checkpoints.
	maxSteps = 1 << 16
	// chunkBytes is the size of a snapshot's frames, and of buffers.
	chunkBytes = 64 << 10
	// retryInterval is how soon a disk that has failed is tried again.
	retryInterval = time.Second
)
