package npl

import (
	"maps"
	"slices"
	"time"
)

const (
	// maxEdges of each kind are counted: room for a network of 10,000 neurons, in about 2 MiB.
	maxEdges = 1 << 14
	// A full table forgets the half that was used longest ago, once in edgeSweep at most.
	edgeSweep = 10 * time.Second
	// maxEdgePath is above any real path. The sender of a letter chooses its own.
	maxEdgePath = 256
)

// tally is what a neuron has done since its group started.
type tally struct {
	received, sent, instructions, errors int64
}

// traffic counts the messages between each pair of neurons. Others can fill the table
// of what comes in, so that is apart.
type traffic struct {
	within  edges[[2]*neuron]
	out, in edges[crossing]
}

// crossing joins a neuron with one of another group.
type crossing struct {
	own   *neuron
	group Endpoint
	path  string
}

type edge struct {
	messages int64
	slice    uint64
}

type edges[Key comparable] struct {
	all map[Key]*edge
	// last saves the look-up for each of a run of messages.
	last      *edge
	lastKey   Key
	nextSweep time.Duration
}

func (t *edges[Key]) count(g *Group, key Key) {
	if t.last == nil || key != t.lastKey {
		if t.last, t.lastKey = t.find(key, g.now), key; t.last == nil {
			return
		}
	}
	t.last.messages++
	t.last.slice = g.slice
}

// find gives nil for a new edge that there is no room for yet.
func (t *edges[Key]) find(key Key, now time.Duration) *edge {
	if e := t.all[key]; e != nil {
		return e
	}
	if len(t.all) >= maxEdges {
		if now < t.nextSweep {
			return nil
		}
		t.nextSweep = now + edgeSweep
		t.sweep()
	}
	if t.all == nil {
		t.all = map[Key]*edge{}
	}
	e := &edge{}
	t.all[key] = e
	return e
}

func (t *edges[Key]) sweep() {
	used := make([]uint64, 0, len(t.all))
	for _, e := range t.all {
		used = append(used, e.slice)
	}
	slices.Sort(used)
	median := used[len(used)/2]
	maps.DeleteFunc(t.all, func(_ Key, e *edge) bool { return e.slice <= median })
}

func (g *Group) countWithin(from, to *neuron) {
	from.tally.sent++
	to.tally.received++
	g.traffic.within.count(g, [2]*neuron{from, to})
}

func (g *Group) countOut(from *neuron, to *target) {
	from.tally.sent++
	if !to.pending {
		g.traffic.out.count(g, crossing{from, to.to, to.path})
	}
}

// countIn has no edge for a sender outside any namespace, whose every message has a new name.
func (g *Group) countIn(from *Sender, path string, to *neuron) {
	to.tally.received++
	if from.Namespace != "" && len(path) <= maxEdgePath {
		g.traffic.in.count(g, crossing{to, from.Endpoint, path})
	}
}
