package assets

import (
	"io/fs"
	"time"
)

// stamp is what the file system says of a file. A save changes it, unless it falls in
// the same tick of the file system's clock as the save before. The zero stamp is for a
// file of which too little is known.
type stamp struct {
	size int64
	// modified can be set by any program, and changed is the system's. Both are nanoseconds.
	modified, changed int64
	identity          uint64
}

// settledBy reports whether the file's last save was over at a time, so that any save
// after then has another stamp. A coarse time never is: FAT, exFAT and some network
// drives keep no time of change, and give another in its place.
func (s stamp) settledBy(at time.Time) bool {
	if s.changed%int64(coarseTime) == 0 {
		return false
	}
	return at.Sub(time.Unix(0, s.changed)) > clockTick+time.Duration(s.size)*writeTime
}

// blankStamp has only a size, and so never settles.
func blankStamp(info fs.FileInfo, err error) (stamp, error) {
	if err != nil {
		return stamp{}, err
	}
	return stamp{size: info.Size()}, nil
}
