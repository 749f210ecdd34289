package replica

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

func fits(fields map[string][]byte, name string, value []byte) error {
	switch {
	case name == "" || len(name) > MaxFieldName:
		return fmt.Errorf("a field's name must have 1 to %d bytes", MaxFieldName)
	case len(value) > MaxFieldValue:
		return fmt.Errorf("the value has %d bytes, and may have %d: split it", len(value), MaxFieldValue)
	case value != nil && fields[name] == nil && len(fields) >= MaxFields:
		return fmt.Errorf("an object may have %d fields: remove one first", MaxFields)
	}
	return nil
}

func fieldSize(name string, value []byte) int {
	if value == nil {
		return 0
	}
	return len(name) + len(value)
}

// store keeps a value, and reports whether that changed anything.
func (t *Table) store(e *entity, name string, value []byte) bool {
	old := e.fields[name]
	if (old == nil) == (value == nil) && bytes.Equal(old, value) {
		return false
	}
	if e.fields == nil {
		e.fields = map[string][]byte{}
	}
	if e.fields[name] = value; value == nil {
		delete(e.fields, name)
	}
	t.charge(e, fieldSize(name, value)-fieldSize(name, old))
	t.report(FieldSet, e, name)
	return true
}

// publish is the maker's write.
func (t *Table) publish(e *entity, name string, value []byte) error {
	if err := fits(e.fields, name, value); err != nil {
		return err
	}
	old := e.fields[name]
	if err := t.room(0, fieldSize(name, value)-fieldSize(name, old)); err != nil || !t.store(e, name, value) {
		return err
	}
	for _, v := range e.views {
		i := slices.IndexFunc(v.fields, func(c change) bool { return c.name == name })
		switch {
		case !v.shown:
		case i < 0:
			v.fields = append(v.fields, change{name, old != nil})
			t.want(v, needFields)
		case value == nil && !v.fields[i].known:
			v.fields = slices.Delete(v.fields, i, i+1) // so that the list has a bound
		}
	}
	return nil
}

// SetField writes a field, or with nil removes it. The maker, the owner and hosted
// groups may; others only if it is open. Unless this member is the maker the value
// shows once the maker has agreed.
func (t *Table) SetField(id ID, name string, value []byte) error {
	if err := t.setField(t.find(id), name, value); err != nil {
		return fmt.Errorf("cannot set the field %.64q: %w", name, err)
	}
	return nil
}

func (t *Table) setField(e *entity, name string, value []byte) error {
	switch {
	case e == nil:
		return errUnknown
	case e.made:
		return t.publish(e, name, bytes.Clone(value))
	case e.feed == nil:
		return errors.New("the object's maker is out of reach: try again later")
	}
	l := e.feed.link
	if err := fits(e.fields, name, value); err != nil {
		return err
	}
	// A player keeps to half of the writes that it is allowed, and a long one counts as several.
	paced := t.cfg.Lockstep || t.cfg.Self.Hosted() ||
		l.written.Take(ration.Of(writeRate/2, writeBurst/2), t.now, float64(1+len(value)/1024))
	if l.choked() || !paced {
		return errors.New("too many writes are on their way to the object's maker: write less often")
	}
	l.post(recWrite, appendField(t.scratch().Uint(e.id.Serial), name, value))
	return nil
}

func (t *Table) hearWrite(l *link, r *wire.Reader) {
	serial := r.Any()
	name, value := readField(r)
	if r.Err != nil {
		return
	}
	e := t.mine(serial)
	may := e != nil && (l.peer.Hosted() || l.peer == seat.Player(e.borrower) || e.open[name])
	if may && t.allows(l, &l.writes, 1, writeRate, writeBurst) && t.publish(e, name, value) == nil {
		return
	}
	if !l.choked() {
		l.post(recRefusal, t.scratch().Uint(serial).Text(name))
	}
}

func (t *Table) hearRefusal(l *link, r *wire.Reader) {
	id, name := ID{l.peer.Name(), r.Any()}, r.Text(MaxFieldName)
	if e := t.find(id); e != nil && r.Err == nil {
		t.report(FieldRefused, e, name)
	}
}

// OpenField lets everyone write a field of an entity that this member made.
func (t *Table) OpenField(id ID, name string, open bool) error {
	e, err := t.find(id), fits(nil, name, nil)
	switch {
	case err != nil:
	case e == nil:
		err = errUnknown
	case !e.made:
		err = errors.New("only the object's maker may")
	case !open:
		delete(e.open, name)
	case !e.open[name] && len(e.open) >= MaxFields:
		err = fmt.Errorf("an object may have %d open fields: close one first", MaxFields)
	case e.open == nil:
		e.open = map[string]bool{name: true}
	default:
		e.open[name] = true
	}
	if err != nil {
		return fmt.Errorf("cannot open or close the field %.64q: %w", name, err)
	}
	return nil
}

// Field is nil if it is not set. The caller must not change it.
func (t *Table) Field(id ID, name string) []byte {
	if e := t.find(id); e != nil {
		return e.fields[name]
	}
	return nil
}

// Fields lists the names of those that are set, in order.
func (t *Table) Fields(id ID) []string {
	if e := t.find(id); e != nil {
		return slices.Sorted(maps.Keys(e.fields))
	}
	return nil
}
