package insight

import (
	"cmp"
	"slices"
	"strings"

	"paranode/node/internal/runner"
)

// Running is a group that runs on this node.
type Running struct {
	*runner.Runner
	World, Group string
}

// Running lists those of a world, or with "" of all, with each world's player first.
func (s *Service) Running(id string) (groups []Running) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.worlds {
		for _, p := range w.probes {
			if id == "" || w.id == id {
				groups = append(groups, Running{p.runner, w.id, p.group})
			}
		}
	}
	slices.SortFunc(groups, func(a, b Running) int {
		return cmp.Or(strings.Compare(a.World, b.World), strings.Compare(a.Group, b.Group))
	})
	return groups
}
