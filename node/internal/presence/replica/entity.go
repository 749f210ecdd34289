package replica

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/seat"
)

type vec = mgl64.Vec3

// entity is one that this member made, or has been told of.
type entity struct {
	id ID
	// made says that this member is the maker. present is false for a ghost whose
	// maker is silent, and for an entity that has ended.
	made, present bool
	form          Form
	// proposed is a borrower's form that the maker has not published.
	proposed *Form
	fields   map[string][]byte
	open     map[string]bool
	// bytes are its look's and its fields'. weight is about the memory that a ghost takes.
	bytes, weight int
	motion        Motion

	// owned says that this member moves it. borrower is a node, or "" for the maker,
	// which is then at host. term names the loan.
	owned          bool
	borrower, host string
	term           uint64
	loan           loan

	source
	ghost
}

// source is an entity as this member tells others of it.
type source struct {
	watch reckon.Watch
	// moved says that it has since the last Flush, which last saw it do so at movedAt.
	moved, stirring bool
	movedAt         time.Duration
	views           []*view
	cell            *cell
	inCell          int
}

// holding counts one maker's entities, and the bytes of their looks and fields.
type holding struct{ count, bytes int }

var errUnknown = errors.New("no such shared object is known here")

func (t *Table) add(e *entity) {
	if t.holdings[e.id.Maker] == nil {
		t.holdings[e.id.Maker] = new(holding)
	}
	t.holdings[e.id.Maker].count++
	t.entities[e.id] = e
}

func (t *Table) delete(e *entity) {
	t.charge(e, -e.bytes)
	t.reweigh(e, 0)
	delete(t.entities, e.id)
	h := t.holdings[e.id.Maker]
	if h.count--; h.count == 0 {
		delete(t.holdings, e.id.Maker)
	}
}

func (t *Table) charge(e *entity, size int) {
	e.bytes += size
	t.holdings[e.id.Maker].bytes += size
}

// room says whether this member may make more entities, and hold more bytes in them.
func (t *Table) room(count, size int) error {
	h := t.holdings[t.cfg.Self.Name()]
	switch {
	case h == nil:
	case h.count+count > maxMade:
		return fmt.Errorf("a group may share %d objects: delete some first", maxMade)
	case h.bytes+size > maxMadeBytes:
		return fmt.Errorf("a group's shared objects may hold %d MiB: remove some objects or fields first", maxMadeBytes>>20)
	}
	return nil
}

func (t *Table) find(id ID) *entity {
	if e := t.entities[id]; e != nil && e.present {
		return e
	}
	return nil
}

// mine finds an entity that this member made.
func (t *Table) mine(serial uint64) *entity { return t.entities[ID{t.cfg.Self.Name(), serial}] }

// checked gives a form that shares no memory with the caller's, and has the sizes
// that the wire will give it.
func (f Form) checked() (Form, error) {
	if len(f.Look) > MaxLook {
		return f, fmt.Errorf("its description has %d bytes, and may have %d: simplify it", len(f.Look), MaxLook)
	}
	size := reckon.Clamp(vec{f.Radius, f.Height}, maxSize)
	f.Radius, f.Height = math.Round(max(size[0], 0)*1000)/1000, math.Round(max(size[1], 0)*1000)/1000
	f.Look = bytes.Clone(f.Look)
	return f, nil
}

func (f Form) equal(g Form) bool {
	return f.Character == g.Character && f.Radius == g.Radius && f.Height == g.Height && bytes.Equal(f.Look, g.Look)
}

func (e *entity) shownForm() Form {
	if e.proposed != nil {
		return *e.proposed
	}
	return e.form
}

func (t *Table) setForm(e *entity, form Form) {
	t.charge(e, len(form.Look)-len(e.form.Look))
	e.form, e.proposed = form, nil
}

// Make adds an entity that this member owns, unless it was lent when the group last ran.
func (t *Table) Make(serial uint64, form Form, motion Motion) (ID, error) {
	id := ID{t.cfg.Self.Name(), serial}
	form, err := form.checked()
	switch {
	case err != nil:
	case !t.cfg.Self.Hosted() && serial != 0:
		err = errors.New("a player shares only its avatar: have a hosted group make it")
	case t.entities[id] != nil:
		err = fmt.Errorf("its number %d is in use", serial)
	default:
		err = t.room(1, len(form.Look))
	}
	if err != nil {
		return ID{}, fmt.Errorf("cannot share the object: %w", err)
	}
	e := &entity{id: id, made: true, present: true, owned: true, host: t.cfg.Self.Node, motion: motion.Sane()}
	t.add(e)
	t.setForm(e, form)
	if t.offer(e); !t.cfg.Self.Hosted() {
		t.avatar = e
	}
	t.resumeLoan(e)
	return id, nil
}

// Remove ends an entity that this member made, even one that is lent.
func (t *Table) Remove(id ID) {
	if e := t.find(id); e != nil && e.made {
		t.endLoan(e)
		t.withdraw(e)
		t.delete(e)
		e.present, t.avatar = false, nil
	}
}

// Reform changes the form of an entity that this member owns. A borrower's goes
// to the maker alone, as Reformed; the maker's reaches everyone, and it may call
// this while the entity is lent.
func (t *Table) Reform(id ID, form Form) error {
	e := t.find(id)
	form, err := form.checked()
	switch {
	case err != nil:
	case e == nil:
		err = errUnknown
	case e.made:
		err = t.room(0, len(form.Look)-len(e.form.Look))
	case !e.owned:
		err = fmt.Errorf("%s owns it: borrow it first", t.owner(e))
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot change the object: %w", err)
	case !e.made:
		if !form.equal(e.shownForm()) {
			e.proposed, e.loan.proposalDue = &form, true
		}
	case !form.equal(e.form) || e.proposed != nil:
		t.setForm(e, form)
		t.interest.touch(e.cell, t.tick)
		for _, v := range e.views {
			t.want(v, needForm)
		}
	}
	return nil
}

// Move says where an owned entity is at the next Flush. One that is not moved in
// a tick is where it was, so the caller must report its coming to rest.
func (t *Table) Move(id ID, motion Motion) {
	if e := t.entities[id]; e != nil && e.owned {
		if motion = motion.Sane(); motion != e.motion {
			e.motion = motion
			t.stir(e)
		}
	}
}

// Get gives an entity, owned or a ghost, as of the last Move or Advance. Its Look
// must not be changed.
func (t *Table) Get(id ID) (Entity, bool) {
	e := t.find(id)
	if e == nil {
		return Entity{}, false
	}
	return Entity{e.shownForm(), e.motion, t.owner(e)}, true
}

// owner is the maker, for a borrower whose lease is not running.
func (t *Table) owner(e *entity) seat.ID {
	switch borrower := seat.Player(e.borrower); {
	case e.owned:
		return t.cfg.Self
	case e.borrower != "" && borrower != t.cfg.Self:
		return borrower
	}
	return seat.ID{Node: e.host, Group: e.id.Maker.Group}
}
