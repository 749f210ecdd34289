package main

import (
	"cmp"
	"runtime/debug"
)

// version is set by the linker in a release archive.
var version string

// programVersion falls back on what Go recorded, which names the commit.
func programVersion() string {
	if build, found := debug.ReadBuildInfo(); version == "" && found && build.Main.Version != "" {
		return build.Main.Version
	}
	return cmp.Or(version, "(devel)")
}
