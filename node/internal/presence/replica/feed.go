package replica

import (
	"errors"
	"time"

	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

// feed is what one peer says of one entity, as its maker or as a borrower.
type feed struct {
	id   ID
	link *link
	// entity is nil in a borrower's feed, and in a maker's until it is described.
	entity *entity
	// term is the loan that a borrower claims. It is zero in a maker's feed.
	term uint64
	// base is the last motion on the link, and latest the newest by any way.
	base, latest wire.State
	primed       bool
	// omitted says that there was no room for its entity.
	omitted bool
}

func (l *link) open(handle uint64, f *feed) error {
	if handle == uint64(len(l.feeds)) {
		l.feeds = append(l.feeds, nil)
	}
	if handle >= uint64(len(l.feeds)) || l.feeds[handle] != nil || l.fed[f.id] != nil {
		return errors.New("it shows an entity twice, or under a handle that is not free")
	}
	l.feeds[handle], l.fed[f.id] = f, f
	return nil
}

func (l *link) readHandle(r *wire.Reader) (uint64, *feed) {
	handle := r.Any()
	if r.Err != nil || handle >= uint64(len(l.feeds)) {
		return 0, nil
	}
	return handle, l.feeds[handle]
}

func (t *Table) hearTrack(l *link, r *wire.Reader) error {
	handle := r.Uint(maxBorrowed)
	f := &feed{id: ID{seat.ID{Group: r.Text(maxName)}, r.Any()}, link: l, term: r.Any()}
	if r.Err != nil || l.peer.Hosted() || !f.id.Maker.Hosted() || f.term == 0 {
		return errRole
	}
	t.warden.moved = true
	return l.open(handle, f)
}

// hearOf takes a record that starts with a handle.
func (t *Table) hearOf(l *link, kind byte, r *wire.Reader) error {
	handle, f := l.readHandle(r)
	switch {
	case f == nil:
		return errHandle
	case l.describing != nil && l.describing.feed == f:
		return l.describing.hear(l, kind, r)
	case kind == recHide:
		l.feeds[handle] = nil
		if delete(l.fed, f.id); f.entity != nil {
			t.drop(f.entity)
		} else {
			t.orphan(f, 0)
		}
		return nil
	case f.omitted:
		return nil
	case f.entity == nil:
		return errRole
	}
	e := f.entity
	switch kind {
	case recForm:
		if !t.allows(l, &l.forms, 1, formRate, formBurst) {
			return errFlood
		}
		if form := readForm(r); r.Err == nil {
			t.reform(e, form)
		}
	case recField:
		if name, value := readField(r); r.Err == nil {
			if err := fits(e.fields, name, value); err != nil {
				return err
			}
			t.store(e, name, value)
		}
	case recOwner:
		borrower, term := r.Text(maxName), r.Any()
		if r.Err != nil || !l.peer.Hosted() {
			return errRole
		}
		t.hand(e, l.peer.Node, borrower, term)
	case recLease:
		t.hearLease(e, r)
	}
	return t.keep(e)
}

func (t *Table) hearMotion(l *link, tag byte, r *wire.Reader) error {
	_, f := l.readHandle(r)
	if f == nil {
		return errHandle
	}
	if r.Motion(tag, &f.base, l.stampIn); r.Err != nil {
		return r.Err
	}
	if d := l.describing; d != nil && d.feed == f {
		l.describing = nil
		if err := t.keep(t.describe(d)); err != nil {
			return err
		}
	}
	t.update(f, f.base)
	return nil
}

// update takes a motion, if it is from the one who should give it.
func (t *Table) update(f *feed, state wire.State) {
	t.stats.Received++
	if f.primed && state.Stamp < f.latest.Stamp {
		return // a reflected one overtook it
	}
	f.latest, f.primed = state, true
	e := t.entities[f.id]
	switch {
	case e == nil || e.owned:
		if f.term != 0 {
			t.stats.Refused++
		}
	case t.pilot(e) == f:
		t.follow(e, f)
	case f.term != 0:
		t.stats.Refused++
	}
	if e != nil && e.feed == f {
		e.rejoining = false
	}
	if e != nil && e.feed == f && !e.present && !f.link.barred {
		t.appear(e)
	}
}

// pilot is the feed that moves a ghost: its borrower's, or failing that its maker's,
// who passes on roughly where a lent thing is. It may be nil.
func (t *Table) pilot(e *entity) *feed {
	if e.borrower != "" {
		if l := t.links[seat.Player(e.borrower)]; l != nil && !l.silent {
			if f := l.fed[e.id]; f != nil && f.primed && f.term == e.term {
				return f
			}
		}
	}
	return e.feed
}

// orphan ends a feed. A maker's ghost stays until a time.
func (t *Table) orphan(f *feed, expires time.Duration) {
	if f.omitted {
		t.stats.Omitted--
	}
	e := t.entities[f.id]
	if e == nil {
		return
	}
	if e.feed == f {
		if t.cfg.Lockstep {
			t.giveUp(e)
		}
		if e.feed, e.expires = nil, expires; !e.orphaned {
			e.orphaned, t.orphans = true, append(t.orphans, e)
		}
	}
	f.primed = false
	t.unsteer(e, f)
}

// unsteer takes a ghost off the course that it had from a feed.
func (t *Table) unsteer(e *entity, f *feed) {
	switch {
	case e.steered != f:
	case e.feed != nil && t.local(e.feed.link, e.feed.latest.Stamp) > e.epoch:
		t.follow(e, e.feed)
	default:
		t.letCoast(e)
	}
}

// revive brings back the ghosts of a peer that was silent.
func (t *Table) revive(l *link) {
	for _, f := range l.feeds {
		if f != nil && f.entity != nil && f.entity.feed == f && !f.entity.present && !l.barred {
			t.appear(f.entity)
		}
	}
}
