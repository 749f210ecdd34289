package npl

import "slices"

// Asking says whether an ask has yet to be answered, or to run its callback. No
// checkpoint keeps a callback, so a group that is stopping gives them a moment.
func (g *Group) Asking() bool {
	return len(g.asks) > 0 || slices.ContainsFunc(g.queue, func(j job) bool { return j.call != nil && j.call.answer })
}
