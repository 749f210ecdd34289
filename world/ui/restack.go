package ui

import "slices"

// Detach takes an object out of its parent, if it has one.
func (t *Tree) Detach(o *Object) { t.detach(o) }

// Restack has those of the objects that are siblings change places, so that they lie as if
// they had been attached in that order. Their other siblings stay where they are.
func (t *Tree) Restack(objects []*Object) {
	families, seen := map[*Object][]*Object{}, map[*Object]bool{}
	for _, o := range objects {
		if o.parent != nil && !seen[o] {
			seen[o], families[o.parent] = true, append(families[o.parent], o)
		}
	}
	for _, siblings := range families {
		places := make([]int, len(siblings))
		for i, o := range siblings {
			places[i] = o.attached
		}
		if slices.IsSorted(places) {
			continue
		}
		slices.Sort(places)
		for i, o := range siblings {
			o.attached = places[i]
		}
		t.touch()
	}
}
