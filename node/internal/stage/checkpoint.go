package stage

import (
	"hash/maphash"
	"maps"
	"slices"

	"paranode/node/internal/stage/saved"
	"paranode/world"
)

// saving is what a hosted group's stage knows of its records.
type saving struct {
	// on says that Restore has been called, and so that checkpoints will be.
	on bool
	// pages have the marks, as the roll has the things. dirty are those with work due.
	pages, dirty map[world.ID]*markPage
	// gone are the keys of the records to delete.
	gone map[string]struct{}
	// busy are the characters that may get on with their courses without stirring. They
	// were last looked at in the tick lookedAt.
	busy     map[world.ID]struct{}
	lookedAt int64
	// header is as it was last put, and begun says that one has been.
	header saved.Header
	begun  bool
}

// Checkpoint puts the scene's records that have changed since the last call. A nil
// value deletes one.
func (s *Stage) Checkpoint(put func(key string, value []byte)) {
	k := &s.saving
	if s.fileNotes(); !k.on {
		return
	}
	s.noteStirred()
	s.lookAtBusy()
	w := &recordWriter{Stage: s, out: put}
	for _, key := range takeSorted(&k.gone) {
		w.put(key, nil)
	}
	// Saving a thing may call for its mount or its target.
	for len(k.dirty) > 0 {
		for _, number := range takeSorted(&k.dirty) {
			w.savePage(number)
		}
	}
	w.saveShelf()
	w.saveSettings()
	if header := s.header(); k.begun && header != k.header || !k.begun && w.wrote {
		k.header, k.begun = header, true
		w.put(saved.HeaderKey, saved.Encode(header))
	}
}

func (s *Stage) header() saved.Header {
	return saved.Header{Version: saved.Version, LastID: s.scene.LastID(), LastSerial: s.sharing.lastSerial, Node: s.cfg.Owner}
}

// takeSorted empties a map, and lets its room go, which would else be searched each time.
func takeSorted[K world.ID | string, V any](from *map[K]V) []K {
	if len(*from) == 0 {
		return nil
	}
	keys := slices.Sorted(maps.Keys(*from))
	*from = map[K]V{}
	return keys
}

func (s *Stage) lookAtBusy() {
	if k := &s.saving; k.lookedAt != s.ticks {
		k.lookedAt = s.ticks
		for _, id := range takeSorted(&k.busy) {
			s.mark(id, motionDue)
		}
	}
}

// recordWriter is one checkpoint.
type recordWriter struct {
	*Stage
	out   func(key string, value []byte)
	wrote bool
	// visits are by serial, once one has been needed.
	visits map[uint32]*visit
}

func (w *recordWriter) put(key string, value []byte) {
	w.wrote = true
	w.out(key, value)
}

func (w *recordWriter) savePage(number world.ID) {
	page := w.saving.pages[number]
	if page == nil {
		return
	}
	for slot := range page.marks {
		m := &page.marks[slot]
		due := *m & anyDue
		if due == 0 {
			continue
		}
		*m &^= due
		id := number*pageSize + world.ID(slot)
		switch t := w.byID.get(id); {
		case *m&stored != 0:
			w.saveThing(t, due, page.sumsOf(id))
		case w.worthKeeping(t, *m):
			*m |= stored
			t.object.Track(true)
			w.saveThing(t, anyDue, page.sumsOf(id))
		case due&objectDue != 0 && w.originOf(t).file != "":
			page.renote = true
		}
	}
	w.saveNotes(number, page)
	w.saving.dropIfBlank(number)
}

// worthKeeping is false for what will simply be made again.
func (s *Stage) worthKeeping(t *thing, m saveMarks) bool {
	switch e := t.shared(); {
	case s.live.byPiece[t.object.ID()] != nil || t.outside():
		return false
	case m&held != 0:
		return true
	case e.global():
		return s.used
	case t.home != 0:
		return m&playedWith != 0
	}
	// A top level that found a field missing would take that for play's doing.
	return m&playedWith != 0 || s.originOf(t).file == "" || s.changed(t) != 0 || t.shared() != nil && len(t.shared().fields) > 0
}

func (w *recordWriter) saveThing(t *thing, due saveMarks, sums *recordSums) {
	id := t.object.ID()
	if due&objectDue != 0 {
		w.putNew(saved.ObjectKey, id, saved.Encode(w.objectRecord(t)), &sums.object)
	}
	if due&motionDue != 0 {
		motion := w.motionRecord(t)
		if w.putNew(saved.MotionKey, id, saved.Encode(motion), &sums.motion) && motion.UnderWay() {
			w.saving.busy[id] = struct{}{}
		}
	}
	if due&fieldsDue != 0 {
		w.saveFields(t)
	}
}

// putNew reports whether a record differs from the last, of that sum, and so was put.
func (w *recordWriter) putNew(kind string, id world.ID, record []byte, last *uint64) bool {
	sum := sumOf(record)
	if sum == *last {
		return false
	}
	*last = sum
	w.put(saved.KeyOf(kind, id), record)
	return true
}

func (w *recordWriter) saveFields(t *thing) {
	e := t.shared()
	if e == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(e.fields)) {
		if f := e.fields[name]; !f.saved {
			f.saved, f.recorded = true, true
			e.fields[name] = f
			w.put(saved.FieldKeyOf(t.object.ID(), name), saved.Encode(saved.Field{Value: f.value, Open: f.open}))
		}
	}
}

var sumSeed = maphash.MakeSeed()

// sumOf is zero for no record.
func sumOf(record []byte) uint64 {
	if record == nil {
		return 0
	}
	return maphash.Bytes(sumSeed, record) | 1
}
