package ledger

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Mark names one state of a ledger. The zero value is that of an empty one.
type Mark struct {
	// Origin is a random number, made with the first batch, that all descendants share.
	Origin uint64 `cbor:"1,keyasint,omitzero"`
	// Epoch and Use are the last batch's, and Index counts batches from the origin.
	Epoch uint64 `cbor:"2,keyasint,omitzero"`
	Index uint64 `cbor:"3,keyasint,omitzero"`
	Use   uint64 `cbor:"4,keyasint,omitzero"`
	// Sum is a checksum of all the batches, so equal marks mean equal records.
	Sum uint64 `cbor:"5,keyasint,omitzero"`
}

func (m Mark) sound() bool { return m.Origin != 0 && m.Index > 0 && m.Index <= maxIndex }

func newID() uint64 { return rand.Uint64() | 1 }

// Batch is changes that happen together or not at all. It may have none.
type Batch struct {
	// Epoch is the writer's, and Use the seconds for which the state has been in use.
	Epoch, Use uint64
	Changes    []Change
}

// entry is a batch in its place in a history.
type entry struct {
	frame frame
	// parent is the Sum before it, and mark the state after it.
	parent, run uint64
	mark        Mark
	changes     changes
}

func newEntry(after Mark, run uint64, b Batch) entry {
	const numbers = 6 * 8
	room := numbers
	for _, c := range b.Changes {
		room += 2*binary.MaxVarintLen32 + len(c.Key) + len(c.Value)
	}
	mark := Mark{Origin: after.Origin, Epoch: b.Epoch, Index: after.Index + 1, Use: b.Use}
	if mark.Origin == 0 {
		mark.Origin = newID()
	}
	f := newFrame(batchFrame, room).with(after.Sum, run, mark.Origin, mark.Epoch, mark.Index, mark.Use)
	for _, c := range b.Changes {
		f = appendChange(f, c.Key, c.Value)
	}
	mark.Sum = xxhash.Sum64(f.payload())
	return entry{frame: f.finish(), parent: after.Sum, run: run, mark: mark, changes: f.payload()[numbers:]}
}

func parseEntry(f frame) (entry, error) {
	if f.kind() != batchFrame {
		return entry{}, errMisplaced
	}
	e := entry{frame: f, mark: Mark{Sum: xxhash.Sum64(f.payload())}}
	var ok bool
	e.changes, ok = cutNumbers(f.payload(), &e.parent, &e.run, &e.mark.Origin, &e.mark.Epoch, &e.mark.Index, &e.mark.Use)
	if !ok || e.mark.Origin == 0 || !e.changes.wellFormed() {
		return entry{}, errMalformed
	}
	return e, nil
}

func (e entry) follows(m Mark) bool {
	return e.parent == m.Sum && e.mark.Index == m.Index+1 && (m.Origin == 0 || e.mark.Origin == m.Origin)
}

// run is the batches that one open Ledger appended in a row, so it never branches. Two
// histories that share a run are the same up to the earlier of their ends of it.
type run struct{ id, lastIndex, lastUse uint64 }

// lineage is a state and its latest runs, the oldest first.
type lineage struct {
	mark Mark
	runs []run
}

func (l *lineage) advance(e entry) {
	if last := len(l.runs) - 1; last >= 0 && l.runs[last].id == e.run {
		l.runs = l.runs[:last]
	} else if len(l.runs) == maxRuns {
		l.runs = l.runs[1:]
	}
	l.mark, l.runs = e.mark, append(l.runs, run{e.run, e.mark.Index, e.mark.Use})
}

// parting is where two histories were last the same, as far as both remember.
func (l lineage) parting(other lineage) (index, use uint64) {
	if l.mark == other.mark {
		return l.mark.Index, l.mark.Use
	}
	if l.mark.Origin != other.mark.Origin {
		return 0, 0
	}
	for _, ours := range slices.Backward(l.runs) {
		if i := slices.IndexFunc(other.runs, func(r run) bool { return r.id == ours.id }); i >= 0 {
			return min(ours.lastIndex, other.runs[i].lastIndex), min(ours.lastUse, other.runs[i].lastUse)
		}
	}
	return 0, 0
}
