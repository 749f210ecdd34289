package recording

import "paranode/world"

// What a reader takes.
const (
	// maxPart is the unpacked bytes of twice the largest asset that a world can show.
	maxPart = 256 << 20
	// maxState is the memory of all that is read from one key frame to the next. It
	// holds over a million objects in sight.
	maxState = 1 << 30
	// maxAssets is the memory of the assets in use, which is that of five full worlds.
	maxAssets = 2 << 30
	// maxKeyFrames is months of play.
	maxKeyFrames = 1 << 20
	// maxScenes is the player's, and three times the neighbours that run.
	maxScenes = 16
	// maxVisits are listed, of the worlds that were entered.
	maxVisits = 4096
	// maxText is the most that package typeset measures. More is cut when writing.
	maxText = 64 << 10
	// maxLines is a page of talk.
	maxLines = 24
	// These are above what a scene makes.
	maxVoices, maxTiles, maxShapes, maxSide, maxFontPixels = 1 << 10, 1 << 14, 1 << 14, 1 << 14, 512
	// maxRate is the most that a sound's decoder takes.
	maxRate = 384_000
	// maxNumber bounds any number. Its square still fits a float32.
	maxNumber = 1e15
	// maxPixel keeps a place on the screen within 26.6 fixed point.
	maxPixel = 1 << 24
)

// How a recording is laid out.
const (
	// partTicks is what a kill can lose. Shorter parts compress badly.
	partTicks = 2 * world.TickRate
	// partBytes ends a part sooner.
	partBytes = 1 << 20
	// A key frame comes when the changes since the last are keyShare times its size,
	// and keyBytes. So a large scene that stands still is written once.
	keyShare, keyBytes = 4, 32 << 10
	// maxGap is the most ticks between two frames over which things are taken to glide.
	maxGap = world.TickRate / 4
	// backlog is the snapshots that may wait while a large asset is compressed.
	backlog = 10 * world.TickRate
	// spareAssets is the memory of assets below which none is dropped.
	spareAssets = 64 << 20
)
