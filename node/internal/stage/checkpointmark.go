package stage

import (
	"paranode/node/internal/stage/saved"
	"paranode/world"
)

// saveMarks is what checkpoints know of a thing.
type saveMarks uint8

const (
	// stored says that it has records, which it then has until it is removed.
	stored saveMarks = 1 << iota
	// held says that a saved handle or another's record refers to it.
	held
	// playedWith says that something has changed it that will not run again.
	playedWith
	// These say which of its records may be out of date.
	objectDue
	motionDue
	fieldsDue

	anyDue = objectDue | motionDue | fieldsDue
)

// markPage keeps marks at a byte for each thing.
type markPage struct {
	marks [pageSize]saveMarks
	// notes is the sum of its record of IDs, or zero, and renote says that it may be stale.
	notes  uint64
	renote bool
	// sums are nil until one of its things is stored.
	sums *[pageSize]recordSums
}

// recordSums are those of a thing's records as they were last put. Scripts often set
// what is set already, and top levels always do.
type recordSums struct{ object, motion uint64 }

func (p *markPage) sumsOf(id world.ID) *recordSums {
	if p.sums == nil {
		p.sums = new([pageSize]recordSums)
	}
	return &p.sums[id%pageSize]
}

func (k *saving) marksOf(id world.ID) saveMarks {
	if page := k.pages[id/pageSize]; page != nil {
		return page.marks[id%pageSize]
	}
	return 0
}

func (k *saving) page(number world.ID) *markPage {
	page := k.pages[number]
	if page == nil {
		page = &markPage{}
		k.pages[number] = page
	}
	return page
}

func (k *saving) dropIfBlank(number world.ID) {
	if page := k.pages[number]; page != nil && page.marks == [pageSize]saveMarks{} && page.notes == 0 && !page.renote {
		delete(k.pages, number)
		delete(k.dirty, number)
	}
}

func (k *saving) renote(number world.ID) {
	page := k.page(number)
	page.renote, k.dirty[number] = true, page
}

func (s *Stage) mark(id world.ID, m saveMarks) {
	k := &s.saving
	page := k.page(id / pageSize)
	had := page.marks[id%pageSize]
	if page.marks[id%pageSize] |= m; m&^had&anyDue != 0 {
		k.dirty[id/pageSize] = page
	}
}

// unsaved has the next checkpoint look at some of a thing's records.
func (s *Stage) unsaved(t *thing, m saveMarks) {
	if !s.saving.on || !t.valid() {
		return
	}
	// A tile's objects come and go in thousands, and few are ever kept.
	id := t.object.ID()
	if t.home == 0 || m&playedWith != 0 || t.shared().global() || s.saving.marksOf(id)&stored != 0 {
		s.mark(id, m)
	}
}

// touched follows every change that a script makes to a thing, and its making. It does
// not follow its removal, nor what the simulation does.
func (s *Stage) touched(t *thing) {
	if !s.saving.on || !t.valid() {
		return
	}
	m := objectDue | motionDue
	if file, _ := s.loading(); file == "" && (t.home == 0 || s.paging.filling == nil || s.paging.filling.serial != t.home) {
		m |= playedWith
	}
	if s.unsaved(t, m); t.home == 0 {
		t.object.Track(true)
	}
}

// pin has a thing kept because something that is kept refers to it.
func (s *Stage) pin(t *thing) {
	if id := t.object.ID(); s.saving.on && t.valid() && s.saving.marksOf(id)&stored == 0 {
		s.mark(id, held|objectDue)
	}
}

// noteStirred tells those who publish and save of what has moved.
func (s *Stage) noteStirred() {
	s.scene.Stirred(func(o *world.Object) {
		t := s.byID.get(o.ID())
		s.toPublish(t)
		s.unsaved(t, motionDue)
	})
}

// unsave is for a thing whose object has just been deleted, so that nothing marks it again.
func (s *Stage) unsave(t *thing) {
	k, id := &s.saving, t.object.ID()
	if !k.on {
		return
	}
	s.restored.forget(t)
	page := k.pages[id/pageSize]
	if page == nil {
		return
	}
	if page.marks[id%pageSize]&stored != 0 {
		k.gone[saved.KeyOf(saved.ObjectKey, id)], k.gone[saved.KeyOf(saved.MotionKey, id)] = struct{}{}, struct{}{}
		if e := t.shared(); e != nil {
			for name, f := range e.fields {
				s.unsaveField(t, name, f)
			}
		}
	}
	if page.marks[id%pageSize] = 0; page.notes != 0 {
		k.renote(id / pageSize)
	}
	delete(k.busy, id)
	k.dropIfBlank(id / pageSize)
}

func (s *Stage) unsaveField(t *thing, name string, f sharedField) {
	if f.recorded {
		s.saving.gone[saved.FieldKeyOf(t.object.ID(), name)] = struct{}{}
	}
}
