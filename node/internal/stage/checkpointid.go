package stage

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// What a top level will simply make again has no record. Its ID is noted, with
// those of its page, so that it can have the same again.

// promise is how a top level knows an object.
type promise struct {
	origin
	name string
}

func (p promise) weigh() int64 { return promiseBytes + int64(len(p.name)) }

func (w *recordWriter) saveNotes(number world.ID, page *markPage) {
	if !page.renote {
		return
	}
	var notes []saved.IDs
	for slot := range uint8(pageSize) {
		t := w.byID.get(number*pageSize + world.ID(slot))
		if t == nil || t.home != 0 || page.marks[slot]&stored != 0 || w.originOf(t).file == "" {
			continue
		}
		from := w.originOf(t)
		if len(notes) == 0 || !extend(&notes[len(notes)-1], slot, from) {
			notes = append(notes, saved.IDs{Slot: slot, Count: 1, File: from.file, Ordinal: from.ordinal, Name: t.name()})
		}
	}
	var record []byte
	if page.renote = false; notes != nil {
		record = saved.Encode(notes)
	}
	w.putNew(saved.NotesKey, number, record, &page.notes)
}

// extend adds one to a run of unnamed ones, if it is the next.
func extend(n *saved.IDs, slot uint8, from origin) bool {
	step := n.Step
	if n.Count == 1 {
		step = from.ordinal - n.Ordinal
	}
	if n.Name != "" || n.Slot+n.Count != slot || n.File != from.file || step <= 0 || n.Ordinal+step*int(n.Count) != from.ordinal {
		return false
	}
	n.Count, n.Step = n.Count+1, step
	return true
}

func (b *rebuilder) promiseIDs() error {
	for _, number := range slices.Sorted(maps.Keys(b.Notes)) {
		if err := cmp.Or(b.promisePage(number), b.overflow()); err != nil {
			return saved.ErrorIn(saved.KeyOf(saved.NotesKey, number), err)
		}
	}
	return nil
}

func (b *rebuilder) promisePage(number world.ID) error {
	var notes []saved.IDs
	last, c, next := b.Header.LastID, valid.Check{Err: saved.Decode(b.Notes[number], &notes)}, 0
	c.That("ID", number <= last/pageSize && len(notes) > 0)
	for _, n := range notes {
		first, end := number*pageSize+world.ID(n.Slot), int(n.Slot)+int(n.Count)
		c.That("ID", int(n.Slot) >= next && n.Count > 0 && end <= pageSize && first > 0 && first+world.ID(n.Count)-1 <= last)
		c.That("name", n.File != "" && len(n.File) <= saved.MaxPath && len(n.Name) <= valid.MaxName)
		c.That("ordinal", n.Name == "" && n.Ordinal > 0 && n.Step >= 0 && max(n.Ordinal, n.Step) < math.MaxInt32 || n.Name != "" && n.Ordinal == 0 && n.Count == 1)
		if next = end; c.Err != nil {
			break
		}
		for i := range int(n.Count) {
			p := promise{origin{file: b.intern(n.File), ordinal: n.Ordinal + i*n.Step}, n.Name}
			if id := first + world.ID(i); b.byID.get(id) == nil && b.restored.promised[p] == 0 {
				if err := b.scene.Reserve(p.weigh()); err != nil {
					return err
				}
				b.restored.promised[p] = id
			}
		}
	}
	b.saving.page(number).notes = sumOf(b.Notes[number])
	return c.Err
}

// idFor is the ID for a thing that is about to be made.
func (s *Stage) idFor(from origin, name string) world.ID {
	p := promise{from, name}
	id, promised := s.restored.promised[p]
	if !promised {
		return s.scene.LastID() + 1
	}
	delete(s.restored.promised, p)
	s.giveBack(p.weigh())
	return id
}

// breakPromises is for those that the top levels have not taken up.
func (s *Stage) breakPromises() {
	for p, id := range s.restored.promised {
		s.giveBack(p.weigh())
		s.saving.renote(id / pageSize)
	}
	s.restored.promised = nil
}
