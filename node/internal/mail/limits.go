package mail

import (
	"time"

	"paranode/npl"
)

// Sizes count a letter as its body, its two paths and letterOverhead.
const (
	letterOverhead = 32

	// window is the credit of a channel: 10 MB/s at a round trip of 100 ms.
	window = 1 << 20
	// batchBytes ends a frame, so that channels take turns on a line.
	batchBytes = 128 << 10
	maxLetters = batchBytes/letterOverhead + 1
	// maxFrame holds a batch that ends with the largest letter.
	maxFrame = npl.MaxBody + 2*batchBytes
	// maxControlFrame holds a claim.
	maxControlFrame = 16 << 10
	maxPath         = 4096 + 128
	maxGroup        = 64
)

// What a box may have waiting to go. Past MaxBoxBytes only routes with less
// than smallRoute take more, so peers that stop reading cannot block the rest.
const (
	MaxNeuronBytes = 8 << 20
	maxRouteBytes  = 32 << 20
	MaxBoxBytes    = 64 << 20
	smallRoute     = 32 << 10
	smallLetter    = 64 << 10

	maxRoutes        = 4096
	maxRoutesPerPeer = 64
	// maxDials bounds the lookups that one group's script can cause at once.
	maxDials = 16
)

// What one peer may take of this node.
const (
	maxInletsPerPeer = 1024
	// maxPeerBytes of unread mail pause the reading of its streams.
	maxPeerBytes = 32 << 20
	// maxLinesPerPeer allows for both ends dialling at once, and for a stream
	// whose end has not been noticed.
	maxLinesPerPeer = 4
	// maxUnwritten bytes make a line wait with letters; twice as many, which
	// only frames that the peer provokes can reach, end it.
	maxUnwritten = 8 << 20
	// Opening a channel costs two signature checks.
	opensPerSecond = 200
	openBurst      = 2 * maxInletsPerPeer
)

// What saved records may hold.
const (
	// maxRestoredBytes is the most that Send can have let in.
	maxRestoredBytes = MaxBoxBytes + maxFrame + maxRoutes*(smallRoute+smallLetter)
	// maxRestoredInlets take about 20 MB. Any more are forgotten.
	maxRestoredInlets = 1 << 16
	// maxNumber leaves room to count on.
	maxNumber = 1 << 62
	// maxNode holds any peer ID that a script can name.
	maxNode = 512
)

// timing is a variable of the Office so that tests need not wait so long.
type timing struct {
	// hostPatience is how long mail waits for a hosted group, which may be
	// restarting or moving, and nodePatience for one on a given node.
	hostPatience, nodePatience time.Duration
	// idle ends a channel that has had nothing to carry.
	idle time.Duration
	// stall ends a line on which a read or a write makes no progress.
	stall time.Duration
	// silence is how long letters go unacknowledged before their group is looked for.
	silence time.Duration
	// caution is the longest that a group that is not durable waits for its disk.
	caution time.Duration
	sweep   time.Duration
}

var usualTiming = timing{
	hostPatience: time.Minute,
	nodePatience: 8 * time.Second,
	idle:         2 * time.Minute,
	stall:        20 * time.Second,
	silence:      time.Second,
	caution:      time.Second,
	sweep:        500 * time.Millisecond,
}

const (
	dialTimeout = 7 * time.Second
	// probeTime is several round trips of the worst link, and leaves a send time to dial.
	probeTime   = 3 * time.Second
	firstRetry  = 20 * time.Millisecond
	lingerTime  = 500 * time.Millisecond
	longestWait = time.Second
	// ioChunk is how much must move within a stall.
	ioChunk = 64 << 10
	// A write may have this fraction more time than it is due, so that few need a new timer.
	deadlineShare = 16
)

// Cost is what a letter counts for in credit and in limits.
func Cost(l npl.Letter) int { return len(l.Body) + len(l.To) + len(l.From) + letterOverhead }
