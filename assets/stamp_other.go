//go:build !linux && !darwin

package assets

import "io/fs"

func stampOf(info fs.FileInfo) stamp {
	modified := info.ModTime().UnixNano()
	return stamp{size: info.Size(), modified: modified, changed: modified}
}
