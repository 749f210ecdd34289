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
	// searchTimeout bounds a search, and any one request at either end.
	searchTimeout = 8 * time.Second
	// closestTimeout ends the lookup before an announcement, which then goes
	// to the closest peers known so far.
	closestTimeout = 3 * time.Second
	// requestTimeout bounds one request to a peer that a lookup has found.
	requestTimeout = 2 * time.Second
)

// Walks.
const (
	// bucketSize peers hold each record. It is kad-dht's, like parallelism.
	bucketSize  = 20
	parallelism = 10
	// quorum nearest peers settle a search. With one honest among them it is not stale.
	quorum = 5
	// stallTime is a round trip across the globe. After it, another peer is asked as well.
	stallTime = 400 * time.Millisecond
	// silentTime covers a handshake too. An announcement waits no longer for a peer that
	// may have left, since a publisher is waiting for it.
	silentTime = time.Second
	// allowedMisses of a peer's referrals, and two for each that answers, are put down to churn.
	allowedMisses = 3
	// maxTries of one peer outlast two false accounts of its addresses.
	maxTries = 3
	// maxRequests ends a walk that is being led on. A million nodes need about 60.
	maxRequests = 200
)

// Messages.
const (
	// maxRequest holds the largest record, and maxAnswer that or the most providers, with a
	// bucket of peers at the most addresses.
	maxRequest = 12 << 10
	maxAnswer  = 256 << 10
	readBuffer = 512
	// maxKey is libp2p's limit, and maxPeerID holds an inlined key.
	maxKey, maxPeerID = 80, 64
	// maxAddrs cover two transports on several interfaces and relays. maxAddrSize holds a
	// relayed address with a DNS name.
	maxAddrs, maxAddrSize = 16, 256
)

// Stores. Records and providers each have one.
const (
	// storeSize holds some 15,000 entries: what a node gets if each announces 750 names.
	storeSize = 16 << 20
	// peerShare lets a node pin 2,000 names in a mesh so small that all hold all.
	peerShare = 2 << 20
	siteShare = 4 << 20
	// entryOverhead is the memory that an entry takes beside its key and value.
	entryOverhead = 400
	storeLifetime = 48 * time.Hour
	sweepInterval = time.Hour
	// maxProviders of a key are more than any download uses.
	maxProviders = 32
	// providerSilence is longer than the time between a node's announcements.
	providerSilence = 5 * time.Hour
)
