package replica

import (
	"crypto/rand"
	"encoding/binary"
	"math"
	"time"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

const (
	// ampleSpare is what a member with no limit advertises, in bytes a second.
	ampleSpare = 1 << 24
	// A reflected update is taken only within reflectionLife of its stamp.
	reflectionLife = 2 * time.Second
)

// relayLink is a link's part in reflection.
type relayLink struct {
	// spare is the upload that the peer has advertised, and toldSpare this member's.
	spare, toldSpare          float64
	shunnedUntil, missedUntil time.Duration
	reflectedTo               bool
	// audience has the nodes that the peer has this member reflect to, by slot.
	audience []string
	// session is in the peer's signatures, or is zero. witnessed is the stamp of the
	// last of its updates to be reflected here, and awaited the one that it asks about.
	session            uint64
	witnessed, awaited int64
}

// slotSet has a bit for each slot.
type slotSet []byte

func (s *slotSet) add(slot int) {
	for len(*s) <= slot/8 {
		*s = append(*s, 0)
	}
	(*s)[slot/8] |= 1 << (slot % 8)
}

func (s slotSet) has(slot int) bool { return slot/8 < len(s) && s[slot/8]&(1<<(slot%8)) != 0 }

// newSession is random since a player's clock starts again with each visit, so that
// stamps alone would let an old visit's updates be replayed. It changes no outcome.
func newSession() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:]) | 1<<63
}

func (t *Table) signable(session uint64, update []byte) []byte {
	return append(wire.Buffer("paranode reflected motion 1").Text(t.cfg.World).Uint(session), update...)
}

func (t *Table) reflects(l *link) bool {
	return t.cfg.Signer != nil && !t.cfg.Lockstep && !t.cfg.Self.Hosted() && !l.peer.Hosted()
}

// advertise adds what reflection needs to a message that is going anyway.
func (t *Table) advertise(l *link) {
	if !t.reflects(l) {
		return
	}
	if t.relay.session == 0 {
		t.relay.session = newSession()
	}
	if !l.greeted {
		l.post(recSession, t.scratch().Uint(t.relay.session))
	}
	spare := float64(ampleSpare)
	if b := &t.budget; t.short() {
		spare = 0
	} else if b.rate > 0 {
		spare = math.Floor(min(max(b.rate-b.used, 0), spare))
	}
	if spare > 2*l.toldSpare || 2*spare < l.toldSpare {
		l.toldSpare = spare
		l.post(recSpare, t.scratch().Uint(uint64(spare)))
	}
	if l.reflectedTo {
		l.reflectedTo = false
		t.repeat(l, likeMotion)
	}
}

func (t *Table) hearRelay(l *link, kind byte, r *wire.Reader) {
	if !t.reflects(l) {
		return
	}
	switch kind {
	case recSession:
		l.session = r.Any()
	case recSpare:
		l.spare = float64(min(r.Any(), ampleSpare))
	case recAudience:
		slot := int(r.Uint(maxAudience - 1))
		for len(l.audience) <= slot {
			l.audience = append(l.audience, "")
		}
		l.audience[slot] = r.Text(maxName)
	case recReflect:
		if update, signature, slots := r.Bytes(maxUpdate), r.Bytes(maxSignature), r.Bytes(maxAudience/8); r.Err == nil {
			t.passOn(l, update, signature, slots)
		}
	case recReflected:
		origin, update, signature := r.Text(maxName), r.Bytes(maxUpdate), r.Bytes(maxSignature)
		if r.Err == nil && !t.hearReflected(l, t.links[seat.Player(origin)], update, signature) {
			t.stats.Refused++
		}
	case recMissed:
		t.hearMissed(l, r.Bytes(maxAudience/8))
	case recProbe:
		l.awaited = int64(r.Uint(maxStamp))
		t.witness(l)
	case recWitness:
		if stamp := int64(r.Uint(maxStamp)); l == t.relay.probed && stamp == t.relay.probeStamp {
			t.relay.probed, t.relay.strikes = nil, 0
		}
	}
}

// passOn reflects an update as far as this member's own upload has room, and tells
// its origin whom it has not reached.
func (t *Table) passOn(origin *link, update, signature []byte, slots slotSet) {
	var missed slotSet
	b := &t.budget
	body := t.scratch().Text(origin.peer.Node).Bytes(update).Bytes(signature)
	if !origin.asks.Take(ration.Of(reflectRate, reflectBurst), origin.heardAt, 1) {
		missed, slots = slots, nil
	}
	served := map[*link]bool{origin: true}
	for slot, node := range origin.audience {
		if !slots.has(slot) {
			continue
		}
		l, size := t.links[seat.Player(node)], len(body)+packetCost
		// A quarter of what may be saved up is kept for this member's own updates.
		afford := b.rate == 0 || b.credit-float64(t.relay.promised+size) > b.rate*burstTime/4
		if l == nil || served[l] || !afford || t.roomOn(l) <= len(l.outbox) ||
			!origin.relayed.Take(ration.Of(relayRate, relayBurst), origin.heardAt, float64(size)) {
			missed.add(slot)
			continue
		}
		l.post(recReflected, body)
		served[l], t.relay.promised = true, t.relay.promised+size
		t.stats.Reflected++
	}
	if len(missed) > 0 && !origin.choked() {
		origin.post(recMissed, t.scratch().Bytes(missed))
	}
}

// hearReflected reports false for a forgery or a replay. An update is only ever of
// an entity that its origin has shown on a link of its own.
func (t *Table) hearReflected(via, origin *link, update, signature []byte) bool {
	if origin == nil || origin.session == 0 {
		return false
	}
	r := wire.Reader{Rest: update}
	stamp := int64(r.Uint(maxStamp))
	id, term := ID{seat.ID{Group: r.Text(maxName)}, r.Any()}, r.Any()
	if !id.Maker.Hosted() {
		id.Maker = origin.peer
	}
	state, f := r.Course(), origin.fed[id]
	if r.Err != nil || (via.heardAt-t.local(origin, stamp)).Abs() > reflectionLife ||
		!via.signed.Take(ration.Of(signedRate, signedBurst), via.heardAt, 1) ||
		!t.cfg.Signer.Verify(origin.peer.Node, t.signable(origin.session, update), signature) {
		return false
	}
	origin.witnessed = max(origin.witnessed, stamp)
	t.witness(origin)
	if f == nil || !f.primed || f.term != term || stamp < f.latest.Stamp {
		return false
	}
	if stamp > f.latest.Stamp { // or it came directly too
		state.Stamp = stamp
		t.update(f, state)
	}
	return true
}

func (t *Table) witness(origin *link) {
	if origin.awaited != 0 && origin.witnessed >= origin.awaited && !origin.choked() {
		origin.post(recWitness, t.scratch().Uint(uint64(origin.awaited)))
		origin.awaited = 0
	}
}
