package npl

import (
	"slices"
)

// Top levels run again without the state. But one that first ran after activations may
// have read what they made, in a table of gettable or through a library. If it fails, it
// gets a second try once the state is back.

// failing lists the neurons whose top levels have failed, and should not have.
func (r *rerun) failing() []*neuron {
	failing := slices.DeleteFunc(slices.Clone(r.g.all), func(n *neuron) bool { return !n.broken || r.excused(n) })
	slices.SortStableFunc(failing, byOrder)
	return failing
}

// retry runs the top levels again, and says whether they all ended well.
func (r *rerun) retry(neurons []*neuron) bool {
	r.retrying = true
	r.merge.Resume()
	defer r.merge.Close()
	for _, n := range neurons {
		r.revoke(n)
		r.unload(n)
	}
	r.load(neurons)
	if failing := r.failing(); r.failure == nil && len(failing) > 0 {
		// A failure that another file has caught is a failure still. Alone, it gives its line.
		r.unload(failing[0])
		r.load(failing[:1])
	}
	return r.failure == nil
}

// revoke undoes what a neuron's top level did before it failed.
func (r *rerun) revoke(n *neuron) {
	g := r.g
	for _, s := range n.setups {
		g.discard(s.timer)
	}
	for h := range g.handlers {
		if h.neuron == n && h.generation == g.generation {
			h.Release()
		}
	}
	r.mail.letters = slices.DeleteFunc(r.mail.letters, func(held heldLetter) bool { return held.letter.From == n.name })
	r.dropNewJobs(func(j *job) bool { return j.owner() == n })
	r.forgetNewAsks(func(a *ask) bool { return a.neuron == n })
}
