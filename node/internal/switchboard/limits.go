package switchboard

import (
	"time"

	"paranode/node/internal/presence/seat"
)

const (
	// maxFrame is a message and the byte that says whom it is for.
	maxFrame = seat.MaxMessage + 1
	// maxGreeting holds a claim.
	maxGreeting = 16 << 10

	// maxUnread bytes pause the reading of a link until the next Take: 40 MB/s.
	maxUnread = 1 << 20
	// Past maxPortUnread only links with less than smallUnread are read, so that
	// those who flood cannot silence the rest.
	maxPortUnread = 32 << 20
	smallUnread   = 16 << 10
	// signalCost is what a signal counts for besides its frame.
	signalCost = 96

	// maxBacklog cuts a link. A late joiner may be sent 5 MiB at once.
	maxBacklog = 8 << 20
	// maxPortBacklog cuts the link that is furthest behind.
	maxPortBacklog = 256 << 20
	// A link on which ioChunk cannot be written within stallTime is cut.
	ioChunk   = 64 << 10
	stallTime = 20 * time.Second
	// readBuffer holds what an ordinary tick sends.
	readBuffer = 2 << 10

	// A host has room for as many onlookers as players, and a player for four
	// times the company that it keeps. Hosted groups are let in regardless.
	maxHostLinks   = 2048
	maxPlayerLinks = 512
	// maxPeerLinks allows for every pair of a world's groups that two nodes share.
	maxPeerLinks = 256

	// Calls that have yet to be answered, from everyone and from one peer.
	maxHandshakes     = 1024
	maxPeerHandshakes = 64
	// maxDials bounds the lookups that one member can cause at once.
	maxDials = 32

	// dialTime covers the wait for a turn, a lookup and the handshake.
	dialTime      = 10 * time.Second
	handshakeTime = 5 * time.Second
	// crossTime is how long a call that has crossed another is expected to take.
	crossTime = time.Second
	// lingerTime is how long a link that has been hung up has to deliver what was
	// sent, and closeTime how long a closing node waits for that.
	lingerTime = 3 * time.Second
	closeTime  = time.Second
)
