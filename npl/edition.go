package npl

// Edition tells the code of a file that has been loaded from that of another release.
type Edition struct {
	Digest uint64
	// Library is false for EditsFile, which gives other files no code.
	Library bool
}

// Editions gives those of the files that have been loaded, by the names that Current gives.
func (g *Group) Editions() map[string]Edition {
	all := make(map[string]Edition, len(g.all))
	for _, n := range g.all {
		if n.state != unloaded {
			all[n.name] = Edition{n.digest, n.library && fold(n.name) != EditsFile}
		}
	}
	return all
}

// Neuron is the one of this group that a handler runs in, or "" if there is none.
func (h *Handler) Neuron() string {
	switch {
	case !h.Local():
		return ""
	case h.to != nil:
		return h.to.local.name
	}
	return h.neuron.name
}
