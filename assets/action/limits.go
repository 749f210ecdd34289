package action

const (
	// TickRate is the samples in a second.
	TickRate = 40
	// MaxTicks is a day and its closing sample.
	MaxTicks = 24*60*60*TickRate + 1
	// MaxTracks is a cast of twenty, or a few actors with many fields.
	MaxTracks = 256
	// MaxName bounds an actor's or a track's name, as a field's is bounded.
	MaxName = 64
	// maxText is as much as a field holds.
	maxText = 4096
	// MaxHeader is room for the longest names and a day's index.
	MaxHeader = 64 << 10
	// MaxTableBytes is two hours of one actor, written out in full.
	MaxTableBytes = 16 << 20
	// MaxTableSamples bounds the work of a table whose rows are far apart.
	MaxTableSamples = 1 << 25

	// PartTicks is short enough to decode within a tick, and long enough to compress well.
	PartTicks = 512
	// maxPartBytes bounds a part before and after inflating. Numbers alone fill under a third.
	maxPartBytes = 4 << 20
	// maxStart keeps the timer within 32 bits.
	maxStart = 1 << 30
	// maxDecimals is the finest that numbers are stored as differences; others are stored whole.
	maxDecimals = 9
)
