package node

import "time"

const (
	// A send must end within 15 s, the lookup of its name included.
	deliveryTimeout = 8 * time.Second
	replyTimeout    = 10 * time.Second

	// maxScriptBytes bounds what a player must fetch before a world starts.
	maxScriptBytes = 256 << 20
	// maxMirrorBytes is the largest world that a player fetches whole, to serve
	// it to others. Of a larger one it fetches what the scene uses.
	maxMirrorBytes = 1 << 30
	// mirrorBatch is the bytes that are fetched, and made durable, in one go.
	mirrorBatch = 8 << 20
	// mirrorPause is how often mirroring looks whether it may go on.
	mirrorPause = 50 * time.Millisecond
	// lastMirrorRetry ends the doubling of followRetry for a mirror that finds no peer.
	lastMirrorRetry = 5 * time.Minute
	maxNick         = 64

	// localShares bounds the memory of groups that run here only because a
	// release's link has no hosts, in units of one group's budget. One release
	// takes a share for each group, and at most npl.HostedShares.
	localShares = 4

	// cacheInterval is how often the size of the store is looked at. After a collection
	// the node rests cacheRest times as long as that took.
	cacheInterval = 2 * time.Second
	cacheRest     = 20
	// lastTrim is how long a stopping node may go on compacting.
	lastTrim = time.Second
	// cacheHeadroom is the part of the limit, a tenth, that a routine collection frees
	// besides, so that the next block does not call for another.
	cacheHeadroom = 10
	// mendsAtOnce releases wait for peers together.
	mendsAtOnce = 8

	// A save is taken to be over after saveQuiet, which is far longer than an editor
	// pauses between its steps, or after saveDoubt if the folder looks half saved.
	saveQuiet, saveDoubt = 25 * time.Millisecond, 400 * time.Millisecond
	// maxSettling keeps a file that never rests from holding back the others.
	maxSettling = 3 * time.Second
	// A new neuron is suggested as an heir if it shares minLikeness of the old one's lines.
	// maxCompared of each are compared, which takes well under a second.
	minLikeness                   = 0.5
	maxCompared, maxComparedBytes = 128, 256 << 10

	// failureMemory is how long a script's failed lookup is not repeated.
	failureMemory = 5 * time.Second
	// followRetry is the wait after a followed release could not be fetched.
	followRetry = 10 * time.Second
	// renewBefore its end, a record of this node's is signed again.
	renewBefore   = 180 * 24 * time.Hour
	renewInterval = time.Hour
	// peersInterval is how much of what it knows of peers a killed node forgets.
	peersInterval = time.Second
	// resumePatience is how long New waits for the home's worlds to be running.
	resumePatience = 3 * time.Second
	// formerPatience is how long a group that is starting waits for the release that
	// wrote its state, within the time of a takeover.
	formerPatience = time.Second
	// trialTime is how long Try may keep an author waiting.
	trialTime = 2 * time.Second
	// hostSearch is how long a report looks for the hosts of roaming groups.
	hostSearch = 2 * time.Second
	// deployPatience is how long Deploy waits to see a move done, looking every deployPoll.
	deployPatience = 15 * time.Second
	deployPoll     = 25 * time.Millisecond
	// noticeTime is how long a script's error stays in the window.
	noticeTime = 10 * time.Second
)
