package node

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"paranode/node/internal/phrase"
	"paranode/node/internal/runner"
	"paranode/npl"
)

const (
	// shownFaults, of shownFaultBytes each, leave most of a small window to the world.
	shownFaults, shownFaultBytes = 3, 200
	// keptFaults of a group are counted, the latest. The log has them all.
	keptFaults = 32
	// authorsFaultTime is for an author, who may have been looking at the editor.
	authorsFaultTime = time.Minute
)

// faultBoard has a group's errors since its last release, one entry for each line of a
// script. It is safe for concurrent use.
type faultBoard struct {
	mu sync.Mutex
	// entries end with the one that last happened.
	entries []faultEntry
}

type faultEntry struct {
	place, message string
	count          int
	first, last    time.Time
}

func (b *faultBoard) add(f *npl.Fault, now time.Time) {
	entry := faultEntry{place: fmt.Sprintf("%s:%d", phrase.Shorten(f.Path, shownFaultBytes), max(f.Line, 1)), first: now}
	b.mu.Lock()
	defer b.mu.Unlock()
	if at := slices.IndexFunc(b.entries, func(e faultEntry) bool { return e.place == entry.place }); at >= 0 {
		entry = b.entries[at]
		b.entries = slices.Delete(b.entries, at, at+1)
	} else if len(b.entries) == keptFaults {
		b.entries = slices.Delete(b.entries, 0, 1)
	}
	entry.message, entry.count, entry.last = phrase.Shorten(f.Message, shownFaultBytes), entry.count+1, now
	b.entries = append(b.entries, entry)
}

func (b *faultBoard) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.entries = nil
}

func (b *faultBoard) since(then time.Time) (recent []faultEntry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.entries {
		if e.last.After(then) {
			recent = append(recent, e)
		}
	}
	return recent
}

// wordFaults starts with the one that began first, which the others often follow from. So
// lines that repeat keep their places, too.
func wordFaults(entries []faultEntry) string {
	slices.SortFunc(entries, func(a, b faultEntry) int {
		if order := a.first.Compare(b.first); order != 0 {
			return order
		}
		return strings.Compare(a.place, b.place)
	})
	var lines []string
	for _, e := range entries[:min(len(entries), shownFaults)] {
		line := e.place + ": " + e.message
		if e.count > 1 {
			line += fmt.Sprintf(" (%d times)", e.count)
		}
		lines = append(lines, line)
	}
	if more := len(entries) - shownFaults; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more in the terminal", more))
	}
	return strings.Join(lines, "\n")
}

// Reload is the runner's, and forgets the errors of the old code.
func (r *running) Reload(to runner.Release) error {
	switched := to.Switched
	to.Switched = func() {
		if r.faults.clear(); switched != nil {
			switched()
		}
	}
	return r.Runner.Reload(to)
}

// recentFaults are those of the player's group, and for the world's author those of its
// hosted groups on this node.
func (s *Session) recentFaults() string {
	l := s.here()
	if l.player == nil {
		return ""
	}
	if _, authoring := s.node.developed.Load(l.playable.Load().edition.Record.Name); !authoring {
		return wordFaults(l.player.faults.since(time.Now().Add(-noticeTime)))
	}
	then := time.Now().Add(-authorsFaultTime)
	entries := l.player.faults.since(then)
	if w := s.node.hostedWorld(l.id); w != nil {
		for _, g := range w.running() {
			entries = append(entries, g.running.faults.since(then)...)
		}
	}
	return wordFaults(entries)
}
