package presence

import "time"

const (
	// A failed dial is repeated after firstRetry, and then ever more slowly up to lastRetry.
	firstRetry, lastRetry = 250 * time.Millisecond, 2 * time.Second
	// linger keeps a link that is no longer wanted, since players walk to and fro. It
	// is also longer than a player, a ghost or a loan outlasts its link.
	linger = 10 * time.Second
	// A player may call before the warden's word of it has come. Its messages wait
	// for admissionTime, up to maxHeld bytes, which is an avatar with every field full.
	// Past maxAllHeld on all links each may have smallHeld. A message counts as
	// arrivalCost more than it is.
	admissionTime                  = 5 * time.Second
	maxHeld, maxAllHeld, smallHeld = 384 << 10, 8 << 20, 4 << 10
	arrivalCost                    = 64
	// A link starts with a fresh allowance of work, so a player may have linkBurst at
	// once and then one each linkGap. Two ends that keep dialling make no more.
	linkBurst, linkGap = 16, lastRetry / 2
	// maxCalled is how many players a member may have called lately: its company three
	// times over.
	maxCalled = 512
	// gatherTime is how long a successor waits for its players: a few slow round trips.
	gatherTime = 1200 * time.Millisecond
	// A host is looked for after firstSeek, and then ever more seldom up to lastSeek.
	firstSeek, lastSeek = 500 * time.Millisecond, 8 * time.Second
	// The scene notes each player and each neuron that greets them, by a name of a path's length.
	maxNotes, maxNote = 1 << 17, 4 << 10
)
