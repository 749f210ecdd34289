package replica

import (
	"errors"
	"fmt"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

// hand takes a maker's word of where it runs and who has its entity.
func (t *Table) hand(e *entity, host, borrower string, term uint64) {
	if e.borrower != borrower || e.term != term {
		t.giveUp(e)
		e.loan = loan{}
	}
	before := t.owner(e)
	e.host, e.borrower, e.term = host, borrower, term
	if t.owner(e) != before {
		t.report(Handed, e, "")
		t.warden.stale = true
	}
	// A borrower's first word may have come before the maker's.
	if f := t.pilot(e); f != e.feed && f != e.steered {
		t.follow(e, f)
	}
}

func (t *Table) hearLease(e *entity, r *wire.Reader) {
	l := e.feed.link
	term, recalled, stamp, young := r.Any(), r.Bool(), r.Uint(uint64(l.stampOut)), r.Bool()
	if r.Err != nil || seat.Player(e.borrower) != t.cfg.Self || term != e.term || e.loan.recalled {
		return
	}
	length := lease
	if e.loan.young = young; young {
		length = youngLease
	}
	ends := milliseconds(int64(stamp)) + length
	if !e.loan.granted || ends < e.loan.ends {
		l.urgent = true // a fresh stamp brings a full lease
	}
	if e.loan.ends = max(e.loan.ends, ends); !e.loan.granted {
		e.loan.granted, t.borrowed = true, append(t.borrowed, e)
	}
	if recalled || e.loan.returned || len(t.borrowed) > maxBorrowed || !e.present {
		t.giveUp(e)
	}
}

// tendBorrowed starts a loan only when the time is known, since a lease may have
// run out while its message waited.
func (t *Table) tendBorrowed(e *entity) {
	switch running := t.cfg.Lockstep || t.now < e.loan.ends; {
	case e.owned && !running, !e.owned && e.feed == nil:
		t.giveUp(e)
	case !e.owned && running:
		e.owned, e.steered, e.slide, e.motion = true, nil, slide{}, e.predict(t.now)
		t.report(Handed, e, "")
		t.offer(e)
	case e.loan.proposalDue && (t.cfg.Lockstep || t.now >= e.loan.proposeAt):
		t.propose(e)
	}
}

func (t *Table) propose(e *entity) {
	if e.feed != nil && !e.feed.link.choked() {
		e.feed.link.post(recPropose, appendForm(t.scratch().Uint(e.id.Serial).Uint(e.term), e.shownForm()))
		e.loan.proposalDue, e.loan.proposeAt = false, t.now+formGap
	}
}

// Return gives back a borrowed entity, with its last motion.
func (t *Table) Return(id ID) error {
	e := t.find(id)
	switch {
	case e == nil:
		return fmt.Errorf("cannot return the object: %w", errUnknown)
	case e.made || !e.owned:
		return errors.New("cannot return the object: this member has not borrowed it")
	}
	t.giveUp(e)
	e.loan.returned = true
	return nil
}

// giveUp ends this member's loan of an entity, if it has one.
func (t *Table) giveUp(e *entity) {
	if e.made || !e.loan.granted || e.loan.recalled {
		return
	}
	if e.loan.proposalDue {
		t.propose(e)
	}
	body := t.scratch().Uint(e.id.Serial).Uint(e.term).Bool(e.owned)
	if e.owned {
		body = body.Course(&reckon.Course{Motion: e.motion}, false)
	}
	if e.feed != nil {
		e.feed.link.post(recReturn, body)
	}
	e.loan, t.borrowed = loan{recalled: true, returned: e.loan.returned}, without(t.borrowed, e)
	if e.owned {
		t.withdraw(e)
		t.haunt(e)
		t.report(Handed, e, "")
	}
}
