package dialog

import (
	"time"

	"paranode/world"
)

const (
	// maxCommandBytes holds a link with many peers.
	maxCommandBytes = 8 << 10
	// maxCommands may wait, or be under way. A hand types fewer.
	maxCommands = 256
	// attendTime is how often the roster and the commands under way are looked at.
	attendTime = 2 * world.Tick
	// arrivalRounds of that let a world's script build it and its players appear,
	// before it is described and takes commands. arrivalPatience is for one that is
	// slow to admit the player, or to load.
	arrivalRounds, arrivalPatience = 6, 3 * time.Second
	// replyRounds let a script answer a click before the next command looks.
	replyRounds = 3
	// flushRounds have a tick between them, in which a line is sent.
	flushRounds = 2
	// tripPatience outlasts any one trip. It is for a world that starts one after another.
	tripPatience = 150 * time.Second
	// speechPatience is how long a line may take to go out, which for a tell includes
	// a new connection.
	speechPatience = 12 * time.Second

	// Of the joins and leaves in a doorTime, doorLines are shown and the rest counted.
	doorLines, doorTime = 6, 15 * time.Second
	// maxDeparted players are remembered, so that they can still be muted.
	maxDeparted = 32

	// What a list shows before it says how many more there are: about a screenful.
	maxListed, maxWho, maxControlLines, maxChoices = 12, 100, 40, 8
	// maxNameBytes and maxShownBytes cut the names and texts of a world's things.
	maxNameBytes, maxShownBytes = 80, 400
	// usualStroll is in metres, for a direction with no distance. maxStroll is an hour's walk.
	usualStroll, maxStroll = 5, 15_000
)
