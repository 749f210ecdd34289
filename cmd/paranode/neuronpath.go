package main

import (
	"os"
	"path/filepath"

	"paranode/npl"
)

// pathInWorld takes a neuron's file as a shell completes it, and gives its path from its
// world's folder. Anything else it leaves as it is.
func pathInWorld(typed string) string {
	isFile := func(parts ...string) bool {
		info, err := os.Stat(filepath.Join(parts...))
		return err == nil && info.Mode().IsRegular()
	}
	file, err := filepath.Abs(typed)
	// In a world's own folder it is that already, even if it leads into another.
	if err != nil || !isFile(file) || isFile(npl.ManifestFile) && filepath.IsLocal(typed) {
		return typed
	}
	for _, sign := range []string{npl.ManifestFile, "main.npl"} {
		for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if path, err := filepath.Rel(dir, file); err == nil && isFile(dir, sign) {
				return filepath.ToSlash(path)
			}
		}
	}
	return typed
}
