package catalog

import "time"

const (
	// lookupTimeout bounds one search or announcement.
	lookupTimeout = 6 * time.Second
	// After the first answer a lookup waits at most this long for a newer one; a
	// record from the home may be months old, so it waits longer then.
	freshGrace  = 300 * time.Millisecond
	storedGrace = 2 * time.Second
	// A name published a moment ago may still be on its way to the DHT.
	searches    = 3
	searchPause = 400 * time.Millisecond
	// pollInterval covers the pushes that a follower misses.
	pollInterval = 30 * time.Second
	// The DHT forgets after 48 h, and sooner as its nodes come and go.
	announceInterval = 4 * time.Hour
	// In a mesh smaller than the DHT's replication, each newcomer should hold a copy.
	smallMesh     = 20
	announcePause = 250 * time.Millisecond
	// announceGrace is less than a peer that has left makes an announcement take.
	announceGrace = time.Second
	// formerGrace is how long a newest release has to open before an earlier one is looked for.
	formerGrace = 2 * time.Second
	// offlineGrace is how long a stored world waits for any peer: a handshake across
	// the globe. One that answers later is joined then.
	offlineGrace = 750 * time.Millisecond
	// The wait before looking for peers again doubles from firstRejoin to lastRejoin.
	firstRejoin, lastRejoin = 500 * time.Millisecond, 4 * time.Second
	// useGrain spares the disk when one namespace is used again and again.
	useGrain = time.Minute
	// maxParallel bounds announcements that run at once.
	maxParallel = 16
	// maxPushes run at once, each for up to pushTimeout, so that silent peers hold up few.
	maxPushes   = 256
	pushTimeout = 3 * time.Second
	// Each pushed record that is taken is written to disk and passed on. takeRate of them
	// a second, and takeBurst after a lull, are more than anybody saves edits.
	takeRate, takeBurst = 10, 64
	// maxRecordFrame holds the largest IPNS record and its name.
	maxRecordFrame = 12 << 10
)
