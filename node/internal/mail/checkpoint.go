package mail

import (
	"math/rand/v2"
	"slices"
	"time"
)

// archive is what a box knows of its records. It is unused until Keep.
type archive struct {
	kept, durable bool
	// holding boxes let nothing out until a checkpoint that reflects it is safe.
	holding     bool
	cautionEnds time.Time
	// memory names a stretch of the group's life, across its hosts, in which it has
	// lost track of no channel. It is among the records just when they are exact.
	memory, filedMemory uint64

	dirtyInlets map[*inlet]struct{}
	dirtyRoutes map[*route]struct{}
	// obsolete are the keys of records to delete.
	obsolete []string
	// urgent says that something waits for the next checkpoint.
	urgent bool
	// serial numbers routes and inlets' records, in the order of their making.
	serial uint64
	// promises are oldest first. The last has no index from Checkpoint until Filed.
	promises []promise
}

// promise is what may leave once a checkpoint is safe.
type promise struct {
	index       uint64
	filed       bool
	acks        []upTo[*inlet]
	letters     []upTo[*route]
	endsCaution bool
}

type upTo[T any] struct {
	channel T
	seq     uint64
}

// Keep says that the box will be checkpointed, and whether its group is durable from
// now on.
func (b *Box) Keep(durable bool) {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	if b.kept && b.durable == durable {
		return
	}
	b.kept, b.durable, b.cautionEnds = true, durable, time.Time{}
	b.holding = b.holding || durable
	b.urgent = b.holding
	for i := range b.promises {
		b.promises[i].endsCaution = false
	}
	b.touchAll()
	b.Wake()
}

// exact says whether the next checkpoint will miss nothing that others are told.
func (b *Box) exact() bool { return b.durable || b.suspended }

// cautious says that the group is not durable, but its last safe records may say that
// they are exact. It takes and sends no mail until they do not, or until cautionEnds.
func (b *Box) cautious() bool { return b.holding && !b.durable }

func (b *Box) touchAll() {
	for _, in := range b.inlets {
		if in.touch(); !b.exact() {
			in.unfile()
		}
	}
	for r := range b.channels {
		r.touch()
	}
}

func (b *Box) dirty() bool {
	return len(b.dirtyInlets)+len(b.dirtyRoutes)+len(b.obsolete) > 0 || b.durable && b.memory != b.filedMemory
}

// changing comes before the box becomes dirty, which a resting group must hear of.
func (b *Box) changing() {
	if !b.dirty() {
		b.Wake()
	}
}

func newMemory() uint64 { return rand.Uint64() | 1 }

func (b *Box) changeMemory() {
	if b.durable {
		b.changing()
	}
	b.memory = newMemory()
}

// Due says whether a Checkpoint has anything to do, and whether mail is waiting for it.
func (b *Box) Due() (due, urgent bool) {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	return b.urgent || b.dirty(), b.urgent
}

// Checkpoint puts the box's records that have changed since the last call. A nil
// value deletes one. Filed must follow.
func (b *Box) Checkpoint(put func(key string, value []byte)) {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.flush()
	for _, key := range b.obsolete {
		put(key, nil)
	}
	b.obsolete, b.urgent = nil, false
	b.saveMemory(put)
	p := promise{endsCaution: b.cautious()}
	for in := range b.dirtyInlets {
		if in.save(put); in.taken > in.acked {
			p.acks = append(p.acks, upTo[*inlet]{in, in.taken})
		}
	}
	clear(b.dirtyInlets)
	for r := range b.dirtyRoutes {
		// A successor takes letters saved with no memory for letters that never left.
		if r.save(put); b.durable && r.memory != 0 && r.saved > r.cleared {
			p.letters = append(p.letters, upTo[*route]{r, r.saved})
		}
		if r.line == nil {
			r.connect() // which is how a restored route starts
		}
	}
	if p.endsCaution || len(p.acks)+len(p.letters) > 0 {
		b.promises = append(b.promises, p)
	}
}

func (b *Box) saveMemory(put func(key string, value []byte)) {
	switch exact := b.durable || b.suspended && len(b.inlets) > 0; {
	case exact && b.filedMemory != b.memory:
		b.filedMemory = b.memory
		put(memoryKey, encodeRecord(b.memory))
	case !exact && b.filedMemory != 0:
		b.filedMemory = 0
		put(memoryKey, nil)
	}
}

// Filed gives the number of the checkpoint that has just been taken.
func (b *Box) Filed(index uint64) {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	if last := len(b.promises) - 1; last >= 0 && !b.promises[last].filed {
		b.promises[last].index, b.promises[last].filed = index, true
	}
}

// Release lets out what the checkpoints up to safe reflect. It returns how many more
// are being waited for.
func (b *Box) Release(safe uint64) (awaited int) {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	if b.cautious() && b.cautionEnds.IsZero() {
		b.cautionEnds = time.Now().Add(b.office.timing.caution)
	}
	for len(b.promises) > 0 && b.promises[0].filed && b.promises[0].index <= safe {
		p := b.promises[0]
		b.promises = slices.Delete(b.promises, 0, 1)
		for _, ack := range p.acks {
			ack.channel.acknowledge(ack.seq)
		}
		for _, letters := range p.letters {
			letters.channel.cleared = letters.seq
			letters.channel.transmit()
		}
		if p.endsCaution {
			b.stopHolding()
		}
	}
	return len(b.promises)
}

func (b *Box) stopHolding() {
	b.holding, b.cautionEnds, b.promises = false, time.Time{}, nil
	b.Wake()
	for _, in := range b.inlets {
		in.acknowledge(in.taken)
	}
	for r := range b.channels {
		r.transmit()
	}
}
