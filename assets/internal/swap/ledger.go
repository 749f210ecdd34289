package swap

import (
	"container/list"

	"github.com/ipfs/go-cid"

	"paranode/assets/internal/packs"
)

// ledger is what a peer wants of us. Its methods need mu held.
type ledger struct {
	wants map[cid.Cid]*wanted
	// lists counts the peer's lists of wants, and held is this link's part of Swap.held.
	lists, held int
	// lanes are for small blocks and for large.
	lanes [2]lane
	pacer *pacer
	// laggard says that its last turn was taken away.
	laggard bool
	served  served
}

// lane is the blocks of one kind that are wanted and here, in order.
type lane struct {
	worker
	ready list.List
}

type wanted struct {
	entry
	key        packs.Key
	size, list int
	// ready is its place in a lane, or turn the one in which it is being sent.
	ready *list.Element
	turn  *turn
}

func laneOf(size int) int {
	if size > smallBlock {
		return 1
	}
	return 0
}

func (l *link) recount() {
	held := len(l.wants) + len(l.answers)
	if l.gone() {
		held = 0
	}
	l.swap.held, l.held = l.swap.held+held-l.held, held
}

func (l *link) note(e entry) {
	defer l.recount()
	if w := l.wants[e.cid]; w != nil {
		if !e.cancel && (w.ready != nil || w.turn != nil) {
			w.list = l.lists
			return
		}
		l.forget(w)
	}
	if e.cancel || l.held >= servedWants || l.held >= assuredWants && l.swap.held >= allWants {
		return
	}
	if l.wants == nil {
		l.wants = map[cid.Cid]*wanted{}
	}
	key, err := packs.KeyOf(e.cid)
	if err == nil {
		w := &wanted{entry: e, key: key, list: l.lists}
		if l.wants[e.cid] = w; l.offer(w) {
			return
		}
	}
	if e.orSay {
		l.answer(e.cid, false)
	}
}

// offer meets a want if the block is here.
func (l *link) offer(w *wanted) (here bool) {
	if w.size, here = l.swap.store.Size(w.key); !here {
		return false
	}
	if w.onlyAsk && (w.priority != urgent || w.size > eagerBytes) {
		l.forget(w)
		l.answer(w.cid, true)
		return true
	}
	kind := laneOf(w.size)
	w.ready = l.lanes[kind].ready.PushBack(w)
	l.lanes[kind].rouse(l, func(out *outlet) { l.serve(kind, out) })
	return true
}

func (l *link) forget(w *wanted) {
	if w.ready != nil {
		l.lanes[laneOf(w.size)].ready.Remove(w.ready)
		w.ready = nil
	}
	if w.turn != nil && w.size > smallBlock {
		w.turn.abandoned.Store(true)
	}
	if l.wants[w.cid] == w {
		delete(l.wants, w.cid)
	}
	if len(l.wants) == 0 {
		l.wants = nil // a map does not shrink
	}
}

func (l *link) endList(full bool) {
	if full {
		for _, w := range l.wants {
			if w.list != l.lists {
				l.forget(w)
			}
		}
		l.recount()
	}
	l.lists++
}

// passOn offers a block that has just arrived to those who wait for it.
func (s *Swap) passOn(c cid.Cid) {
	for _, l := range s.links {
		if w := l.wants[c]; w != nil && w.ready == nil && w.turn == nil {
			l.offer(w)
		}
	}
}
