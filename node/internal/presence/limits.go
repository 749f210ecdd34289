package presence

import "time"

const (
	// A failed dial is repeated after firstRetry, and then ever more slowly up to lastRetry.
	firstRetry, lastRetry = 250 * time.Millisecond, 2 * time.Second
	// linger keeps a link that is no longer wanted, since players walk to and fro.
	linger = 10 * time.Second
	// A player may call before the warden's word of it has come. Its messages wait
	// for admissionTime, up to maxHeld bytes.
	admissionTime = 5 * time.Second
	maxHeld       = 64 << 10
	// saveInterval is how much of the keys a killed warden loses.
	saveInterval = time.Second
)
