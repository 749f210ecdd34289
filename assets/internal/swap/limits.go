package swap

import "time"

// Messages.
const (
	// maxMessage is Bitswap's own limit.
	maxMessage = 4 << 20
	// maxEntry holds a want or an answer with any CID that is in use.
	maxEntry = 256
	// smallBlock is the size up to which blocks share a message, and pass large ones.
	smallBlock = 64 << 10
	// eagerBytes is the size up to which we answer an urgent "do you have it?" with the
	// block itself. That saves a release's root a round.
	eagerBytes = 16 << 10
	// streamIdle closes a stream that has nothing to carry.
	streamIdle = 5 * time.Second
	// streamPatience ends a message of which no more can be written or read.
	streamPatience = 30 * time.Second
	// peerWorth keeps a peer that trades blocks when connections are trimmed.
	peerWorth = 10
)

// Serving.
const (
	// servedWants and unsent answers are kept for one peer: several walks' windows.
	// Once there are allWants in all, a peer has room for assuredWants.
	servedWants, allWants, assuredWants = 8 * windowBlocks, 100_000, 64
	// At least minTurns peers are sent large blocks at once, and as many more as the uplink
	// would finish within turnLease. With few, each block is soon whole and can be passed on.
	// maxTurns bounds the memory of blocks on their way.
	minTurns, maxTurns = 3, 32
	turnLease          = 3 * time.Second
	turnBytes          = 1 << 20
	// A peer that takes less than laggardRate bytes a second, after laggardTrial, holds up no other.
	laggardRate, laggardTrial = 16 << 10, 500 * time.Millisecond
	// passingOn is how long after a block has gone its receiver has told its peers, and they us.
	passingOn = 500 * time.Millisecond
	// reassurance is how often a peer that waits for its turn is told so.
	reassurance = 750 * time.Millisecond
	// An owner's rate is shared out in quanta of a fiftieth of a second, within these bounds.
	quantaPerSecond, minQuantum, maxQuantum = 50, 256, 256 << 10
)

// Pacing.
const (
	// queueTarget is the delay that blocks may add to the way to a peer.
	queueTarget = 15 * time.Millisecond
	// firstFlight is about QUIC's first window, and maxFlight its last.
	minFlight, firstFlight, maxFlight = 4 << 10, 32 << 10, 16 << 20
	// A flight is written in pieces, each followed by a ping. One that took longer than
	// pieceTime to pass would itself look like a queue.
	minPieces, maxPieces, minPiece = 6, 64, 2 << 10
	maxPings                       = 2 * maxPieces
	pieceTime                      = queueTarget / 3
	// A flight doubles in each round trip until it meets a queue. Beyond farTrip it grows
	// by less, as the news of that queue comes later.
	farTrip = 80 * time.Millisecond
	// lateEchoes in a row are a queue; fewer may be jitter.
	lateEchoes = 3
	// foreignQueue is how long a delay must outlast our least flight to be another's doing.
	foreignQueue = 2 * time.Second
	// echoPatience gives up on a peer's pings, and echoRetry tries them again.
	echoPatience, echoRetry = 3 * time.Second, time.Second
	// pingLife is below the 30 s for which libp2p answers on one stream.
	pingLife = 20 * time.Second
)

// Fetching.
const (
	// windowBlocks bounds the blocks that one walk has asked for. Kubo drops a
	// peer's wants beyond 1,024 without saying so.
	windowBlocks = 1000
	// windowBytes keeps a fast link busy, while bounding the memory of blocks that
	// wait to be visited.
	windowBytes = 32 << 20
	// A peer is asked for what it has lately sent in askAhead, and at least for minAsk:
	// one large block and the next.
	askAhead, minAsk = 500 * time.Millisecond, 1<<20 + 1
	// maxSenders of large blocks fill a downlink from slower uplinks.
	maxSenders = 4
	// minCrowd peers that are fetching a release too make it worth sparing those that have it all.
	minCrowd = 3
	// headStart is the bytes of folders and scripts that never wait for the crowd, and
	// crowdAnswer how long another block waits to hear whether one of them has it.
	headStart, crowdAnswer = 256 << 10, 300 * time.Millisecond
	// So many of the crowd are asked whether they have a block. For a small one, more
	// questions would outweigh it.
	polledForLarge, polledForSmall = 32, 8
	// maxBroadcast blocks that nobody is known to have are asked of every connected peer.
	maxBroadcast = 16
	// probeGap is the least time between asking a peer twice whether it has a release.
	probeGap = 10 * time.Second
	// answerPatience is how long a peer may be silent before another is asked as well,
	// and queuePatience how long it may say that our turn will come.
	answerPatience, queuePatience = 1500 * time.Millisecond, 15 * time.Second
	// A peer trickles if it sends less than trickleRate bytes a second, or is trickleRatio
	// times as slow as others have been.
	trickleRate, trickleRatio = 1 << 10, 16
	// maxHedge peers are asked at once for a small block that others have failed to send.
	maxHedge = 16

	// maxProviders is how many providers one search dials. Records outlive
	// their peers by up to two days, so most may be dead.
	maxProviders = 32
	// pollInterval is the silence after which a walk looks for other sources.
	pollInterval = 100 * time.Millisecond
	// maxSearchGap is where the time between a root's provider searches stops doubling.
	maxSearchGap = 2 * time.Second
	// A fetch that has lasted crowdDelay looks for others at the same work, ever more
	// seldom up to maxCrowdGap, until it knows enoughPeers.
	crowdDelay, maxCrowdGap, enoughPeers = 250 * time.Millisecond, time.Minute, 16
	// slowestBlock is how long signs of a block count as progress: a turn among 50 peers
	// of a node that serves 1 Mbit/s.
	slowestBlock = 10 * time.Minute
	// askAgain is the time after which a block that nobody has is asked for anew, since a
	// peer may have dropped the want, or imported the block.
	askAgain = 2 * time.Second
)
