package directory

import "time"

// Announcing.
const (
	// maxInterfaces of a world are announced. Each is a lookup, every few hours.
	maxInterfaces = 64
	// maxProviding of those run at once, all within announceTimeout.
	maxProviding    = 16
	announceTimeout = 12 * time.Second
)

// Searching. Each provider has an allowance of its own, so a liar wastes only that.
const (
	// searchTimeout ends a search with what it has verified.
	searchTimeout = 8 * time.Second
	// callTimeout is for reaching a provider and hearing it, since many will have gone.
	callTimeout = 4 * time.Second
	// maxSearches run at once on a node. The rest wait, for up to turnTimeout.
	maxSearches = 4
	turnTimeout = 4 * time.Second
	// maxAsked is as many providers as the DHT keeps of a key.
	maxAsked = 32
	// The first maxPrompt to name any world have the whole allowance of names and bytes, and
	// the rest that divided by lateShare. So the quick cannot shut out the slow.
	maxPrompt, lateShare = 16, 4
	// maxNames of one provider are looked into, maxChecking at a time.
	maxNames, maxChecking = 16, 4
	// maxBytes may be fetched on one provider's word: the folders, manifests and public
	// scripts of worlds with some 20,000 files.
	maxBytes = 2 << 20
	// allowancePoll is how soon a fetch that has passed that is stopped.
	allowancePoll = 10 * time.Millisecond
	// maxOfWorld neurons are taken from one world, so that it cannot fill the results.
	maxOfWorld = 8
	// maxFrame holds the longest IRI, or maxNames names.
	maxFrame = 4 << 10
)
