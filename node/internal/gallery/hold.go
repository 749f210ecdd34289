package gallery

import (
	"container/list"
	"errors"
)

// Release gives back the hold that one Load took. After the last, the asset may
// be freed at any moment and then shows nothing. It does nothing to nil.
func (a *Asset) Release() {
	if a == nil {
		return
	}
	g := a.gallery
	g.mu.Lock()
	defer g.mu.Unlock()
	if a.holds == 0 {
		panic("gallery: an asset was released more often than it was loaded")
	}
	if a.holds--; a.holds > 0 {
		return
	}
	a.unused, a.released = g.unused.PushBack(a), g.age
	g.spare = g.spare.plus(a.content().weight)
}

// Age frees the assets that have long been unused. Each stage tells it the age
// of its scene in whole seconds, about once a second. The greatest counts, so
// assets last no less for being shared, and no clock is read.
func (g *Gallery) Age(seconds int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.age = max(g.age, seconds)
	for e := g.unused.Front(); e != nil && g.age-assetOf(e).released >= keepUnused; {
		a := assetOf(e)
		if e = e.Next(); !a.lasting() {
			g.free(a)
		}
	}
}

// lasting reports whether an unused asset stays until its room or its place is
// needed. A sound is wanted at a moment's notice, and one that did not fit weighs
// nothing and knows what it needs.
func (a *Asset) lasting() bool {
	c := a.content()
	return a.kind == Sound && (c.failed == nil || c.late) || errors.Is(c.failed, errNoRoom)
}

func assetOf(e *list.Element) *Asset { return e.Value.(*Asset) }

// hold needs g.mu.
func (g *Gallery) hold(a *Asset) {
	if a.holds++; a.unused != nil {
		g.unlist(a)
	}
}

func (g *Gallery) unlist(a *Asset) {
	g.unused.Remove(a.unused)
	a.unused = nil
	g.spare = g.spare.minus(a.content().weight)
}

// free forgets an unused asset and cancels its loading. It needs g.mu.
func (g *Gallery) free(a *Asset) {
	a.stop()
	g.unlist(a)
	delete(g.assets, a.key)
	if g.spelt[a.folded] == a {
		delete(g.spelt, a.folded)
	}
	g.used = g.used.minus(a.content().weight)
	a.shown.Store(nil)
	g.endPending(a)
	g.leave(a)
}
