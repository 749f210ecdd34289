package npl

import (
	"slices"
	"strings"

	"paranode/npl/internal/address"
)

// selection is a group's files. The last entry that matches a path decides.
type selection []selector

// selector is in checkpoints.
type selector struct {
	_        struct{} `cbor:",toarray"`
	Pattern  string
	Excludes bool
}

func (s selection) match(path string) bool {
	if len(s) == 0 {
		return false
	}
	path = fold(path)
	for _, entry := range slices.Backward(s) {
		if matches(entry.Pattern, path) {
			return !entry.Excludes
		}
	}
	return false
}

// Has says whether the group's files name a path.
func (g HostedGroup) Has(path string) bool { return g.files.match(path) }

// SamePath says whether a manifest takes two spellings for one path.
func SamePath(a, b string) bool {
	a, errA := address.Clean("", a)
	b, errB := address.Clean("", b)
	return errA == nil && errB == nil && fold(a) == fold(b)
}

func (m *Manifest) readSelection(key string, texts []string) (selection, error) {
	all, bare := make(selection, len(texts)), make([]string, len(texts))
	for i, text := range texts {
		bare[i], all[i].Excludes = strings.CutPrefix(text, "!")
	}
	patterns, err := m.readPatterns(key, bare)
	for i, pattern := range patterns {
		all[i].Pattern = pattern
	}
	return all, err
}
