package replica

import (
	"maps"
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

// writer makes one tick's message to a peer, or several if one would be too long.
type writer struct {
	t     *Table
	l     *link
	send  seat.Send
	b     wire.Buffer
	total int
}

// spill leaves room for the longest record.
func (w *writer) spill() {
	if w.l.caused.Spend(recordEffort); len(w.b) > seat.MaxMessage-4*MaxLook {
		w.finish()
		w.b = w.b[:0].Uint(0)
	}
}

func (w *writer) finish() {
	size := len(w.b) + packetCost
	if w.total += size; !w.t.cfg.Lockstep {
		w.l.sent += int64(size)
		w.l.caused.Spend(float64(size))
	}
	if !w.l.free {
		w.t.budget.spend(size)
	}
	w.send(w.l.peer, w.b)
}

func (w *writer) record(kind byte, body []byte) {
	w.b = w.b.Record(kind, body)
	w.spill()
}

// preamble writes all that is not about one view.
func (w *writer) preamble() {
	t, l := w.t, w.l
	if !t.cfg.Lockstep {
		if owed := l.received - l.acknowledged; owed >= ackBytes/4 {
			l.acknowledged = l.received
			w.record(recAck, t.scratch().Uint(uint64(owed)))
		}
		if l.echoDue() {
			l.echoed, l.echoedLag = true, l.lag()
			w.record(recEcho, t.scratch().Int(l.lag().Round(time.Millisecond).Milliseconds()))
		}
	}
	t.advertise(l)
	t.rideFocus(l)
	for r := (wire.Reader{Rest: l.outbox}); len(r.Rest) > 0; {
		w.record(r.Byte(), r.Bytes(seat.MaxMessage))
	}
	for _, handle := range l.hides {
		w.record(recHide, t.scratch().Uint(handle))
	}
	l.spareHandles = append(l.spareHandles, l.hides...)
	l.outbox, l.hides, l.urgent, l.greeted = nil, nil, false, true
}

func (w *writer) view(v *view) {
	t, e := w.t, v.entity
	if !v.shown {
		w.introduce(v)
	}
	if v.needs&needForm != 0 && (t.now >= v.reformAt || t.cfg.Lockstep || t.cfg.Self.Hosted()) {
		v.needs, v.reformAt = v.needs&^needForm, t.now+formGap
		w.record(recForm, appendForm(t.scratch().Uint(v.handle), e.form))
	}
	// Removals go first, so that the peer never has too many.
	for _, set := range [...]bool{false, true} {
		for _, c := range v.fields {
			if value := e.fields[c.name]; (value != nil) == set {
				w.record(recField, appendField(t.scratch().Uint(v.handle), c.name, value))
			}
		}
	}
	if v.needs&needOwner != 0 {
		w.record(recOwner, t.scratch().Uint(v.handle).Text(e.borrower).Uint(e.term))
	}
	if v.needs&(needMotion|likeMotion) != 0 {
		w.motion(v)
	}
	if v.needs&needLease != 0 {
		w.b = t.appendLease(w.b, v)
	}
	v.needs, v.fields, v.shown = v.needs&needForm, nil, true
	w.spill()
}

// introduce gives an entity a handle, and marks all of it as needed.
func (w *writer) introduce(v *view) {
	t, l, e := w.t, w.l, v.entity
	if n := len(l.spareHandles); n > 0 {
		v.handle, l.spareHandles = l.spareHandles[n-1], l.spareHandles[:n-1]
	} else {
		v.handle = l.handles
		l.handles++
	}
	v.needs = v.needs&needLease | needMotion
	if !e.made {
		w.record(recTrack, t.scratch().Uint(v.handle).Text(e.id.Maker.Group).Uint(e.id.Serial).Uint(e.term))
		return
	}
	l.showAt = t.now + formGap
	if body, like := t.scratch().Uint(v.handle).Uint(e.id.Serial), l.looksOut.find(e.form); like >= 0 {
		w.record(recShowLike, body.Uint(uint64(like)))
	} else {
		l.looksOut.add(e.form)
		w.record(recShow, appendForm(body, e.form))
	}
	for _, name := range slices.Sorted(maps.Keys(e.fields)) {
		v.fields = append(v.fields, change{name: name})
	}
	if e.borrower != "" {
		v.needs |= needOwner
	}
}

// A character's motion is rough if it goes at roughSpeed metres a second, and its
// last lasted less than roughLife: a steady walk is worth saying exactly.
const roughSpeed, roughLife = 1.0, 3 * time.Second

func (w *writer) motion(v *view) {
	t, e := w.t, v.entity
	course := &e.watch.Course
	style := wire.Style{
		Leap: v.leapt, Along: e.watch.Veering,
		Rough: v.shown && e.form.Character && v.needs&needOwner == 0 && !t.cfg.Lockstep && course.Spin == vec{} &&
			t.now-v.sentAt < roughLife && reckon.Length(course.Velocity) >= roughSpeed,
	}
	w.b = w.b.Motion(v.handle, &v.base, w.l.stampOut, course, style)
	v.course, v.sentAt, v.leapt, v.reflected = v.base.Course(), t.now, false, false
	w.l.moving = w.l.moving || !v.course.Resting()
	t.stats.Sent++
}
