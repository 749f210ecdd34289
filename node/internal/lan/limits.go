package lan

import "time"

const (
	// listenTime covers Wi-Fi, which holds multicast back for a few beacons of 100 ms.
	listenTime = 600 * time.Millisecond
	// dialTime is for a busy machine: the network itself takes milliseconds.
	dialTime = 3 * time.Second
	// A newcomer looks for itself, so looking again only mends lost packets and joined
	// networks. A node with no neighbour doubles the gap from firstGap to lonelyGap.
	firstGap, lonelyGap, lastGap = 2 * time.Second, time.Minute, 5 * time.Minute
	// leastGap keeps lookups from flooding the LAN.
	leastGap = 250 * time.Millisecond
	// poll is how soon a waiting lookup hears of a new neighbour.
	poll = 20 * time.Millisecond

	// maxNeighbours are dialled in one look, and asked: two classrooms.
	maxNeighbours = 64
	// maxAddrs of a node fit one packet: TCP and QUIC on four subnets.
	maxAddrs = 8

	// MaxWorlds of one node are listed, each with maxTitle bytes of title.
	MaxWorlds, maxTitle = 128, 128
	// maxListing holds them, with their names.
	maxListing = 32 << 10
	// maxPlayers is more than a host admits.
	maxPlayers = 1 << 16
	// askTime bounds one listing, and maxServing are made at once.
	askTime, maxServing = 2 * time.Second, 2
)
