package spell

import (
	"path"
	"slices"
	"strings"
)

// NearestPath is Nearest, but prefers a file that differs only in its folder or its
// ending to one of another name.
func NearestPath(typed string, paths []string) string {
	sameName := func(other string) bool { return strings.EqualFold(stem(other), stem(typed)) }
	nearest := Nearest(typed, paths)
	if i := slices.IndexFunc(paths, sameName); i >= 0 && !sameName(nearest) {
		return paths[i]
	}
	// A long folder or ending in common is no likeness.
	if Nearest(stem(typed), []string{stem(nearest)}) == "" {
		return ""
	}
	return nearest
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
