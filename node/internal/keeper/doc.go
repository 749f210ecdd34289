// Package keeper is the shell around package succession. For each group of a name that
// the node keeps it has a post, which starts and stops the group as the plan says, holds
// its ledger, and speaks to the other nodes that may host it. It also spreads and seeks
// hosts' claims, for players too. It knows nothing of scripts or releases.
package keeper

import "time"

const (
	// leaveTime is how long a stopping node tries to hand its groups over.
	leaveTime = 5 * time.Second
	// moveTime lets the largest state be copied at 2 MB/s.
	moveTime = 10 * time.Minute
	// claimPoll is how often a move looks whether the heir has started.
	claimPoll = 10 * time.Millisecond
	// restartPause is the wait after a group has failed to start. It doubles up to an hour,
	// since each try of a preferred host takes the group from one that can run it.
	restartPause = 30 * time.Second
	maxDoublings = 7
	// waitWarning is how long a group may wait for its former host, or a durable one
	// be without a standby, before the log says so.
	waitWarning = 3 * time.Second
	// maxBacklog is what may wait for the disk before checkpoints pause.
	maxBacklog = 64 << 20

	// callTime bounds finding a node, and each frame but those of a state.
	callTime = 7 * time.Second
	// A link is tried again after firstRetry, then ever more slowly. A partition is
	// noticed to have healed within longestRetry, and after patientTries within restRetry.
	firstRetry   = 100 * time.Millisecond
	longestRetry = 4 * time.Second
	patientTries = 100
	restRetry    = time.Minute
	// loggedTries is more than a change of host can spoil.
	loggedTries = 5
	// maxFrame holds a claim and the names that go with it.
	maxFrame = 12 << 10

	// seekPause follows a search for a host, and grows while searches find nothing.
	seekPause        = 500 * time.Millisecond
	longestSeekPause = 8 * time.Second
	// seekWidth is how many connected peers, and how many holders, a search asks.
	seekWidth = 8
	// spreadPause is the least time between two rounds of telling every peer of a host.
	spreadPause = 100 * time.Millisecond
	// maxParallel bounds the claims that are being pushed at once for a group.
	maxParallel = 16
)
