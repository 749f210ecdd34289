package replica

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/seat"
)

// savedLoan is a record, under its entity's serial.
type savedLoan struct {
	Borrower string `cbor:"1,keyasint,omitempty"`
	Term     uint64 `cbor:"2,keyasint,omitempty"`
	Recalled bool   `cbor:"3,keyasint,omitempty"`
}

// Restore takes what Checkpoint has put, in a table that has nothing else yet. Each loan
// goes on when its entity is made again, until Begin. No peer is told that it has caught
// up before then. New loans are numbered from firstTerm, which must be past any that a
// host may have made since the checkpoint.
func (t *Table) Restore(saved book.Records, firstTerm uint64) error {
	t.book, t.term, t.savedLoans = book.Open(saved), firstTerm, map[uint64]savedLoan{}
	for key, value := range saved {
		serial, bad := strconv.ParseUint(key, 10, 64)
		loan, err := book.Decode[savedLoan](value)
		if err == nil && (bad != nil || loan.Borrower == "" || len(loan.Borrower) > maxName || loan.Term == 0 || len(t.savedLoans) >= maxMade) {
			err = errors.New("it is no loan, or one too many")
		}
		if err != nil {
			return fmt.Errorf("record %.80q: %w", key, err)
		}
		t.savedLoans[serial] = loan
	}
	return nil
}

func (t *Table) resuming() bool { return t.savedLoans != nil }

// Begin says that the entities which the group had are made again, or will be before
// the next Flush.
func (t *Table) Begin() { t.beginning = t.resuming() }

func (t *Table) begin() {
	t.beginning, t.savedLoans = false, nil
	t.book.TouchKept()
	for _, l := range t.order {
		l.rings = [len(l.rings)]ring{}
		l.resurvey()
	}
}

// resumeLoan waits out the lease that the last host may have given, unless the borrower
// links in time and carries on.
func (t *Table) resumeLoan(e *entity) {
	saved, lent := t.savedLoans[e.id.Serial]
	if !lent {
		return
	}
	delete(t.savedLoans, e.id.Serial)
	t.lend(e, saved.Borrower, saved.Term, loan{ends: t.now + lease + leaseMargin, granted: true, recalled: saved.Recalled})
	if e.rejoining = true; t.pilot(e) != nil {
		t.follow(e, t.pilot(e))
	}
}

// Checkpoint puts the loans that have changed since the last call.
func (t *Table) Checkpoint(put book.Put) {
	t.book.Checkpoint(put, func(key string) []byte {
		serial, _ := strconv.ParseUint(key, 10, 64)
		e := t.mine(serial)
		if e == nil || e.borrower == "" || key != strconv.FormatUint(serial, 10) {
			return nil
		}
		e.loan.firmAt = min(e.loan.firmAt, t.now+copyTime)
		return book.Encode(savedLoan{e.borrower, e.term, e.loan.recalled})
	})
}

func (t *Table) touchLoan(e *entity) {
	if t.book != nil {
		t.book.Touch("", strconv.FormatUint(e.id.Serial, 10))
	}
}

// HandOver tells everyone, in the next Flush, that the group is about to go on elsewhere.
func (t *Table) HandOver() {
	for _, l := range t.order {
		l.post(recHandOver, nil)
	}
}

// patience is how long a peer's ghosts outlast its last word.
func (l *link) patience() time.Duration {
	switch {
	case l.handingOver:
		return handOverSilence
	case l.lasting:
		return takeOverSilence
	}
	return silence
}

// awaitDescriptions keeps a group's ghosts while its new link describes them again.
func (t *Table) awaitDescriptions(maker seat.ID) {
	for _, e := range t.orphans {
		if e.id.Maker == maker {
			e.expires = max(e.expires, t.now+silence)
		}
	}
}

// Quiet reports whether a linked host has been so for longer than it should.
func (t *Table) Quiet(host seat.ID) bool {
	l := t.linkTo(host)
	return l != nil && (l.stalled || len(l.fed) > 0 && t.now-l.heardAt > heartbeat+maxLatency)
}

// SetWarden follows a release in which another group introduces players.
func (t *Table) SetWarden(group string) {
	t.cfg.Warden, t.warden, t.census.changed = group, introductions{}, t.tick
}

// ForgetGroup removes the ghosts of an unlinked group that the world no longer has.
func (t *Table) ForgetGroup(group string) {
	t.dropOrphans(func(e *entity) bool { return e.id.Maker.Group == group })
}
