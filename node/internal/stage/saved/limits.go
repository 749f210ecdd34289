package saved

const (
	// MaxRecord has room for the most controllers, each with the longest patrol, and the
	// longest address for every event.
	MaxRecord = 1 << 20
	// MaxPath is beyond that of any file.
	MaxPath = 4096
	// MaxID leaves room below 2^53, past which scripts' numbers skip some.
	MaxID = 1 << 52
)
