package runner

import "time"

const (
	// maxLateTicks are caught up with; after a longer stall the scene skips.
	maxLateTicks = 4
	// idleSlice gives a group with no mail the chance to put neurons to sleep.
	idleSlice = 10 * time.Second
	// joinPatience is how long a group waits for the state of its world before it
	// starts without.
	joinPatience = 2 * time.Second
)

const (
	// checkpointInterval leaves half of the second that a crash may lose for the disk.
	checkpointInterval = 500 * time.Millisecond
	// While earlier checkpoints are on their way, a durable group runs for restFactor times
	// as long as its last took, and at least minRest, before it takes another.
	restFactor = 20
	minRest    = 2 * time.Millisecond
	// maxAwaited checkpoints show that more would not help, and they slow to the interval.
	maxAwaited = 32
)

const (
	// stopGrace is how long a stopping group has to finish its slice, and then
	// again to deliver what it has sent.
	stopGrace = time.Second
	// keptGrace is the time for the slice if the group is checkpointed, when interrupting
	// it costs all that it has done since the last.
	keptGrace = 3 * time.Second
	// askGrace is how long such a group waits for answers, whose callbacks would be lost,
	// and letterGrace for its letters, which its successor can send as well.
	askGrace    = 500 * time.Millisecond
	letterGrace = 250 * time.Millisecond
)
