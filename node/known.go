package node

import (
	"slices"

	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/presence/seat"
)

// Known is a namespace that a home has published, pinned or visited.
type Known struct {
	// ID is its name, or its release if it has none.
	ID string
	// Label is that of its key, if the home has that.
	Label  string
	Pinned bool
	// Groups are its hosted groups.
	Groups []string
}

// KnownIn lists them from a home's files, whether or not its node is running. It starts
// and writes nothing, and leaves out what is missing or damaged.
func KnownIn(homeDir string) (all []Known) {
	keys, namespaces := home.Glance(homeDir)
	labels := map[string]string{}
	for _, key := range keys {
		labels[key.Name.String()] = key.Label
	}
	for _, ns := range namespaces {
		label, own := labels[ns.ID]
		if !own && !ns.Pinned && !ns.Held.Defined() && ns.Used.IsZero() {
			continue // it has only been looked up
		}
		charter, _ := hosting.ParseCharter(ns.Record.Charter) // a release has none
		groups := slices.DeleteFunc(charter.Groups(), func(name string) bool { return name == seat.Steward })
		all = append(all, Known{ID: ns.ID, Label: label, Pinned: ns.Pinned, Groups: groups})
	}
	return all
}
