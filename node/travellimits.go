package node

import "time"

const (
	// maxHistory is how many worlds back a player can go.
	maxHistory = 32
	// findPatience outlasts the lookup of a name and of its release's holders, and
	// tripPatience the fetching of any scripts that a player would wait for.
	findPatience, tripPatience = 20 * time.Second, 2 * time.Minute
	// slowTrip is when a player would wonder whether a portal works.
	slowTrip = time.Second
	// beaconPatience is how long after its start a world's hosts have to name a beacon.
	beaconPatience = 2 * time.Second
	// farewellTicks let ondepart run before a world stops, if they come within farewellTime.
	farewellTicks, farewellTime = 2, time.Second

	// Worlds may move a player who does nothing maxHastyMoves times in a row. A stay of
	// settledTime, or anything that the player does, starts the count again.
	maxHastyMoves = 8
	settledTime   = 30 * time.Second
	// Whatever the player does, they may try moveBurst at once and then one each moveInterval.
	moveBurst, moveInterval = 16, time.Second
	// maxReason is the bytes that are shown of a world's words on why it fails or refuses.
	maxReason = 400

	// questionTime is how long a portal's question waits for its answer.
	questionTime = time.Minute
	// A question names every address that a yes would dial, so they must be readable.
	maxAskedPeers, maxAskedAddress = 8, 300

	// maxPrefetches run at once. prefetchBurst may start together, and then one each
	// prefetchInterval.
	maxPrefetches, prefetchBurst = 2, 8
	prefetchInterval             = 5 * time.Second
	// prefetchFresh is how long what was found is entered without another lookup.
	prefetchFresh = time.Minute
	// A prefetch takes a world's scripts if they are within prefetchScripts bytes, and
	// its smallest other files up to prefetchAssets.
	prefetchScripts, prefetchAssets = 8 << 20, 16 << 20
	// prefetchTotal is what one session may fetch of worlds that it might never enter.
	prefetchTotal = 512 << 20
	// mirrorTotal is what one session may fetch of whole worlds to serve them, so that a
	// chain of worlds cannot fill the disk by sending the player on.
	mirrorTotal = 4 * maxMirrorBytes

	// maxNeighbors run at once, each with a group's memory and a share of the processor.
	maxNeighbors = 4
	// neighborBurst may start together, and then one each neighborInterval.
	neighborBurst, neighborInterval = 8, 2 * time.Second
	// neighborScripts bounds what is fetched for a world that is only seen.
	neighborScripts = 32 << 20
	// A neighbour starts when its land is within sight and neighborRange, in metres,
	// and stops at neighborSlack times that.
	neighborRange, neighborSlack = 300.0, 1.25
	// neighborRetry is the wait after a neighbour has failed.
	neighborRetry = 30 * time.Second
	// maxFailedNeighbors are remembered, which is more than a world can name at once.
	maxFailedNeighbors = 256
	// borderMargin is how far past a border the player goes before it has crossed, so
	// that one who walks along it stays in one world.
	borderMargin = 0.3
	// clockSlack is the ticks by which two scenes differ through their timing alone.
	clockSlack = 2
	// fadeTicks is how long the sky takes to change at a border.
	fadeTicks = 60
)
