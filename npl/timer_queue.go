package npl

import (
	"container/heap"
	"time"
)

// timerQueue orders timers by when they are due, and then by when they were set.
type timerQueue struct {
	due timerHeap
	set uint64
	// adrift says that the next slice must come at once, for the timers that are.
	adrift bool
}

func (q *timerQueue) next() (time.Duration, bool) {
	if len(q.due) == 0 || q.due[0].at == never {
		return 0, false
	}
	return q.due[0].at, true
}

func (q *timerQueue) schedule(t *timer, at time.Duration) {
	q.remove(t)
	q.set++
	t.at, t.order = min(at, never), q.set
	heap.Push(&q.due, t)
}

func (q *timerQueue) remove(t *timer) {
	if t.place > 0 {
		heap.Remove(&q.due, t.place-1)
	}
}

// pop takes the first timer that is due at now, or returns nil.
func (q *timerQueue) pop(now time.Duration) *timer {
	if len(q.due) == 0 || q.due[0].at > now {
		return nil
	}
	t := q.due[0]
	q.remove(t)
	return t
}

type timerHeap []*timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	return h[i].at < h[j].at || h[i].at == h[j].at && h[i].order < h[j].order
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place, h[j].place = i+1, j+1
}

func (h *timerHeap) Push(v any) {
	t := v.(*timer)
	*h = append(*h, t)
	t.place = len(*h)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	t.place = 0
	return t
}
