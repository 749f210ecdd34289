package stage

import "time"

const (
	// avatarPatience is how long a host's onjoin waits for the newcomer's avatar, which
	// comes straight from the player and is seldom more than a tick behind.
	avatarPatience = 2 * time.Second
	// entryPatience is how long a host holds the first mail of one who has not entered,
	// which allows for a lost packet or two. An onlooker's then goes in.
	entryPatience = time.Second
	// maxKeyWatches may be on one path: a few for each of a few hundred neurons. Others'
	// writes visit them all, and nobody pays for that.
	maxKeyWatches = 1024
	// watchSweepTicks is how long a suspended neuron's watches may still count as memory.
	watchSweepTicks = 400
	// requestCost is charged for a write, a line or an order, and writeCost for each of
	// its bytes, since every member is sent them.
	requestCost, writeCost = 300, 2
	// keyWatchBytes is a watch's place in the index, besides its path.
	keyWatchBytes = 160
)
