package replica

import (
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
)

const (
	// An update is reflected only if it is for minAudience peers, since it is signed.
	minAudience = 4
	// reflectionCost is about the bytes a second that a reflector spends on each.
	reflectionCost = 400
	// Each probeGap one of the audience is asked to say when the update has come. It
	// has probeTime, and a reflector that fails maxStrikes in a row is dropped.
	probeGap, probeTime, maxStrikes = time.Second, 1500 * time.Millisecond, 2
	// A reflector that is dropped is left for shunTime. A peer that it does not reach
	// is served directly for missTime.
	shunTime, missTime = time.Minute, 10 * time.Second
	// hostWait is the longest that reflections go ahead of a host's update.
	hostWait = 100 * time.Millisecond
)

// relay is this player's use of a reflector.
type relay struct {
	// session tells this table's signatures from those of any before it.
	session uint64
	via     *link
	// slots are the peers that the reflector knows by number.
	slots []*link
	// probed has been asked about the update with a stamp, at a time.
	probed     *link
	probeStamp int64
	probedAt   time.Duration
	probes     int
	strikes    int
	// promised is the bytes that this member has taken on for others since the last Flush.
	promised int
}

// reflect has a well-connected peer pass on the updates that the upload cannot bear.
func (t *Table) reflect() {
	r := &t.relay
	r.promised = 0
	if r.probed != nil && t.now-r.probedAt > probeTime {
		t.miss(r.probed)
		if r.strikes++; r.strikes >= maxStrikes {
			t.shun(shunTime)
		}
	}
	if t.cfg.Signer == nil || t.cfg.Self.Hosted() || t.budget.rate == 0 {
		return
	}
	if t.avatar != nil {
		t.reflectEntity(t.avatar)
	}
	for _, e := range t.borrowed {
		t.reflectEntity(e)
	}
}

func (t *Table) reflectEntity(e *entity) {
	var audience []*view
	urgent := 0
	for _, v := range e.views {
		switch l := v.link; {
		case l.peer.Hosted():
			if v.needs&needMotion != 0 && t.now-v.dueAt > hostWait && t.roomOn(l) > 0 {
				return
			}
		case v.shown && !l.free && v.needs&(needMotion|likeMotion) != 0 && t.now >= l.missedUntil:
			if audience = append(audience, v); v.needs&needMotion != 0 {
				urgent++
			}
		}
	}
	direct := float64(urgent * (packetCost + motionCost))
	if urgent < minAudience || direct <= t.budget.credit && !t.short() {
		return
	}
	if direct > t.budget.credit {
		t.budget.shortAt = t.now
	}
	if via := t.reflector(len(audience)); via != nil && t.budget.credit > 0 && t.roomOn(via) > 0 {
		t.handOn(e, slices.DeleteFunc(audience, func(v *view) bool { return v.link == via }))
	}
}

// reflector keeps to the one in use, or chooses by spare upload and by nearness,
// since a near one is likely to be linked with the same peers.
func (t *Table) reflector(audience int) *link {
	r, need := &t.relay, float64(audience*reflectionCost)
	if r.via != nil {
		return r.via
	}
	best := 0.0
	for _, l := range t.order {
		if l.spare < need || t.now < l.shunnedUntil {
			continue
		}
		if score := min(l.spare, 8*need) / (reckon.Distance(l.focus.Position, t.focus.Position) + t.rules.Detail); score > best {
			best, r.via = score, l
		}
	}
	return r.via
}

func (t *Table) handOn(e *entity, audience []*view) {
	r, stamp := &t.relay, t.now.Milliseconds()
	leapt := slices.ContainsFunc(audience, func(v *view) bool { return v.leapt })
	course := e.watch.Course
	if e.watch.Veering {
		course.Rotation = reckon.Heading(course.Velocity)
	}
	motion := wire.Buffer(nil).Course(&course, leapt)
	state := (&wire.Reader{Rest: motion}).Course()
	update := append(wire.Buffer(nil).Uint(uint64(stamp)).Text(e.id.Maker.Group).Uint(e.id.Serial).Uint(e.term), motion...)
	var slots slotSet
	audience = slices.DeleteFunc(audience, func(v *view) bool { return !t.enrol(v.link, &slots) })
	for _, v := range audience {
		v.course, v.sentAt, v.leapt, v.reflected = state.Course(), t.now, false, true
		v.needs &^= needMotion | likeMotion
		v.link.reflectedTo = true
		t.stats.Sent++
	}
	signature := t.cfg.Signer.Sign(t.signable(r.session, update))
	r.via.post(recReflect, t.scratch().Bytes(update).Bytes(signature).Bytes(slots))
	if r.probed == nil && t.now-r.probedAt >= probeGap && len(audience) > 0 {
		r.probes++
		r.probed, r.probeStamp, r.probedAt = audience[r.probes%len(audience)].link, stamp, t.now
		r.probed.post(recProbe, t.scratch().Uint(uint64(stamp)))
	}
}

// enrol adds a peer's slot to a set, telling the reflector of it if it is new.
func (t *Table) enrol(l *link, set *slotSet) bool {
	r := &t.relay
	slot := slices.Index(r.slots, l)
	if slot < 0 {
		if slot = slices.Index(r.slots, nil); slot < 0 {
			if slot = len(r.slots); slot >= maxAudience {
				return false
			}
			r.slots = append(r.slots, nil)
		}
		r.slots[slot] = l
		r.via.post(recAudience, t.scratch().Uint(uint64(slot)).Text(l.peer.Node))
	}
	set.add(slot)
	return true
}

// miss goes back to telling a peer directly.
func (t *Table) miss(l *link) {
	if l.missedUntil = t.now + missTime; t.relay.probed == l {
		t.relay.probed = nil
	}
	t.repeat(l, needMotion)
}

// repeat has what was reflected to a peer go to it directly too.
func (t *Table) repeat(l *link, how needs) {
	for _, v := range l.viewList {
		if v.reflected {
			t.want(v, how)
		}
	}
}

func (t *Table) shun(d time.Duration) {
	r := &t.relay
	r.via.shunnedUntil = t.now + d
	for _, l := range r.slots {
		if l != nil {
			l.missedUntil = 0
			t.repeat(l, needMotion)
		}
	}
	*r = relay{session: r.session, probes: r.probes}
}

// dropReflector forgets a link that has ended, as a reflector or as its audience.
func (t *Table) dropReflector(l *link) {
	r := &t.relay
	if slot := slices.Index(r.slots, l); slot >= 0 {
		r.slots[slot] = nil
	}
	if r.probed == l {
		r.probed = nil
	}
	if r.via == l {
		t.shun(0)
	}
}

func (t *Table) hearMissed(l *link, set slotSet) {
	r := &t.relay
	if l != r.via {
		return
	}
	missed, all := 0, 0
	for slot, peer := range r.slots {
		if peer == nil {
			continue
		}
		if set.has(slot) {
			t.miss(peer)
		}
		if all++; t.now < peer.missedUntil {
			missed++
		}
	}
	if 2*missed > all {
		t.shun(missTime)
	}
}
