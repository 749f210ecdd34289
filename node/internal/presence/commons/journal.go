package commons

import (
	"cmp"
	"slices"
	"time"
)

// journal is the warden's changes in order. Each member has a place in it, so a write
// costs the same however many are behind, and a newcomer simply starts at the top.
type journal struct {
	records []*record
	// standing has the last record for each slot, until that is a removal which all know.
	standing map[slot]*record
	version  uint64
	// dross is the weight of what has been superseded, and of removals. spared is how
	// much of it the last compaction had to keep.
	dross, spared int
}

type record struct {
	change
	version    uint64
	superseded bool
}

// feed is how far a link has been brought.
type feed struct {
	// visitor is nil until the member has been let in.
	visitor *visitor
	// returning says that the visitor was known before this link.
	greeted, returning bool
	// whole says that it has had a whole copy, and the journal up to version. behind says
	// that it has missed a Flush.
	whole, behind bool
	version       uint64
	// done is the last request that it has been told of.
	done uint64
	// ping came at pingAt, and is zero once it has been echoed.
	ping   uint8
	pingAt time.Duration
}

func (j *journal) add(ch change) {
	if old := j.standing[ch.slot()]; old != nil {
		if old.superseded = true; !old.removes() {
			j.dross += old.weight()
		}
	}
	if ch.removes() {
		j.dross += ch.weight()
	}
	j.version++
	r := &record{change: ch, version: j.version}
	j.records, j.standing[ch.slot()] = append(j.records, r), r
}

func (j *journal) after(version uint64) []*record {
	at, _ := slices.BinarySearchFunc(j.records, version+1, func(r *record, v uint64) int { return cmp.Compare(r.version, v) })
	return j.records[at:]
}

func (c *Commons) owes(l *link) bool {
	w, f := c.ward, &l.feed
	return f.visitor != nil && !c.resuming && (!f.whole || f.version < w.journal.version || f.done < f.visitor.done || f.visitor.restless())
}

// feed brings a member up to date, all at once or not at all, so that it never holds
// a state that the warden did not.
func (c *Commons) feed(now time.Duration, l *link, budget *int) {
	w, f := c.ward, &l.feed
	if f.ping != 0 && !c.resuming {
		kept := min(max(0, now-f.pingAt), silence)
		f.ping, l.out.Echo = 0, &echo{f.ping, (f.pingAt + c.clock.offset).Microseconds(), uint32(kept.Microseconds())}
	}
	if !c.owes(l) {
		return
	}
	catchingUp := f.behind || !f.whole
	if f.behind = c.backlog(l) > slowBacklog || catchingUp && *budget <= 0; f.behind {
		return
	}
	if !f.whole {
		f.version, f.done, l.out.Welcome = 0, 0, &welcome{}
		if f.returning {
			l.out.Welcome.From = f.visitor.done + 1
		}
		if !c.cfg.Lockstep {
			l.out.Welcome.Settling = uint16(max(0, w.settledAt-c.now).Milliseconds())
		}
	}
	for _, r := range w.journal.after(f.version) {
		if r.superseded && catchingUp || r.removes() && !f.whole || r.Kind == banKind && !l.peer.Hosted() {
			continue
		}
		if l.out.Changes = append(l.out.Changes, r.change); catchingUp {
			*budget -= r.weight()
		}
	}
	if f.whole, f.version = true, w.journal.version; f.done < f.visitor.done {
		f.done, l.out.Done = f.visitor.done, f.visitor.done
	}
}

// compact drops what no member needs, once there is enough of it to pay for the pass.
// Between flushes it waits longer, since members would miss values that were written.
func (c *Commons) compact(betweenFlushes bool) {
	j := &c.ward.journal
	if fresh := j.dross - j.spared; fresh < maxJournal && (betweenFlushes || fresh < partWeight*len(j.records)/2 || fresh == 0) {
		return
	}
	known := j.version
	for _, l := range c.order {
		if f := &l.feed; f.whole && f.version < j.version && j.spared > maxJournal {
			f.whole = false
		} else if f.whole {
			known = min(known, f.version)
		}
	}
	j.dross = 0
	j.records = slices.DeleteFunc(j.records, func(r *record) bool {
		switch {
		case r.superseded || !r.removes():
			return r.superseded
		case r.version <= known:
			delete(j.standing, r.slot())
			return true
		}
		j.dross += r.weight()
		return false
	})
	j.spared = j.dross
}
