package atlas

const (
	// MaxName is ample for a name that players type.
	MaxName = 64
	// MaxNeighbors is the doors of a very long corridor.
	MaxNeighbors = 256
	// maxWeight bounds one group's entries, each of which weighs entryWeight and its
	// names: about 6,000 rooms.
	maxWeight   = 1 << 20
	entryWeight = 128
	// maxNumber is the scene's bound on a coordinate.
	maxNumber = 1e12
	// pageWeight of entries go in one message, which then stays far under the link's limit.
	pageWeight = 64 << 10
)
