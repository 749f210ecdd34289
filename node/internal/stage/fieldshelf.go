package stage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"paranode/node/internal/presence"
	"paranode/node/internal/presence/replica"
)

const (
	fieldsPart    = "fields"
	fieldsVersion = 1
)

// storedFields is the part as it is saved. Its keys are for ever.
type storedFields struct {
	Version int             `cbor:"1,keyasint"`
	Objects []*storedObject `cbor:"2,keyasint"`
}

type storedObject struct {
	Neuron string            `cbor:"1,keyasint"`
	Name   string            `cbor:"2,keyasint"`
	Fields map[string][]byte `cbor:"3,keyasint"`
}

func (o *storedObject) weigh() int {
	if o == nil {
		return 0
	}
	const overhead = 16 // more than CBOR takes round one item
	size := overhead + len(o.Neuron) + len(o.Name)
	for name, value := range o.Fields {
		size += overhead + len(name) + len(value)
	}
	return size
}

// fieldOwner is how a thing is known from one start to the next.
type fieldOwner struct{ neuron, name string }

// fieldShelf keeps the fields of a hosted group's named global objects, whether or
// not they have been made since the start.
type fieldShelf struct {
	shelf   presence.Shelf // may be nil
	objects map[fieldOwner]*storedObject
	bytes   int
	savedAt time.Duration
	unsaved bool
	// overflowed says that the want of room has been reported.
	overflowed bool
}

// The options are valid.
var shelfDecoding, _ = cbor.DecOptions{MaxArrayElements: maxShelved, UTF8: cbor.UTF8DecodeInvalid}.DecMode()

func (f *fieldShelf) load(cfg presence.Config) error {
	if f.shelf, f.objects = cfg.Shelf, map[fieldOwner]*storedObject{}; f.shelf == nil {
		return nil
	}
	data, err := f.shelf.Load(fieldsPart)
	if err != nil || data == nil {
		return err
	}
	var stored storedFields
	if err := shelfDecoding.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("cannot read the fields that %s has stored: %w: restore or delete its part %q", cfg.Self, err, fieldsPart)
	}
	if stored.Version != fieldsVersion {
		return fmt.Errorf("cannot read the fields that %s has stored: they have version %d, not %d: upgrade Paranode", cfg.Self, stored.Version, fieldsVersion)
	}
	for _, o := range stored.Objects {
		if o == nil || len(o.Fields) > replica.MaxFields || !f.put(fieldOwner{o.Neuron, o.Name}, o) {
			return fmt.Errorf("cannot read the fields that %s has stored: they are beyond the limits: restore or delete its part %q", cfg.Self, fieldsPart)
		}
	}
	f.unsaved = false
	return nil
}

// put replaces what is kept for an object, or with nil forgets it. It reports whether
// there was room.
func (f *fieldShelf) put(owner fieldOwner, o *storedObject) bool {
	had := f.objects[owner]
	size := f.bytes + o.weigh() - had.weigh()
	if size > maxShelved || had == o {
		return had == o
	}
	if f.objects[owner] = o; o == nil {
		delete(f.objects, owner)
	}
	f.bytes, f.unsaved = size, f.shelf != nil
	return true
}

func (f *fieldShelf) save(now time.Duration) {
	if !f.unsaved {
		return
	}
	objects := slices.SortedFunc(maps.Values(f.objects), func(a, b *storedObject) int {
		return cmp.Or(cmp.Compare(a.Neuron, b.Neuron), cmp.Compare(a.Name, b.Name))
	})
	data, _ := lookEncoding.Marshal(storedFields{fieldsVersion, objects}) // they can all be encoded
	f.shelf.Save(fieldsPart, data)
	f.savedAt, f.unsaved = now, false
}

// keepFields shelves those of a thing that was made here, if it is one whose fields last.
func (s *Stage) keepFields(t *thing) {
	e, f := t.shared(), &s.sharing.fields
	if s.cfg.Player || t.name() == "" || !e.global() {
		return
	}
	o := &storedObject{t.more.neuron, t.name(), map[string][]byte{}}
	for name, field := range e.fields {
		if field.value != nil {
			o.Fields[name] = field.value
		}
	}
	if len(o.Fields) == 0 {
		s.forgetFields(t)
	} else if !f.put(fieldOwner{o.Neuron, o.Name}, o) {
		s.noticeOnce(&f.overflowed, "the fields of %s are not saved: a group keeps at most %d MiB of them: delete objects that are done with", t, maxShelved>>20)
	}
}

func (s *Stage) forgetFields(t *thing) {
	if t.name() != "" {
		s.sharing.fields.put(fieldOwner{t.more.neuron, t.name()}, nil)
	}
}

// restoreFields gives a new thing those that were kept for its neuron and name.
func (s *Stage) restoreFields(t *thing) error {
	if t.name() == "" {
		return nil
	}
	o := s.sharing.fields.objects[fieldOwner{t.more.neuron, t.name()}]
	if o == nil {
		return nil
	}
	e, err := s.share(t)
	for name, value := range o.Fields {
		if err == nil && len(value) > 0 {
			err = s.putField(e, name, sharedField{value: value})
		}
	}
	return err
}
