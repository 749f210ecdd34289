package packs

import "time"

const (
	// MaxBlock is the largest block that Bitswap implementations agree to move.
	MaxBlock = 2 << 20
	// packBytes ends a pack: large enough that a big store keeps few files
	// open, small enough to rewrite when reclaiming space.
	packBytes = 256 << 20
	// syncDelay is how long blocks wait to share one sync. A killed process
	// loses nothing by it; a power cut loses at most this much.
	syncDelay = time.Second
	// syncBytes starts a sync early, so that the disk works during a large
	// import rather than after it.
	syncBytes = 32 << 20
	// copyBytes is the block size up to which copying behind the header is
	// cheaper than a second write.
	copyBytes = 32 << 10
	// scanBytes is read at a time when indexing a pack: many small records, and
	// little of a large one.
	scanBytes = 32 << 10
	// reserveBytes is room to move the largest block and to save a node's small
	// files. A store that is smaller keeps no reserve.
	reserveBytes = 2 * MaxBlock
	// probeBytes is about what a node writes when it starts.
	probeBytes = 128 << 10
	// lockWait covers a previous owner of the store that is just exiting.
	lockWait = 500 * time.Millisecond
)
