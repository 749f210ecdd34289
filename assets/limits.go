package assets

import "time"

// Limits on a release. Import and Open apply the same ones, so that what can be
// published can be opened. What a release repeats counts each time, because a
// few blocks that link to each other can stand for a huge tree.
const (
	// maxNameBytes is what common file systems allow.
	maxNameBytes = 255
	// maxPathBytes is the shortest limit among them, that of macOS.
	maxPathBytes = 1024
	// maxDepth bounds the parts of a path, and so every recursion over a tree.
	maxDepth = 64
	// maxEntries, of files and folders, and maxAllPathBytes, for their paths
	// together, bound the memory of an open release.
	maxEntries      = 500_000
	maxAllPathBytes = 64 << 20
	// maxReleaseBytes bounds the sum of the files' sizes. It is far above any
	// world; what a player downloads for one is the node's decision.
	maxReleaseBytes = 64 << 30
)

// Limits on the blocks behind a release, which no honest importer comes near.
const (
	// maxListingBytes bounds what Open reads before a caller can see the size,
	// and maxShards the blocks that large folders are split into.
	maxListingBytes = 256 << 20
	maxShards       = maxEntries
	// maxShardDepth is where a 64-bit hash runs out at the least fan-out, 8.
	maxShardDepth = 22
	// maxFileDepth and maxFileLinks bound a file's tree of blocks. Our own are
	// at most 2 deep and 1,024 wide.
	maxFileDepth = 16
	maxFileLinks = 8192
	// minMeanBlock is the least that a file's blocks may hold on average, after
	// the first freeBlocks, so that the work of a fetch follows its size.
	minMeanBlock = 1024
	freeBlocks   = 64
)

const (
	// stallTimeout ends a fetch during which nothing arrives. It leaves a
	// command time to join, resolve and still fail within 15 s.
	stallTimeout = 8 * time.Second
	// listingGuess is the size assumed for a folder's block when pacing requests.
	listingGuess = 16 << 10
	// packSlack is the share of a pack that may stay dead in a routine sweep, which
	// so copies at most 7 bytes for each that it frees.
	packSlack = 1.0 / 8
	// maxImporters bounds the files read at once; beyond it the disk is the limit.
	maxImporters = 8
	// Files' times advance in ticks of up to 16 ms. They are multiples of coarseTime on
	// exFAT, and on whatever is coarser.
	clockTick, coarseTime = 20 * time.Millisecond, 10 * time.Millisecond
	// writeTime is allowed for each byte, as one long write stamps a file only as it begins.
	writeTime = 10 * time.Nanosecond
	// maxImportLists is more folders than an author works on. Each file in one takes 76 bytes.
	maxImportLists = 64
)
