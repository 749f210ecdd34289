package npl

import (
	"slices"
)

// heldMail is the group's Router while top levels run again.
type heldMail struct {
	Router
	letters []heldLetter
	bytes   int64
	limit   int64
	// parked has what each namespace had waiting before.
	parked map[*foreignNamespace]foreignNamespace
}

type heldLetter struct {
	to     Endpoint
	letter Letter
}

func (g *Group) holdMail() heldMail {
	held := heldMail{Router: g.cfg.Router, limit: g.cfg.Limits.Memory / eventShare, parked: map[*foreignNamespace]foreignNamespace{}}
	for _, f := range g.foreign.waiting {
		held.parked[f] = *f
	}
	return held
}

func (h *heldMail) Send(to Endpoint, l Letter) bool {
	size := int64(weighLetters([]Letter{l}))
	if h.bytes+size > h.limit {
		return false
	}
	h.letters, h.bytes = append(h.letters, heldLetter{to, l}), h.bytes+size
	return true
}

// sendNew lets the top levels' mail go.
func (r *rerun) sendNew() {
	for _, held := range r.mail.letters {
		if !r.g.cfg.Router.Send(held.to, held.letter) {
			r.g.Bounce(held.letter, Full, Full.Explain())
		}
	}
}

// dropNew forgets the top levels' letters and asks, and those of their jobs that drop picks.
func (r *rerun) dropNew(drop func(*job) bool) {
	g := r.g
	r.forgetNewAsks(func(*ask) bool { return true })
	g.foreign.waiting = slices.DeleteFunc(g.foreign.waiting, func(f *foreignNamespace) bool {
		was := r.mail.parked[f]
		f.parked, f.bytes = was.parked, was.bytes
		return len(f.parked) == 0
	})
	r.dropNewJobs(drop)
}

func (r *rerun) forgetNewAsks(forget func(*ask) bool) {
	for id := r.old.lastAsk + 1; id <= r.g.lastAsk; id++ {
		if a := r.g.asks[id]; a != nil && forget(a) {
			r.g.forget(a)
		}
	}
}

func (r *rerun) dropNewJobs(drop func(*job) bool) {
	g := r.g
	made := slices.Clone(g.queue[r.old.queued:])
	g.queue = slices.Delete(g.queue, r.old.queued, len(g.queue))
	for _, j := range made {
		if j.to.guest != nil || !drop(&j) {
			g.queue = append(g.queue, j)
			continue
		}
		j.to.queued--
		j.endWatch(false)
	}
}
