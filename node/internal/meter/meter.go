// Package meter counts what a node's groups do. A group counts on its own goroutine
// with no lock, and adds to the node's totals once a round.
package meter

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// sampleInterval is how often a group counts its players, and may time asks again.
	sampleInterval = time.Second
	// maxSampled asks are timed in that interval, so that a flood pays nothing for it.
	maxSampled = 16
	// forgetAfter, an ask is taken to have no answer.
	forgetAfter = time.Minute
)

// Meter is a node's. The zero value is ready, and safe for concurrent use.
type Meter struct {
	// Sent and Received are letters between groups.
	Sent, Received                               atomic.Int64
	Instructions, Faults, Checkpoints, Takeovers atomic.Int64

	mu     sync.Mutex
	groups map[*Group]bool
}

// Open counts a group until its Close. answered hears of each ask that was timed.
func (m *Meter) Open(world string, hosted bool, answered func(neuron string, took time.Duration)) *Group {
	g := &Group{meter: m, world: world, hosted: hosted, answered: answered, asks: map[uint64]time.Time{}}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.groups == nil {
		m.groups = map[*Group]bool{}
	}
	m.groups[g] = true
	return g
}

// Running counts the open groups, and the players in their worlds.
func (m *Meter) Running() (hosted, played, players int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Every group of a world has the same roster, or is about to.
	worlds := map[string]int{}
	for g := range m.groups {
		if worlds[g.world] = max(worlds[g.world], int(g.players.Load())); g.hosted {
			hosted++
		}
	}
	for _, n := range worlds {
		players += n
	}
	return hosted, len(m.groups) - hosted, players
}
