package replica

import (
	"fmt"

	"paranode/node/internal/presence/seat"
)

// ghostWeight weighs the ghosts. Avatars have room of their own, so that players cannot
// crowd out what hosts make, nor hosts the players.
type ghostWeight struct{ things, avatars int }

// pool gives the weight that a ghost counts towards, and its limit.
func (t *Table) pool(e *entity) (weight *int, limit int) {
	weight, limit = &t.weight.things, maxThingWeight
	if !e.id.Maker.Hosted() {
		weight, limit = &t.weight.avatars, maxAvatarWeight
	}
	if t.cfg.Self.Hosted() {
		limit *= hostRoom
	}
	return weight, limit
}

// reweigh reports whether there is room for a ghost at a new weight.
func (t *Table) reweigh(e *entity, weight int) bool {
	all, limit := t.pool(e)
	grown := weight - e.weight
	*all, e.weight = *all+grown, weight
	return grown <= 0 || *all <= limit
}

// keep weighs a ghost that its maker has just spoken of, and leaves it out if there
// is no room. That is no fault of the maker's, who cannot know what else is held.
func (t *Table) keep(e *entity) error {
	if h := t.holdings[e.id.Maker]; h.count > 2*maxMade || h.bytes > 2*maxMadeBytes {
		t.drop(e)
		return fmt.Errorf("it has this member hold %d entities of %d bytes, which is too much", h.count, h.bytes)
	}
	if t.reweigh(e, entityWeight+e.bytes+fieldWeight*len(e.fields)) {
		return nil
	}
	e.feed.omitted = true
	t.drop(e)
	if t.stats.Omitted++; t.stats.Omitted > maxOmitted && e.id.Maker.Hosted() {
		return fmt.Errorf("it shows more entities when there is no room for %d", maxOmitted)
	}
	return nil
}

// Bar keeps a linked player's avatar from appearing, or lets it again. An onlooker
// has none, whatever it says.
func (t *Table) Bar(player seat.ID, barred bool) {
	l := t.linkTo(player)
	if l == nil {
		return
	}
	if l.barred = barred; !barred && !l.silent {
		t.revive(l)
	} else if avatar := l.avatar(); avatar != nil {
		t.vanish(avatar)
	}
}
