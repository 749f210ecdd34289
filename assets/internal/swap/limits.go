package swap

import "time"

const (
	// windowBlocks bounds the blocks that one walk has asked for. Kubo drops a
	// peer's wants beyond 1,024 without saying so.
	windowBlocks = 1000
	// windowBytes keeps a fast link busy across Bitswap's 20 ms between
	// requests, while bounding the memory of blocks that wait to be stored.
	windowBytes = 32 << 20
	// servedWants is what we queue for one peer: several walks' windows.
	servedWants = 8 * windowBlocks
	// eagerBytes is the size up to which we answer "do you have it?" with the
	// block itself. That saves scripts and folders a round, and costs little
	// when several peers answer.
	eagerBytes = 16 << 10
	// messageBytes batches small blocks, as each message opens a stream.
	messageBytes = 256 << 10
	// storeReaders replaces Bitswap's 128, which suit remote stores.
	storeReaders = 8

	// maxProviders is how many providers one search dials. Records outlive
	// their peers by up to two days, so most may be dead.
	maxProviders = 32
	// pollInterval is the silence after which a walk looks for other sources.
	pollInterval = 100 * time.Millisecond
	// maxSearchGap is where the time between a root's provider searches stops
	// doubling. On a slow link every block is preceded by a silence.
	maxSearchGap = 2 * time.Second
	// slowMessage is how long a message must have been arriving for its bytes
	// to count as progress; a fast download of something else then does not.
	slowMessage = 500 * time.Millisecond
	// slowestBlock is how long they count: 1 MiB at 100 kbit/s, below which
	// Bitswap's sender gives up.
	slowestBlock = 90 * time.Second
	// askAgain is the silence after which wants are sent anew, since a peer
	// may have dropped them and Bitswap itself waits 30 s.
	askAgain = 2 * time.Second
)
