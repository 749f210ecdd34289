//go:build unix

package assets

import (
	"os"

	"golang.org/x/sys/unix"
)

// stampAt is of a path, and not of where a symlink there leads.
func stampAt(path string) (stamp, error) {
	var raw unix.Stat_t
	if unix.Lstat(path, &raw) != nil {
		return blankStamp(os.Lstat(path)) // which retries, and words the error
	}
	return stampFrom(&raw), nil
}

func stampOf(file *os.File) stamp {
	var raw unix.Stat_t
	if unix.Fstat(int(file.Fd()), &raw) != nil {
		return stamp{}
	}
	return stampFrom(&raw)
}

func stampFrom(raw *unix.Stat_t) stamp {
	return stamp{raw.Size, raw.Mtim.Nano(), raw.Ctim.Nano(), raw.Ino}
}
