package assets

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) stamp {
	raw := info.Sys().(*syscall.Stat_t)
	return stamp{info.Size(), info.ModTime().UnixNano(), raw.Ctimespec.Nano(), raw.Ino}
}
