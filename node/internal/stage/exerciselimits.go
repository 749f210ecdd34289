package stage

const (
	// maxWatchers are gateways that anyone may run, each of which costs a look at every
	// global object in each tick.
	maxWatchers = 4
	// maxHeard PDUs in a tick are 10,240 a second. The rest wait, and then the gateway drops them.
	maxHeard = 256
	// maxAnnounced events in a tick are more than a battle has.
	maxAnnounced = 256
	// maxParts of an outsider are shown to scripts, which a field has room for.
	maxParts = 64
	// maxTypeText holds seven numbers with spaces between.
	maxTypeText = 64
)
