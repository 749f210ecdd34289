package replica

import (
	"errors"
	"fmt"
	"time"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

var (
	errFlood  = errors.New("it sends faster than a player may")
	errHandle = errors.New("it names an entity that it has not shown")
	errRole   = errors.New("it sends a record that its seat may not")
)

// Receive takes a message that arrived at a time, which may be a little after
// that of the next Flush. An error says that the peer broke the protocol.
func (t *Table) Receive(arrived time.Duration, from seat.ID, message []byte) error {
	l := t.linkTo(from)
	if l == nil {
		return nil
	}
	if err := t.receive(l, arrived, message); err != nil {
		return fmt.Errorf("cannot read its word of shared objects: %w", err)
	}
	return nil
}

func (t *Table) receive(l *link, arrived time.Duration, message []byte) error {
	r := wire.Reader{Rest: message}
	if l.stampIn += int64(r.Uint(uint64(maxStamp - l.stampIn))); r.Err != nil {
		return r.Err
	}
	l.sample(arrived)
	l.heard, l.heardAt = true, max(l.heardAt, arrived)
	l.received += int64(len(message) + packetCost)
	if !t.allows(l, &l.effort, recordEffort, effortRate, effortBurst) {
		return errFlood
	}
	if l.silent {
		l.silent = false
		t.revive(l)
		t.noticeCrowds(l)
	}
	if l.stalled {
		t.unstall(l)
	}
	var body wire.Reader
	for len(r.Rest) > 0 {
		before := len(r.Rest)
		var err error
		if kind := r.Byte(); kind&wire.MotionBit != 0 {
			err = t.hearMotion(l, kind, &r)
		} else if body = (wire.Reader{Rest: r.Bytes(seat.MaxMessage)}); r.Err == nil {
			if err = t.hear(l, kind, &body); body.Err != nil {
				err = body.Err
			}
		}
		switch {
		case r.Err != nil:
			return r.Err
		case err != nil:
			return err
		case !t.allows(l, &l.effort, before-len(r.Rest)+recordEffort, effortRate, effortBurst):
			return errFlood
		}
	}
	return nil
}

// allows rations what a player makes this member do.
func (t *Table) allows(l *link, b *ration.Bucket, amount int, rate, burst float64) bool {
	return t.cfg.Lockstep || l.peer.Hosted() || b.Take(ration.Of(rate, burst), l.heardAt, float64(amount))
}

// hear acts on a record. Each handler does nothing once the reader has failed.
// Unknown kinds, and bytes after a body's known parts, are a later version's.
func (t *Table) hear(l *link, kind byte, r *wire.Reader) error {
	switch kind {
	case recAck:
		n := r.Uint(uint64(l.unacked()))
		l.room(l.heardAt)
		l.acked, l.delivered = l.acked+int64(n), l.delivered+float64(n)
	case recEcho:
		l.hearEcho(milliseconds(r.Int(2 * maxStamp)))
	case recFocus:
		t.hearFocus(l, r)
	case recShow, recShowLike:
		return t.hearShow(l, kind, r)
	case recTrack:
		return t.hearTrack(l, r)
	case recHide, recForm, recField, recOwner, recLease:
		return t.hearOf(l, kind, r)
	case recCaughtUp:
		t.hearCaughtUp(l)
	case recLasting:
		l.lasting = l.peer.Hosted()
	case recHandOver:
		l.handingOver = l.peer.Hosted()
	case recWrite:
		t.hearWrite(l, r)
	case recClick:
		t.hearClick(l, r)
	case recRefusal:
		t.hearRefusal(l, r)
	case recReturn:
		t.hearReturn(l, r)
	case recPropose:
		t.hearProposal(l, r)
	case recWarp:
		return t.hearWarp(l, r)
	case recCompany:
		return t.hearCompany(l, r)
	case recCrowds:
		return t.hearCrowds(l, r)
	default:
		t.hearRelay(l, kind, r)
	}
	return nil
}
