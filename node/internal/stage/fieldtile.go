package stage

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
)

// ownName is how a neuron knows a named object.
type ownName struct{ neuron, name string }

func (o ownName) String() string { return strconv.Quote(o.neuron) + o.name }

func parseOwnName(text string) (o ownName, ok bool) {
	quoted, _ := strconv.QuotedPrefix(text)
	o.neuron, _ = strconv.Unquote(quoted)
	o.name = text[len(quoted):]
	return o, o.String() == text
}

// fieldShelf keeps the fields of a hosted group's named global objects while their
// tiles are away.
type fieldShelf struct {
	of    map[ownName]shelvedFields
	bytes int
	// unsaved has the keys of the records that are due, and recorded those that there are.
	unsaved  map[string]struct{}
	recorded map[ownName]bool
	// overflowed says that the want of room has been reported.
	overflowed bool
}

type shelvedFields map[string][]byte

func (f shelvedFields) weigh(of ownName) int {
	size := sharedBytes + len(of.neuron) + len(of.name)
	for name, value := range f {
		size += shelvedFieldBytes + len(name) + len(value)
	}
	return size
}

// put reports whether there was room.
func (f *fieldShelf) put(of ownName, fields shelvedFields) bool {
	size := f.bytes + fields.weigh(of)
	if size > maxShelved {
		return false
	}
	f.of[of], f.bytes = fields, size
	return true
}

// leaveWithTile removes a thing whose tile has gone.
func (s *Stage) leaveWithTile(t *thing) {
	defer s.remove(t)
	e := t.shared()
	if s.cfg.Player || t.name() == "" || !e.global() {
		return
	}
	of, fields := ownName{t.more.neuron, t.name()}, shelvedFields{}
	for name, field := range e.fields {
		if field.value != nil {
			fields[name] = field.value
		}
	}
	s.shelve(of, fields)
}

func (s *Stage) shelve(of ownName, fields shelvedFields) {
	f := &s.sharing.fields
	if s.unshelve(of); len(fields) == 0 {
		return
	}
	if !f.put(of, fields) {
		s.noticeOnce(&f.overflowed, "the fields of object %q are lost with its tile: a group keeps at most %d MiB of them: delete objects that are done with",
			of.name, maxShelved>>20)
	} else if s.saving.on {
		f.unsaved[saved.ShelfKey+of.String()] = struct{}{}
	}
}

func (s *Stage) unshelve(of ownName) {
	f := &s.sharing.fields
	fields, has := f.of[of]
	if !has {
		return
	}
	f.bytes -= fields.weigh(of)
	delete(f.of, of)
	key := saved.ShelfKey + of.String()
	if delete(f.unsaved, key); f.recorded[of] {
		delete(f.recorded, of)
		s.saving.gone[key] = struct{}{}
	}
}

// renameShelved follows neurons that a reload has renamed or dropped.
func (s *Stage) renameShelved(renamed map[string]string) {
	f, moved := &s.sharing.fields, map[ownName]shelvedFields{}
	for of, fields := range f.of {
		if now, listed := renamed[of.neuron]; listed {
			if s.unshelve(of); now != "" {
				moved[ownName{now, of.name}] = fields
			}
		}
	}
	for _, of := range slices.SortedFunc(maps.Keys(moved), func(a, b ownName) int { return cmp.Compare(a.String(), b.String()) }) {
		s.shelve(of, moved[of])
	}
}

// restoreFields gives a new thing those that were kept for its neuron and name.
func (s *Stage) restoreFields(t *thing) error {
	if t.name() == "" {
		return nil
	}
	of := ownName{t.more.neuron, t.name()}
	fields := s.sharing.fields.of[of]
	if fields == nil {
		return nil
	}
	_, err := s.share(t)
	for name, value := range fields {
		if err == nil {
			err = s.putField(t, name, sharedField{value: value})
		}
	}
	if err == nil {
		s.unshelve(of)
	}
	return err
}

func (w *recordWriter) saveShelf() {
	f := &w.sharing.fields
	for _, key := range takeSorted(&f.unsaved) {
		of, _ := parseOwnName(key[len(saved.ShelfKey):])
		f.recorded[of] = true
		w.put(key, saved.Encode(f.of[of]))
	}
}

func (b *rebuilder) stockShelf() error {
	f := &b.sharing.fields
	for _, key := range slices.Sorted(maps.Keys(b.Shelved)) {
		var fields shelvedFields
		of, spelt := parseOwnName(key[len(saved.ShelfKey):])
		c := valid.Check{Err: saved.Decode(b.Shelved[key], &fields)} // which bounds their number
		c.That("name", spelt && len(fields) > 0)
		for name, value := range fields {
			saved.CheckField(&c, name, value)
			c.That("field", len(value) > 0)
		}
		if c.Err == nil && !f.put(of, fields) {
			c.Err = errors.New("tiles' fields are over their limit")
		}
		if f.recorded[of] = true; c.Err != nil {
			return saved.ErrorIn(key, c.Err)
		}
	}
	return nil
}
