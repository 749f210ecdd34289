package assets

import "time"

// stamp is what the file system says of a file. A save changes it, unless it falls in
// the same tick of the file system's clock as the save before.
type stamp struct {
	size int64
	// modified can be set by any program, and changed by none. Both are nanoseconds.
	modified, changed int64
	identity          uint64
}

// settledBy reports whether the file's tick was over at a time, so that any save
// after then has another stamp.
func (s stamp) settledBy(at time.Time) bool {
	tick := fineTick
	if s.changed%int64(10*time.Millisecond) == 0 {
		tick = coarseTick
	}
	return at.Sub(time.Unix(0, s.changed)) > tick
}
