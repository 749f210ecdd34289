package replica

import (
	"errors"
	"maps"
	"slices"

	"paranode/node/internal/presence/replica/wire"
)

// description gathers an entity from its Show to its first motion.
type description struct {
	feed     *feed
	form     Form
	fields   map[string][]byte
	borrower string
	term     uint64
}

func (t *Table) hearShow(l *link, kind byte, r *wire.Reader) error {
	handle, f := r.Uint(maxMade), &feed{id: ID{l.peer.Name(), r.Any()}, link: l}
	var form Form
	if kind == recShow {
		form = readForm(r)
		l.looksIn.add(form)
	} else if like := r.Any(); like < uint64(len(l.looksIn.forms)) {
		form = l.looksIn.forms[like]
	} else {
		return errors.New("it names a form that it has not shown")
	}
	switch {
	case r.Err != nil:
		return r.Err
	case !l.peer.Hosted() && (f.id.Serial != 0 || handle > maxBorrowed):
		return errors.New("a player may make only its avatar")
	case l.describing != nil:
		return errors.New("it describes two entities at once")
	case !t.allows(l, &l.forms, 1, formRate, formBurst):
		return errFlood
	}
	if l.describing = (&description{feed: f, form: form}); !l.peer.Hosted() {
		l.own = f
	}
	return l.open(handle, f)
}

func (d *description) hear(l *link, kind byte, r *wire.Reader) error {
	switch {
	case kind == recOwner && l.peer.Hosted():
		d.borrower, d.term = r.Text(maxName), r.Any()
		return nil
	case kind != recField:
		return errRole
	}
	name, value := readField(r)
	if err := fits(d.fields, name, value); err != nil || value == nil {
		return err
	}
	if d.fields == nil {
		d.fields = map[string][]byte{}
	}
	d.fields[name] = value
	return nil
}

func (t *Table) reform(e *entity, form Form) {
	changed := !form.equal(e.shownForm())
	if proposed := e.proposed; e.loan.proposalDue {
		t.setForm(e, form)
		e.proposed = proposed // the maker has yet to hear of it
	} else if t.setForm(e, form); changed {
		t.report(Reformed, e, "")
	}
}

// describe makes a ghost, or brings one that has outlasted its link up to date.
func (t *Table) describe(d *description) *entity {
	f := d.feed
	e := t.entities[f.id]
	if e == nil {
		e = &entity{id: f.id}
		t.add(e)
	}
	if f.entity, e.feed = e, f; e.loan.recalled {
		e.loan = loan{returned: e.loan.returned} // the maker may not have heard
	}
	unheard := e.proposed != nil || e.host != f.link.peer.Node
	if e.owned && e.term == d.term && unheard && !d.form.equal(e.shownForm()) {
		e.proposed, e.loan.proposalDue = new(e.shownForm()), true
	}
	e.rejoining = e.present && e.id.Maker.Hosted() && !t.cfg.Lockstep
	t.reform(e, d.form)
	for _, name := range slices.Sorted(maps.Keys(e.fields)) {
		if d.fields[name] == nil {
			t.store(e, name, nil)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.fields)) {
		t.store(e, name, d.fields[name])
	}
	t.hand(e, f.link.peer.Node, d.borrower, d.term)
	return e
}

func (t *Table) hearCaughtUp(l *link) {
	if l.caughtUp {
		return
	}
	l.caughtUp = true
	t.dropOrphans(func(e *entity) bool {
		if e.id.Maker != l.peer.Name() {
			return false
		}
		e.expires = l.heardAt + redescribeGrace
		return t.cfg.Lockstep
	})
}
