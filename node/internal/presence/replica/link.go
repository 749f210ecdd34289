package replica

import (
	"slices"
	"time"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/replica/wire"
	"paranode/node/internal/presence/seat"
)

// link is the conversation with one peer.
type link struct {
	peer seat.ID
	// free says that the peer is on this node, and costs no upload.
	free     bool
	linkedAt time.Duration
	clock
	window

	// What this member tells the peer.
	greeted, toldCaughtUp bool
	sentAt, showAt        time.Duration
	views                 map[*entity]*view
	viewList, due         []*view
	// hides are handles that the peer has yet to be told are free.
	hides, spareHandles []uint64
	handles             uint64
	looksOut            looks
	// outbox has records that go whatever the window and the budget say.
	outbox wire.Buffer
	// urgent has a message go this tick. paid says that the ration has counted its packet.
	urgent, paid bool
	// moving says that the peer may have a ghost that moves.
	moving     bool
	told       toldFocus
	toldCrowds toldCrowds
	loans      int
	// written and caused keep a player within what the peer allows it.
	written, caused ration.Bucket
	outlook
	circle
	relayLink

	// What the peer tells this member.
	heardAt                 time.Duration
	heard, silent, caughtUp bool
	barred                  bool
	// lasting says that it keeps records, handingOver that it has said that it will go on
	// elsewhere, and stalled that its ghosts have been halted.
	lasting, handingOver, stalled bool
	feeds                         []*feed
	fed                           map[ID]*feed
	own                           *feed // a player's avatar
	describing                    *description
	crowds                        []Crowd
	looksIn                       looks
	// These ration what it makes this member do.
	effort, forms, proposals, writes, clicks, signed, asks, relayed, leaps ration.Bucket
}

// Link starts a conversation with a member whose seat has been verified. Until
// Unlink, messages pass both ways whole and in order.
func (t *Table) Link(now time.Duration, peer seat.ID) {
	name := peer.Name()
	if name == t.cfg.Self.Name() {
		return
	}
	if old := t.links[name]; old != nil {
		t.Unlink(now, old.peer)
	}
	t.now = max(t.now, now)
	l := &link{
		peer: peer, free: peer.Node == t.cfg.Self.Node, linkedAt: now, heardAt: now,
		views: map[*entity]*view{}, fed: map[ID]*feed{},
	}
	t.links[name], t.order = l, append(t.order, l)
	l.resurvey()
	if t.book != nil {
		l.post(recLasting, nil)
	}
	t.repeatWarps(l)
	if peer.Hosted() {
		t.awaitDescriptions(name)
		for _, c := range t.interest.cells {
			for _, e := range c.entities {
				t.show(l, e)
			}
		}
	}
	for _, e := range t.lent {
		if seat.Player(e.borrower) == peer {
			l.loans++
			t.want(t.show(l, e), needLease)
		}
	}
}

// Unlink ends it. The member's ghosts stay until they time out, and loans until their
// leases do.
func (t *Table) Unlink(now time.Duration, peer seat.ID) {
	l := t.linkTo(peer)
	if l == nil {
		return
	}
	t.now = max(t.now, now)
	for _, f := range l.feeds {
		if f != nil {
			t.orphan(f, l.heardAt+l.patience())
		}
	}
	for len(l.viewList) > 0 {
		t.hide(l.viewList[len(l.viewList)-1])
	}
	t.noticeCrowds(l)
	t.dismiss(l)
	t.dropReflector(l)
	delete(t.links, peer.Name())
	t.order = without(t.order, l)
	if t.cfg.Lockstep && !peer.Hosted() {
		t.Recall(peer.Node)
	}
}

func (t *Table) linkTo(peer seat.ID) *link {
	if l := t.links[peer.Name()]; l != nil && l.peer == peer {
		return l
	}
	return nil
}

// CaughtUp reports whether a linked host has sent all that was of interest when
// the link began.
func (t *Table) CaughtUp(host seat.ID) bool {
	l := t.linkTo(host)
	return l != nil && l.caughtUp
}

// avatar is the peer's, if it has shown it.
func (l *link) avatar() *entity {
	if l.own != nil && l.own.entity != nil && l.own.entity.present {
		return l.own.entity
	}
	return nil
}

// post queues a record for the next Flush.
func (l *link) post(kind byte, body []byte) {
	l.outbox, l.urgent = l.outbox.Record(kind, body), true
}

// choked reports whether the peer has so much waiting that no more should be added.
func (l *link) choked() bool { return len(l.outbox)+l.unacked() > maxOutbox }

// expire ends the ghosts of those who are silent or gone.
func (t *Table) expire() {
	if t.cfg.Lockstep {
		return
	}
	for _, l := range t.order {
		if t.stall(l); !l.silent && t.now-l.heardAt > l.patience() {
			l.silent = true
			t.noticeCrowds(l)
			for _, f := range l.feeds {
				switch {
				case f == nil:
				case f.entity != nil:
					t.vanish(f.entity)
				case t.entities[f.id] != nil:
					t.unsteer(t.entities[f.id], f)
				}
			}
		}
	}
	t.dropOrphans(func(e *entity) bool { return t.now >= e.expires })
}

func (t *Table) dropOrphans(doomed func(*entity) bool) {
	t.orphans = slices.DeleteFunc(t.orphans, func(e *entity) bool {
		if e.feed == nil && t.entities[e.id] == e {
			if !doomed(e) {
				return false
			}
			t.drop(e)
		}
		e.orphaned = false
		return true
	})
}
