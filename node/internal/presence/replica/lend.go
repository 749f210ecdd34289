package replica

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

// loan is the lender's or the borrower's part in one.
type loan struct {
	// ends is when the borrower lets go, or the lender takes back.
	ends time.Duration
	// granted says that a lease has been sent or has come, and recalled that there
	// will be no more.
	granted, recalled bool
	// renewedAt is when the lender last sent a lease, which echoed a stamp.
	renewedAt time.Duration
	echoed    int64
	// firmAt is when the lender takes its successor to know of the loan. young says that
	// the borrower's lease is from before then.
	firmAt time.Duration
	young  bool
	// returned says that the borrower gave it back of its own accord.
	returned bool
	// proposalDue says that the borrower has a form to send, no sooner than proposeAt.
	proposalDue bool
	proposeAt   time.Duration
}

// Lend gives an entity that this hosted group made and owns to a linked player.
// The lender stops owning it at once, and moves a ghost of it.
func (t *Table) Lend(id ID, node string) error {
	e, l := t.find(id), t.links[seat.Player(node)]
	var err error
	switch {
	case e == nil:
		err = errUnknown
	case !e.made || !t.cfg.Self.Hosted():
		err = errors.New("only the hosted group that made it may")
	case !e.owned:
		err = fmt.Errorf("%s has it: reclaim it first", t.owner(e))
	case l == nil:
		err = fmt.Errorf("%s is not here", seat.Player(node))
	case l.loans >= maxLoans:
		err = fmt.Errorf("%s has borrowed %d objects: reclaim some first", l.peer, maxLoans)
	}
	if err != nil {
		return fmt.Errorf("cannot lend the object: %w", err)
	}
	t.term++
	terms := loan{ends: t.now + lease}
	if t.book != nil {
		terms.firmAt = never
	}
	t.lend(e, node, t.term, terms)
	return nil
}

func (t *Table) lend(e *entity, node string, term uint64, terms loan) {
	e.borrower, e.term, e.loan = node, term, terms
	t.lent = append(t.lent, e)
	t.haunt(e)
	if l := t.links[seat.Player(node)]; l != nil {
		l.loans++
		t.want(t.show(l, e), needLease)
	}
	t.announce(e)
}

// renewal is the time between a loan's leases.
func (l *loan) renewal() time.Duration {
	if l.young {
		return youngRenewal
	}
	return leaseRenewal
}

// announce tells of a change of owner, with the motion that the new one starts from.
func (t *Table) announce(e *entity) {
	t.touchLoan(e)
	t.report(Handed, e, "")
	t.warden.stale = true
	for _, v := range e.views {
		t.want(v, needOwner|needMotion)
	}
}

// Reclaim asks for a lent entity back. It is Handed when the borrower has let go,
// or its lease has run out.
func (t *Table) Reclaim(id ID) error {
	switch e := t.find(id); {
	case e == nil:
		return fmt.Errorf("cannot reclaim the object: %w", errUnknown)
	case !e.made:
		return errors.New("cannot reclaim the object: only the hosted group that made it may")
	case !e.owned:
		t.recall(e)
	}
	return nil
}

func (t *Table) recall(e *entity) {
	l := t.links[seat.Player(e.borrower)]
	t.touchLoan(e)
	switch e.loan.recalled = true; {
	case !e.loan.granted || l == nil && t.cfg.Lockstep:
		t.takeBack(e)
	case l != nil:
		t.want(t.show(l, e), needLease)
	}
}

// Recall takes back all that a player has borrowed, as soon as that is safe.
func (t *Table) Recall(node string) {
	for _, e := range slices.Clone(t.lent) {
		if e.borrower == node {
			t.recall(e)
		}
	}
}

func (t *Table) endLoan(e *entity) {
	if e.borrower != "" {
		if l := t.links[seat.Player(e.borrower)]; l != nil {
			l.loans--
		}
		t.touchLoan(e)
		t.lent, e.borrower, e.term, e.loan = without(t.lent, e), "", 0, loan{}
	}
}

func (t *Table) takeBack(e *entity) {
	t.endLoan(e)
	e.owned, e.steered, e.slide = true, nil, slide{}
	e.watch.Start(e.motion)
	t.stir(e)
	t.announce(e)
}

// appendLease lets the borrower hold on for a lease from when it sent the last
// message that has come. That was no later than it came, so it lets go first.
func (t *Table) appendLease(b wire.Buffer, v *view) wire.Buffer {
	e, l := v.entity, v.link
	if seat.Player(e.borrower) != l.peer {
		return b
	}
	if !e.loan.recalled {
		e.loan.granted, e.loan.renewedAt, e.loan.echoed, e.loan.young = true, t.now, l.stampIn, t.now < e.loan.firmAt
		e.loan.ends = max(e.loan.ends, l.heardAt+lease+leaseMargin)
	}
	return b.Record(recLease, t.scratch().Uint(v.handle).Uint(e.term).Bool(e.loan.recalled).Uint(uint64(l.stampIn)).Bool(e.loan.young))
}

// settling finds the entity of which a borrower's record speaks, if the loan stands.
func (t *Table) settling(l *link, r *wire.Reader) *entity {
	e, term := t.mine(r.Any()), r.Any()
	if e == nil || e.owned || seat.Player(e.borrower) != l.peer || e.term != term {
		return nil
	}
	return e
}

func (t *Table) hearReturn(l *link, r *wire.Reader) {
	e := t.settling(l, r)
	if r.Bool() {
		if last := r.Course(); e != nil && r.Err == nil {
			e.motion = t.restrain(e, last.Course().Motion)
		}
	}
	if e != nil && r.Err == nil {
		t.takeBack(e)
	}
}

func (t *Table) hearProposal(l *link, r *wire.Reader) {
	e, form := t.settling(l, r), readForm(r)
	if e == nil || r.Err != nil || form.equal(e.shownForm()) {
		return
	}
	if e.proposed = &form; t.allows(l, &l.proposals, 1, formRate, formBurst) {
		t.report(Reformed, e, "")
	} else {
		e.loan.proposalDue = true // the scene hears of the latest, a little later
	}
}

// tendLoans starts, renews and ends them as the clock says.
func (t *Table) tendLoans() {
	for i := len(t.lent) - 1; i >= 0; i-- {
		e := t.lent[i]
		l := t.links[seat.Player(e.borrower)]
		if e.loan.proposalDue && l != nil && l.proposals.Take(ration.Of(formRate, formBurst), t.now, 1) {
			e.loan.proposalDue = false
			t.report(Reformed, e, "")
		}
		switch {
		case t.cfg.Lockstep:
		case t.now >= e.loan.ends:
			e.motion = Motion{Position: e.motion.Position, Rotation: e.motion.Rotation}
			t.takeBack(e)
		case l != nil && e.loan.granted && !e.loan.recalled && l.stampIn > e.loan.echoed &&
			(t.now-e.loan.renewedAt >= e.loan.renewal() || milliseconds(l.stampIn-e.loan.echoed) >= 2*e.loan.renewal()):
			t.want(t.show(l, e), needLease)
		}
	}
	for _, e := range slices.Clone(t.borrowed) {
		t.tendBorrowed(e)
	}
}

func (t *Table) loansBusy() bool {
	return slices.ContainsFunc(t.lent, func(e *entity) bool { return e.loan.recalled || e.loan.proposalDue }) ||
		slices.ContainsFunc(t.borrowed, func(e *entity) bool { return !e.owned || e.loan.proposalDue })
}
