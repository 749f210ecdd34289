//go:build !unix && !windows

package assets

import "os"

func stampAt(path string) (stamp, error) { return blankStamp(os.Lstat(path)) }

func stampOf(*os.File) stamp { return stamp{} }
