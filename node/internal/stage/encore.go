package stage

import (
	"cmp"
	"maps"
	"slices"
)

// encores are the sounds or the regions that top levels have started. One that a top
// level asks for again is the same one, running on.
type encores[V any] struct {
	byCall map[uint64]*encoreList[V]
	serial int
}

// encoreList is those of calls that were alike. The latest run has asked for the first claimed.
type encoreList[V any] struct {
	started []V
	claimed int
	serial  int
}

func (e *encores[V]) restart() {
	for _, list := range e.byCall {
		list.claimed = 0
	}
}

// claim gives what such a call started in an earlier run, if any is left.
func (e *encores[V]) claim(call uint64) (v V, found bool) {
	list := e.byCall[call]
	if list == nil || list.claimed == len(list.started) {
		return v, false
	}
	list.claimed++
	return list.started[list.claimed-1], true
}

// add follows a claim that found nothing.
func (e *encores[V]) add(call uint64, v V) {
	if e.byCall == nil {
		e.byCall = map[uint64]*encoreList[V]{}
	}
	if e.byCall[call] == nil {
		e.serial++
		e.byCall[call] = &encoreList[V]{serial: e.serial}
	}
	list := e.byCall[call]
	list.started, list.claimed = append(list.started, v), list.claimed+1
}

// sweep ends those that were not asked for again.
func (e *encores[V]) sweep(end func(V)) {
	for _, list := range slices.SortedFunc(maps.Values(e.byCall), func(a, b *encoreList[V]) int { return cmp.Compare(a.serial, b.serial) }) {
		for _, v := range list.started[list.claimed:] {
			end(v)
		}
		list.started = slices.Delete(list.started, list.claimed, len(list.started))
	}
	maps.DeleteFunc(e.byCall, func(_ uint64, list *encoreList[V]) bool { return list.claimed == 0 })
}
