package worldtest

import (
	"time"

	"paranode/world"
)

const (
	// answerTime follows each action: enough ticks for its effects to reach a host, and from
	// there the other players.
	answerTime = 250 * time.Millisecond
	// tapTime is how long a key is held, unless the test says.
	tapTime = 100 * time.Millisecond
	// usualPatience is how long a test waits for a condition, unless it says.
	usualPatience = 30 * time.Second
	// usualTolerance is that of isNear: a centimetre.
	usualTolerance = 0.01

	// maxTicks ends a case that waits for ever. It is an hour in which something is always
	// going on; quiet times are leapt over.
	maxTicks = 3600 * world.TickRate
	// maxWait is a year, in seconds.
	maxWait = 365 * 24 * 3600
	// maxPlayers of one case each have a VM and a scene.
	maxPlayers = 256
	// maxCases are in one file, whose top level runs again for each.
	maxCases = 1000
	// maxLines of each record are kept, the latest, cut to maxLineBytes.
	maxLines, maxLineBytes = 2000, 4 << 10
	// maxDepth is that of the tables that are compared or copied, and twice a message's.
	maxDepth = 128
	// maxFailures of one case are shown. Later ones mostly follow from those.
	maxFailures = 5
	// maxChoices are offered when a name is not found.
	maxChoices = 20

	// callCost, in instructions, ends a loop of calls within about as long as any other.
	callCost = 200
)
