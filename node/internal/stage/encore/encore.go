// Package encore matches what top levels start after a reload with what they had
// started before it. One that a top level asks for again is the same one, running on.
package encore

import (
	"cmp"
	"maps"
	"slices"
)

// Set has sounds or regions, by the digest of the call that started each.
type Set[V any] struct {
	byCall map[uint64]*alike[V]
	serial int
}

// alike is those of calls with one digest. The latest run has asked for the first claimed.
type alike[V any] struct {
	started []V
	claimed int
	serial  int
}

// Restart begins a run of the top levels, which has claimed nothing.
func (e *Set[V]) Restart() {
	for _, list := range e.byCall {
		list.claimed = 0
	}
}

// Claim gives what such a call started in an earlier run, if any is left.
func (e *Set[V]) Claim(call uint64) (v V, found bool) {
	list := e.byCall[call]
	if list == nil || list.claimed == len(list.started) {
		return v, false
	}
	list.claimed++
	return list.started[list.claimed-1], true
}

// Add follows a Claim that found nothing.
func (e *Set[V]) Add(call uint64, v V) {
	if e.byCall == nil {
		e.byCall = map[uint64]*alike[V]{}
	}
	if e.byCall[call] == nil {
		e.serial++
		e.byCall[call] = &alike[V]{serial: e.serial}
	}
	list := e.byCall[call]
	list.started, list.claimed = append(list.started, v), list.claimed+1
}

// Sweep ends those that were not asked for again.
func (e *Set[V]) Sweep(end func(V)) {
	for _, list := range slices.SortedFunc(maps.Values(e.byCall), func(a, b *alike[V]) int { return cmp.Compare(a.serial, b.serial) }) {
		for _, v := range list.started[list.claimed:] {
			end(v)
		}
		list.started = slices.Delete(list.started, list.claimed, len(list.started))
	}
	maps.DeleteFunc(e.byCall, func(_ uint64, list *alike[V]) bool { return list.claimed == 0 })
}
