package stage

import "time"

const (
	// avatarPatience is how long a host's onjoin waits for the newcomer's avatar, which
	// comes straight from the player and is seldom more than a tick behind.
	avatarPatience = 2 * time.Second
	// requestCost is charged for a write, a line or an order, and writeCost for each of
	// its bytes, since every member is sent them.
	requestCost, writeCost = 300, 2
	// keyWatchBytes is a watch's place in the index, besides its path.
	keyWatchBytes = 160
)
