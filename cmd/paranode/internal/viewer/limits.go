package viewer

import (
	"time"

	"paranode/world"
)

// The window.
const (
	defaultWidth, defaultHeight = 1280, 720
	// maxPixels is a 5K screen. A larger window shows a picture of this size, stretched.
	maxPixels = 5120 * 2880

	// hintTime and messageTime are enough to read the hint and a file's name.
	hintTime, messageTime = 8 * time.Second, 4 * time.Second
	// meterTime is how long the overlay's figures stand, so that they can be read.
	meterTime = 500 * time.Millisecond
	// progressTime spares a fast download from a new picture for every block.
	progressTime = 100 * time.Millisecond
	// maxPictures a second may have names of their own; a hand takes fewer.
	maxPictures = 100
)

// The controls.
const (
	// dragSlop is how far a hand may stray and still mean a click. Like the next
	// it is in the display's units, so that a finer screen feels the same.
	dragSlop = 4
	// turnPerPixel makes a drag across the default window one full turn.
	turnPerPixel = 0.005
	// turnPerSecond is for a stick pushed all the way: a full turn in two seconds.
	turnPerSecond = 3.0
	// maxTurnTime keeps a frame that stalled from swinging the view round.
	maxTurnTime = 250 * time.Millisecond
	// stickSlack and triggerSlack are how far from rest a worn gamepad reads.
	stickSlack, triggerSlack = 0.2, 0.1
	// tapTicks is how long a tapped key counts as held. The tick under way may
	// have taken its input already; the one after cannot miss it.
	tapTicks = 2
	// repeatDelay and repeatTime are what desktops use.
	repeatDelay, repeatTime = 400 * time.Millisecond, 35 * time.Millisecond
	// escapeTime of holding Escape leaves a world that keeps the keyboard.
	escapeTime = time.Second
)

// The chat.
const (
	// A line stays for chatTime, which is enough to read a long one, and then goes
	// in fadeSteps, each of which costs a new picture.
	chatTime, fadeTime, fadeSteps = 12 * time.Second, time.Second, 8
	// maxDraft is in bytes: the longest that can be said, or a link with its peers.
	maxDraft = 1024
	// maxHistory and maxBacklog are more lines than anyone pages through.
	maxHistory, maxBacklog = 100, 500
	// pageLines fit in the smallest usual window.
	pageLines = 8
)

// The clock, in ticks unless a limit says otherwise.
const (
	// The picture is this far behind the latest snapshot on average. Half a tick
	// is the least with which there is always one to move towards.
	minDelay, maxDelay = 1.0, 3.0
	// The delay grows by delayStep when the picture has had to wait, and shrinks
	// by delayDecay a second.
	delayStep, delayDecay = 0.25, 0.05
	// easeTime, in seconds, spreads a correction so that the speed varies by a few percent.
	easeTime = 0.5
	// maxBehind is where the picture jumps ahead instead of hurrying.
	maxBehind = 8

	// A camera that goes more than cutDistance metres between snapshots, which is
	// a jump for the renderer too, or turns by an angle with a cosine under
	// cutCosine, has cut to another view.
	cutDistance, cutCosine = 4.0, 0.3
)

// levels are the shares of the picture's sides at which the scene may be drawn, and
// the time to draw that is too slow for each. Motion begins to stutter at 45 frames
// a second, but the more blurred the picture is, the worse that must be to blur it more.
var levels = [...]struct {
	share float64
	slow  time.Duration
}{
	{1, 22 * time.Millisecond}, {0.75, 27 * time.Millisecond}, {0.6, 33 * time.Millisecond}, {0.5, 42 * time.Millisecond},
	{0.4, 50 * time.Millisecond}, {0.32, 50 * time.Millisecond}, {0.25, 50 * time.Millisecond},
}

// The governor.
const (
	// A step up must promise to take under raiseMargin of what is slow there. The
	// gap is what keeps the resolution steady.
	raiseMargin = 0.75
	// A verdict takes the median of at least minSamples frames that last
	// verdictTime together, so that a hitch changes nothing.
	minSamples, maxSamples = 5, 64
	verdictTime            = 400 * time.Millisecond
	// minGain is the share of a frame's time that is worth a coarser picture.
	minGain = 0.08
	// A change that had to be undone is not tried again for a time that doubles.
	minPause, maxPause = 4 * time.Second, 2 * time.Minute
	// probationTime is how long a step up must last not to count as undone.
	probationTime = 10 * time.Second
	// minLines is the fewest in which a scene can still be made out.
	minLines = 240
	// startPixels is what a few cores keep up with. A larger window starts lower.
	startPixels = 2560 * 1440
	// restTime is how long a scene must be still to be drawn once more, in full.
	restTime = 500 * time.Millisecond
)

// The speaker.
const (
	// listenTime misses no snapshot, however slow the window is.
	listenTime = world.Tick / 2
	// deviceTime of sound waits in the device, and as much again is mixed ahead in
	// pieces of chunkTime: enough for when every core is drawing.
	deviceTime, chunkTime = 50 * time.Millisecond, 10 * time.Millisecond
)
