package assets

// Since gives a test of whether a file, by its path as stored, is new or has other
// contents than in old. With a nil old, all are. It passes over the folders that are
// the same, and does not use the network.
func (r *Release) Since(old *Release) func(path string) bool {
	if old == nil {
		return func(string) bool { return true }
	}
	changed := map[string]bool{}
	noteChanges(r.root, old.root, changed)
	return func(path string) bool { return changed[path] }
}

// noteChanges takes a nil old for what is new.
func noteChanges(n, old *node, changed map[string]bool) {
	switch {
	case old != nil && old.cid == n.cid:
	case n.dir == nil:
		changed[n.path] = true
	default:
		for _, child := range n.dir.children {
			var was *node
			if old != nil && old.dir != nil {
				if same := old.dir.exact(child.name()); same != nil {
					was = same[0]
				}
			}
			noteChanges(child, was, changed)
		}
	}
}
