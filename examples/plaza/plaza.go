// Package plaza is a small example world: a village square with
// a bell, whose count of rings is kept by the host. It holds the files and
// knows nothing of how they run. To start a world of your own, copy the world
// folder.
package plaza

import (
	"embed"
	"io/fs"
)

//go:embed world
var embedded embed.FS

// Files is the world's folder.
func Files() fs.FS {
	world, _ := fs.Sub(embedded, "world") // fails only for a malformed name
	return world
}
