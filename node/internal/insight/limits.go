package insight

import (
	"time"

	"paranode/npl"
)

// What is shown.
const (
	// maxNeurons of a group, and maxEdges, are more than a page can draw.
	maxNeurons = 1 << 15
	maxEdges   = 3 << 14
	// maxPlayers have a group each in a network, and maxRoster are counted.
	maxPlayers, maxRoster = 100, 4096
	maxStandbys           = 64
	// maxState bytes of JSON are some thousands of lines to read.
	maxState = 256 << 10
	// maxSource is the most that compiles.
	maxSource = 4 << 20
	// maxThings is about one for each hundred pixels of a map.
	maxThings = 5000
	// maxName bounds a path, a nickname or a peer ID from elsewhere.
	maxName = 256
)

// A world's log takes at most maxLines times maxText, which is 4 MiB.
const (
	maxLines, maxText = 2000, 2 << 10
	// maxIdleWorlds keep their logs when nothing of theirs runs here.
	maxIdleWorlds = 16
	// Each group of a node hears a line of talk. They do so within echoTime, and
	// within maxEchoes lines of each other.
	echoTime, maxEchoes = 10 * time.Second, 64
)

// Waiting.
const (
	// groupPatience is twenty ticks. A group that takes longer is busy.
	groupPatience = 500 * time.Millisecond
	// hostPatience is how long a poll waits before it shows a host's last answer.
	hostPatience = time.Second
	// answerTime is for a request to another node, dialling included.
	answerTime = 8 * time.Second
	// deliverTime is longer than an ask waits for its reply.
	deliverTime = 20 * time.Second
	// forgetTime is how long a host's last answer is kept when nobody asks for it.
	forgetTime = time.Minute
	// maxPolls are two for each of the most groups that a world has, twice over.
	maxPolls = 128
	// Up to maxPinged peers have their round trips measured, once in pingInterval.
	maxPinged, pingInterval = 64, 5 * time.Second
)

// A trace.
const (
	// maxHops end a feedback loop.
	maxHops = 1000
	// maxSteps from one node are a start, a run and two more words on each hop.
	maxSteps = 4 * maxHops
	// traceTime lets an ask time out, and quietTime a short timer fire.
	traceTime, quietTime = 12 * time.Second, time.Second
	// enrolTime is how long a trace waits for hosts before it starts without them.
	enrolTime = 3 * time.Second
	// maxTraces of one world at once are more than anyone reads.
	maxTraces = 4
)

// The protocol.
const (
	// A request has two paths' room and a grant, and comes within requestTime.
	maxRequest, requestTime = 8 << 10, 5 * time.Second
	maxMessage              = npl.MaxBody + 16
	// maxAnswer holds a reply, or the figures of maxNeurons with maxEdges.
	maxAnswer = 16 << 20
	// maxRequests of one world's publisher are served at once: several pages' worth.
	maxRequests = 16
)
