package modelfile

import (
	"fmt"
	"math"

	"paranode/assets/model"
)

// A world's budgets, which are tighter than the decoders' own limits.
const (
	// WorldFileBytes bounds an asset's file together with those it refers to.
	WorldFileBytes = 64 << 20
	// WorldMeshBytes is a few times the triangles that a frame can show.
	WorldMeshBytes = 128 << 20
)

// Misfits says why not even an empty world could show a model, given the size of
// all the files that it was decoded from.
func Misfits(m *model.Model, fileBytes int) (reasons []string) {
	check := func(bytes, limit int, what string) {
		if bytes > limit {
			reasons = append(reasons, fmt.Sprintf("no world can show it: its %s take %.1f MiB and the limit is %d: simplify or split it",
				what, math.Ceil(10*float64(bytes)/(1<<20))/10, limit>>20)) // up, so that it reads as more
		}
	}
	check(fileBytes, WorldFileBytes, "files")
	check(m.Bytes(), WorldMeshBytes, "meshes and rig")
	return reasons
}
