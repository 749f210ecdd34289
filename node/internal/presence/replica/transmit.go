package replica

import (
	"cmp"
	"math"
	"slices"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/seat"
)

// transmit sends each peer one message, if anything for it is urgent.
func (t *Table) transmit(send seat.Send) {
	t.refill()
	for _, l := range t.order {
		l.due = slices.DeleteFunc(l.due, func(v *view) bool {
			v.listed = !v.ended && v.needs != 0
			return !v.listed
		})
	}
	t.reflect()
	bar := t.ration()
	for _, l := range t.order {
		if l.free {
			t.sendTo(l, 0, send)
		} else {
			t.sendTo(l, bar, send)
		}
	}
}

func (t *Table) roomOn(l *link) int {
	if t.cfg.Lockstep {
		return math.MaxInt
	}
	if !t.cfg.Self.Hosted() && !l.caused.Take(ration.Of(effortRate/4, effortBurst/8), t.now, 0) {
		return 0 // any more, and the peer could take it for a flood
	}
	return l.room(t.now)
}

// pressing reports whether a view is worth a message of its own now.
func (t *Table) pressing(v *view) bool {
	needs := v.needs &^ likeMotion
	if t.cfg.Lockstep || t.cfg.Self.Hosted() {
		return needs != 0
	}
	if !v.shown {
		return t.now >= v.link.showAt
	}
	if t.now < v.reformAt {
		needs &^= needForm
	}
	return needs != 0
}

// beating reports whether the peer must hear something, so as not to give up.
func (t *Table) beating(l *link) bool {
	quiet := t.now - l.sentAt
	switch {
	case t.cfg.Lockstep:
		return false
	case l.received-l.acknowledged >= ackBytes, l.timed && !l.echoed && len(l.fed)+len(l.views) > 0:
		return true
	case quiet >= pulse && t.pulsing(l):
		return true
	case quiet >= heartbeat:
		// One who only watches speaks too at first, or its first message would time the link for good.
		return len(l.views)+len(l.toldCrowds.crowds) > 0 || len(l.fed) > 0 && t.now-l.linkedAt < 3*heartbeat
	}
	return slices.ContainsFunc(t.borrowed, func(e *entity) bool {
		return quiet >= e.loan.renewal() && e.feed != nil && e.feed.link == l
	})
}

// sendTo writes to a peer what is due, of a priority of at least bar.
func (t *Table) sendTo(l *link, bar float64, send seat.Send) {
	room := t.roomOn(l)
	chosen := func(v *view) bool { return t.pressing(v) && (bar == 0 || v.passedAt != t.tick && t.priority(v) >= bar) }
	resting := !t.cfg.Lockstep && !l.free && t.now-l.sentAt < packetGap
	urgent := func(v *view) bool { return (!resting || !v.mild || v.needs&^likeMotion != needMotion) && chosen(v) }
	if l.greeted && !l.urgent && !t.beating(l) && !t.catchingUp(l) &&
		(room <= 0 || !slices.ContainsFunc(l.due, urgent)) {
		return
	}
	stamp := max(t.now.Milliseconds(), l.stampOut)
	w := writer{t: t, l: l, send: send, b: t.message[:0].Uint(uint64(stamp - l.stampOut))}
	l.stampOut = stamp
	w.preamble()
	if room < math.MaxInt && cost(l.due) > room {
		slices.SortStableFunc(l.due, func(a, b *view) int { return cmp.Compare(t.priority(b), t.priority(a)) })
	}
	// Heartbeats alone may use up a tiny budget, so each takes something small along.
	stowaway := t.now-l.sentAt >= heartbeat
	l.due = slices.DeleteFunc(l.due, func(v *view) bool {
		// A bare motion costs little once the packet is paid for.
		rides := v.shown && v.needs&^(needMotion|likeMotion) == 0 && (bar == 0 || len(l.due) <= 4)
		if stowaway && v.cost() <= stowawayBytes && t.pressing(v) {
			rides, stowaway = true, false
		}
		if w.total+len(w.b) < room && (rides || chosen(v)) {
			w.view(v)
		}
		v.needs &^= likeMotion
		v.listed = v.needs != 0
		return !v.listed
	})
	if t.catchingUp(l) {
		l.toldCaughtUp = true
		w.record(recCaughtUp, nil)
	}
	w.finish()
	t.message, l.sentAt = w.b, t.now
}

// catchingUp reports whether the time has come to say that the peer has it all.
func (t *Table) catchingUp(l *link) bool {
	if l.toldCaughtUp || t.resuming() || !l.peer.Hosted() && !l.surveyed() {
		return false
	}
	if l.surveyedAt == 0 {
		l.surveyedAt = t.now + 1
	}
	return !slices.ContainsFunc(l.due, func(v *view) bool { return !v.shown && v.dueAt < l.surveyedAt })
}
