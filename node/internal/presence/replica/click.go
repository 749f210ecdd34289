package replica

import (
	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
)

// Click tells the hosted group that made a ghost that this player has clicked it,
// so far from its position. One that cannot go now is dropped.
func (t *Table) Click(id ID, offset vec) {
	if e := t.find(id); e != nil && id.Maker.Hosted() && e.feed != nil && !e.feed.link.choked() {
		e.feed.link.post(recClick, t.scratch().Uint(id.Serial).Point(reckon.Clamp(offset, maxSize), 1))
	}
}

// hearClick takes only those on what the player has been shown.
func (t *Table) hearClick(l *link, r *wire.Reader) {
	e, offset := t.mine(r.Any()), reckon.Clamp(r.Point(1), maxSize)
	if r.Err == nil && t.cfg.Self.Hosted() && !l.peer.Hosted() && l.views[e] != nil && t.allows(l, &l.clicks, 1, clickRate, clickBurst) {
		t.events = append(t.events, Event{Kind: Clicked, Entity: e.id, By: l.peer.Node, Offset: offset})
	}
}
