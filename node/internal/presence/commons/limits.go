package commons

import (
	"time"

	"paranode/node/internal/presence/ration"
)

// Who is there.
const (
	// MaxPlayers keeps the roster that a newcomer is sent to about 150 KB.
	MaxPlayers = 2048
	// maxMembers leaves as much room again for onlookers.
	maxMembers = 2 * MaxPlayers
	// MaxNode is twice the length of a peer ID.
	MaxNode = 128
	// A nick fits above a head. maxNickBytes includes a suffix.
	maxNick, maxNickBytes = 24, 160
	// maxMarks on one letter serve every script, and cannot be piled over other text.
	maxMarks = 3
	// The warden remembers maxNames nicks, and maxNamesEach for one peer, so that one
	// cannot reserve them all. Those longest unused go first.
	maxNames, maxNamesEach = 16384, 4
	// maxRules bounds each of the grants, the bans and the mutes.
	maxRules = 4096
)

// When a player has gone.
const (
	pingInterval = 2 * time.Second
	// silence is three pings missed.
	silence = 3 * pingInterval
	// A player is kept for grace after its link ends, but no longer than absence after
	// its last word, so that everyone hears of it within ten seconds.
	grace, absence = 6 * time.Second, 9 * time.Second
	// settling is how long after the first member the rest may take to find a new warden.
	settling = 8 * time.Second
	// returnTime is how long a successor keeps a member's place: a takeover takes five of
	// the ten seconds in which a leave is heard of. wordTime lets its word arrive.
	returnTime, wordTime = 4 * time.Second, 500 * time.Millisecond
	// overdue is how long an echo may take before the warden is looked for elsewhere.
	overdue = time.Second
	// The clock is saved each clockBeat while anyone is there. A group that starts longStop
	// after that waits for nobody, and believes nobody's clock.
	clockBeat, longStop = 10 * time.Second, time.Minute
	// maxSerial leaves room to count on from a saved number.
	maxSerial = 1 << 62
	// kickTime keeps out a kicked player who starts again at once.
	kickTime = 10 * time.Second
	// clockSamples are the echoes of which the quickest is believed.
	clockSamples = 8
)

// Keys, in bytes.
const (
	// MaxPath has room for a few peer IDs, in at most maxDepth parts.
	MaxPath, maxDepth = 256, 8
	// MaxValue is a table of some hundreds of fields.
	MaxValue = 16 << 10
	// partWeight is what each part of a key's path counts for, besides its text.
	partWeight = 48
	// maxTree is what each newcomer is sent. Where there are hosts, players together may
	// fill half of it, and one of them maxShare.
	maxTree, maxShare = 4 << 20, 128 << 10
	// maxCopy bounds what a warden can make a member hold, roster and rules included.
	maxCopy = 4 * maxTree
	// A player's unsent writes may fill its share and empty it again.
	maxPlayerOutbox, maxHostOutbox = 2 * maxShare, 2 * maxTree
	// maxJournal is how far superseded writes and removals may pile up for members that
	// are behind. Those who still need them then start afresh.
	maxJournal = 2 << 20
	// slowBacklog on a link makes a member one that is sent only the latest values.
	slowBacklog = 64 << 10
	// catchUpBytes in one Flush keep a crowd of newcomers from stalling the warden.
	catchUpBytes = 4 << 20
	// maxRefused are reported to a writer in one Flush.
	maxRefused = 16
	// manyEvents are kept as they came. Of more, only the last for each key is.
	manyEvents = 4096
)

// Talk, and a host's orders.
const (
	// MaxText is a few sentences, in bytes.
	MaxText = 512
	// Reaches are in metres. A hearer adds slack, since it sees the speaker a little late.
	sayReach, whisperReach, slack = 20.0, 3.0, 1.0
	// shoutCost is in lines, since everyone hears it.
	shoutCost = 3
	// maxUnsaid lines of a player's wait their turn.
	maxUnsaid = 32
	// maxLines for one member in one Flush, and maxParcels that it has yet to confirm,
	// are more than anyone can read.
	maxLines, maxParcels = 128, 64
	// A line can outrun the warden's word of its speaker, and waits for it.
	maxWaiting, waitTime = 32, 3 * time.Second
	// deafBacklog on a link means that talk would be stale when it arrived.
	deafBacklog = 1 << 20
	// orderKinds may wait for one player: a teleport, and whether it may move.
	orderKinds = 2
	// A player's line, and a host's order, are given up after these.
	tellTime, orderTime = 10 * time.Second, 30 * time.Second
	// parcelMemory is how many are remembered, so that one sent again is taken once.
	parcelMemory = 128
	// farthest is beyond any scene, and its square is finite.
	farthest = 1e15
)

// A message is cut at about pieceBytes, so that a slow link shows signs of life.
const pieceBytes, maxItems = 32 << 10, 2048

// itemEffort is the bytes that each part of a message counts for, besides its own.
const itemEffort = 64

// A sender keeps to the first rate of each pair. The receiver allows the second,
// which has room for what a stalled link delivers at once.
var (
	writePace, writeLimit = ration.Of(16<<10, 32<<10), ration.Of(20<<10, 640<<10)
	talkPace, talkLimit   = ration.Of(2, 10), ration.Of(2.5, 25)
	// hostTalkLimit covers announcements, and the shouts that pass within shoutLimit.
	hostTalkLimit, shoutLimit = ration.Of(100, 400), ration.Of(20, 100)
	// stanceLimit is for entering and leaving, of which everyone is told.
	stanceLimit = ration.Of(1, 10)
	// helloLimit is for one player's links to the warden, each of which costs a whole copy.
	helloLimit = ration.Of(0.5, 16)
	// effortLimit is for all that a player sends, in bytes. Its writes take under half,
	// even if it sends them all again over a few links.
	effortLimit = ration.Of(256<<10, 4<<20)
	// doubtLimit is for the members and writes that a whole copy makes this member go
	// through, although it does not name them.
	doubtLimit = ration.Of(64<<10, 128<<10)
)
