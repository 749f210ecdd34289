package mixer

// Rate is the frames a second that a Mixer gives. Most devices run at it.
const Rate = 48000

const (
	// maxHeard is more voices than an ear tells apart, for a few percent of a core.
	maxHeard = 32
	// maxFading bounds the work when a world replaces its voices at every tick.
	maxFading = 2 * maxHeard
	// maxVoices bounds what is kept of voices that are too faint to be mixed.
	maxVoices = 4096

	// maxVolume and the pitches keep a script's numbers within what can be played.
	maxVolume          = 16
	minPitch, maxPitch = 1.0 / 16, 16
	// faintest is a gain below the last bit of a 16-bit sample.
	faintest = 1.0 / (1 << 16)

	// rampFrames is one tick, so that a gain set at every tick changes evenly.
	rampFrames = Rate / 40
	// edgeFrames, a millisecond, round off a sound's ends and spare its attack.
	edgeFrames = Rate / 1000

	// grace is how many seconds late a sound is still played from its beginning.
	grace = 0.25
	// A sound of up to shortSound seconds would be lost by joining it part way, so
	// it may be as late as a scene goes on listing it.
	shortSound, shortGrace = 0.5, 1.5
	// maxLag is how many seconds a sound that is over may wait for a slow device.
	maxLag = 3

	// maxBoom is the farthest, in metres, that a following camera is from its target.
	maxBoom = 61
	// headRoom, in metres, keeps a sound that passes through the listener from
	// jumping between the ears.
	headRoom = 1.5
	// maxPan leaves a little for the far ear, as a head does.
	maxPan = 0.9

	// ceiling is the highest sample. A device that resamples needs room above it.
	ceiling = 0.8
	// loudest is the highest root mean square, about that of mastered music.
	loudest = 0.3
	// The limiter's memory of peaks and of power, in frames: longer than a cycle
	// of the lowest note, so that it does not distort.
	peakFrames, powerFrames = Rate / 4, Rate / 10
)
