package stage

import (
	"time"

	"paranode/node/internal/stage/saved"
	"paranode/world"
)

// restored is what a Restore leaves to be settled once the scripts run.
type restored struct {
	// waiting says that something here is, and since when.
	waiting bool
	since   time.Duration
	// Until the first tick: the IDs that top levels' objects had, who owned the global
	// ones, and the handles of objects that are gone.
	promised map[promise]world.ID
	owned    []formerOwner
	husks    map[world.ID]*thing

	// awaited are the ghosts whose entities have yet to come.
	awaited map[*thing]struct{}
	// strays are tiles' objects, by where they were, and unnamed finds those with no name.
	strays  map[*thing]saved.TilePlace
	unnamed map[saved.TilePlace]*thing
}

type formerOwner struct {
	thing *thing
	node  string
	lent  bool
}

func newRestored(now time.Duration) restored {
	return restored{
		waiting: true, since: now, promised: map[promise]world.ID{},
		awaited: map[*thing]struct{}{}, strays: map[*thing]saved.TilePlace{}, unnamed: map[saved.TilePlace]*thing{},
	}
}

// forget is for a thing that is being removed.
func (r *restored) forget(t *thing) {
	if r.waiting {
		delete(r.awaited, t)
		r.dropStray(t)
	}
}

// resumeLoans has what was lent be a ghost again before any script looks, if the table
// has kept the loan.
func (s *Stage) resumeLoans() {
	for _, was := range s.restored.owned {
		if e := was.thing.shared(); was.lent && s.publishThing(was.thing) == nil && e.published {
			e.borrower = was.node
			s.followOwner(was.thing)
		}
	}
}

// tendRestored is part of each tick.
func (s *Stage) tendRestored() {
	r := &s.restored
	if r.husks = nil; !r.waiting {
		return
	}
	s.breakPromises()
	for _, was := range r.owned {
		if t := was.thing; t.shared().global() && s.ownerOf(t) != was.node {
			s.unsaved(t, objectDue)
			s.tellOwner(t)
		}
	}
	r.owned = nil
	if s.now-r.since >= ghostPatience {
		s.giveUpGhosts()
	}
	if s.now-r.since >= tilePatience {
		s.settleStrays()
	}
	if len(r.awaited)+len(r.strays) == 0 {
		*r = restored{}
	}
}
