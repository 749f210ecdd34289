package stage

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/replica"
	"paranode/npl"
)

// sharedField is a field of a thing that was made here. The zero value is none.
type sharedField struct {
	value []byte
	open  bool
	// recorded says that a checkpoint has a record of it, and saved that this is up to date.
	recorded, saved bool
}

func (f sharedField) unused() bool { return f.value == nil && !f.open }

func (f sharedField) weigh(name string) int64 {
	if f.unused() {
		return 0
	}
	return sharedFieldBytes + 2*int64(len(name)+len(f.value))
}

func (c call) fieldName() string {
	name := c.arg(2, "name").text(replica.MaxFieldName)
	if name == "" {
		c.fail("name must not be empty")
	}
	return strings.Clone(name)
}

// fieldOf is nil for one that is not set.
func (s *Stage) fieldOf(t *thing, name string) []byte {
	switch e := t.shared(); {
	case e == nil:
		return nil
	case e.foreign:
		return s.member.Entities.Field(e.id, name)
	default:
		return e.fields[name].value
	}
}

func (c call) readField() int {
	t := c.me()
	return c.results(c.group.Unpack(c.L, c.fieldOf(t, c.fieldName())))
}

func (c call) readFields() int {
	t := c.me()
	var names []string
	if e := t.shared(); e != nil && e.foreign {
		names = c.member.Entities.Fields(e.id)
	} else if e != nil {
		names = slices.Sorted(maps.Keys(e.fields))
	}
	var fields []npl.Field
	for _, name := range names {
		c.group.Charge(c.L, resultCost, int64(len(name)))
		if value := c.group.Unpack(c.L, c.fieldOf(t, name)); value != lua.LNil {
			fields = append(fields, npl.Field{Name: name, Value: value})
		}
	}
	return c.results(c.record(fields...))
}

// writeField takes (self, name, value).
func (c call) writeField() {
	t, name := c.me(), c.fieldName()
	value, err := c.group.Pack(c.L, c.L.Get(3))
	if err != nil {
		c.fail("value cannot be kept in a field: %v", err)
	} else if len(value) > replica.MaxFieldValue {
		c.fail("value takes %d bytes: the limit is %d", len(value), replica.MaxFieldValue)
	}
	c.group.Charge(c.L, createCost, 0)
	e, err := c.share(t)
	if c.must(err); e.foreign {
		if err := c.member.Entities.SetField(e.id, name, value); err != nil {
			c.fail("cannot set %.80q of %s, which is owned by %s: %v", name, t, e.owner, err)
		}
		return
	}
	if had := e.fields[name]; !bytes.Equal(had.value, value) {
		c.changeField(t, name, sharedField{value: value, open: had.open}, func() error { return c.member.Entities.SetField(e.id, name, value) })
		c.tellField(t, name)
	}
}

// openField takes (self, name, open).
func (c call) openField() {
	t, name, open := c.me(), c.fieldName(), c.arg(3, "open").flag(true)
	e, err := c.share(t)
	if c.must(err); e.foreign {
		c.fail("%s was made by another group and is owned by %s: only its maker can open a field", t, e.owner)
	}
	c.group.Charge(c.L, createCost, 0)
	c.changeField(t, name, sharedField{value: e.fields[name].value, open: open}, func() error { return c.member.Entities.OpenField(e.id, name, open) })
}

// changeField makes a script's change here and, by publish, in the table, or in neither.
func (c call) changeField(t *thing, name string, f sharedField, publish func() error) {
	e := t.shared()
	had := e.fields[name]
	if had.unused() && !f.unused() && len(e.fields) >= replica.MaxFields {
		c.fail("%s has %d fields, which is the limit: set one to nil first", t, replica.MaxFields)
	}
	if more := f.weigh(name) - had.weigh(name); more > 0 {
		c.room(more)
	}
	if e.published {
		c.must(publish())
	}
	c.must(c.putField(t, name, f))
}

// putField is for a thing that was made here and has a shared record.
func (s *Stage) putField(t *thing, name string, f sharedField) error {
	e := t.shared()
	had := e.fields[name]
	if f.recorded = had.recorded; f.open == had.open && bytes.Equal(f.value, had.value) {
		return nil
	}
	if err := s.holdField(e, name, f); err != nil {
		return err
	}
	if f.unused() {
		s.unsaveField(t, name, had)
	}
	s.unsaved(t, fieldsDue)
	return nil
}

func (s *Stage) holdField(e *shared, name string, f sharedField) error {
	if more := f.weigh(name) - e.fields[name].weigh(name); more <= 0 {
		s.giveBack(-more)
	} else if err := s.scene.Reserve(more); err != nil {
		return err
	}
	if e.fields == nil {
		e.fields = map[string]sharedField{}
	}
	if e.fields[name] = f; f.unused() {
		delete(e.fields, name)
	}
	return nil
}

// publishFields gives the table those of an entity that has just been made.
func (s *Stage) publishFields(e *shared) (err error) {
	for _, name := range slices.Sorted(maps.Keys(e.fields)) {
		f := e.fields[name]
		if f.value != nil && err == nil {
			err = s.member.Entities.SetField(e.id, name, f.value)
		}
		if f.open && err == nil {
			err = s.member.Entities.OpenField(e.id, name, true)
		}
	}
	return err
}

// takeField acts on the table's word of a change. The maker has told of its own already.
func (s *Stage) takeField(t *thing, name string) {
	if e := t.shared(); !e.foreign {
		had, value := e.fields[name], s.member.Entities.Field(e.id, name)
		if !e.published || bytes.Equal(had.value, value) {
			return
		}
		if err := s.putField(t, name, sharedField{value: bytes.Clone(value), open: had.open}); err != nil {
			s.noticeOnce(&s.sharing.ghosts.noticed.room, "a change to field %.80q of %s is undone: %v", name, t, s.explain(err))
			_ = s.member.Entities.SetField(e.id, name, had.value) // it was there before
			return
		}
	} else if id := e.id; s.countGhostFields(e) != nil && !s.owns(t) {
		s.dropGhost(t)
		s.reformGhost(id) // which says so, and has it wait for room
		return
	}
	s.tellField(t, name)
}

// weighGhostFields counts nothing for an avatar's, or a stranger could fill a scene with
// them, and so vanish from it.
func (s *Stage) weighGhostFields(id replica.ID) (bytes int64) {
	if id.Maker.Hosted() {
		for _, name := range s.member.Entities.Fields(id) {
			bytes += sharedFieldBytes + int64(len(name)+len(s.member.Entities.Field(id, name)))
		}
	}
	return bytes
}

func (s *Stage) countGhostFields(e *shared) error {
	bytes := s.weighGhostFields(e.id)
	if more := bytes - e.fieldBytes; more <= 0 {
		s.giveBack(-more)
	} else if err := s.scene.Reserve(more); err != nil {
		return err
	}
	e.fieldBytes = bytes
	return nil
}

func (s *Stage) tellField(t *thing, name string) {
	if handler := t.shared().onField; handler != nil {
		msg := []npl.Field{textField("event", "onfield"), numberField("object", float64(t.object.ID())), textField("field", name)}
		if value := s.group.Unpack(nil, s.fieldOf(t, name)); value != lua.LNil {
			msg = append(msg, npl.Field{Name: "value", Value: value})
		}
		s.group.Fire(handler, msg...)
	}
	s.behaviorSawField(t, name)
}
