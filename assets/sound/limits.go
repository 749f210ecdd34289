package sound

const (
	// maxSamples keeps one decoded sound within 64 MiB, which is over six
	// minutes of stereo at 44.1 kHz.
	maxSamples = 32 << 20
	// maxChannels is 7.1, and bounds the work behind each sample that is kept.
	maxChannels = 8
	// minRate and maxRate span what recorders write, and bound the work of
	// whoever resamples.
	minRate = 1000
	maxRate = 384_000
	// maxJunk is how many bytes may precede an MP3's first frame, tags apart.
	maxJunk = 4096
)

// Limits on the codebooks of a Vorbis stream, each several times what encoders
// write. A few bytes can declare gigabytes of them.
const (
	// maxBookEntries also bounds time: building a book takes its square.
	maxBookEntries = 1 << 14
	maxAllEntries  = 1 << 17
	maxDimensions  = 32
)
