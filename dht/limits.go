package dht

import (
	"math"
	"time"
)

const (
	// recordLifetime is long because only the key can extend a record, and a
	// pinned world should outlive its publisher.
	recordLifetime = 365 * 24 * time.Hour
	// recordTTL is how long others may cache a record before asking again.
	recordTTL = time.Minute
	// maxCharter leaves room for the rest within the 10 KiB of an IPNS record.
	maxCharter = 6 << 10
	// maxSeq is the largest sequence that IPNS libraries, which hold it in a
	// signed integer, encode correctly.
	maxSeq = math.MaxInt64

	// joinTimeout bounds reaching one peer, so that a command can report an
	// unreachable one while its user is still waiting.
	joinTimeout = 8 * time.Second
	// joinGrace bounds what Join waits for once it has reached somebody: the
	// first self-lookup, or a server when so far only clients have answered.
	joinGrace = time.Second
	// searchTimeout ends a search that silent peers would hold for 20 s each.
	searchTimeout = 8 * time.Second
	// closestTimeout ends the lookup before an announcement, which then goes
	// to the closest peers known so far.
	closestTimeout = 3 * time.Second
	// requestTimeout bounds one request to a peer that a lookup has found.
	requestTimeout = 2 * time.Second
)
