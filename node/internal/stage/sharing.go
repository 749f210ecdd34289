package stage

import (
	"maps"
	"slices"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/trail"
	"paranode/npl"
	"paranode/world"
)

// sharing is the stage's part in the world's entities.
type sharing struct {
	// things are the global objects, made here or elsewhere.
	things     map[replica.ID]*thing
	lastSerial uint64
	// pending are those that publish has to look at: they have changed, or are moving.
	pending []*thing
	// epoch is the time on the world's clock at which the scene's read zero.
	epoch float64
	// sounding are those made or borrowed here that have played a sound.
	sounding map[*thing]struct{}

	ghosts ghosts
	fields fieldShelf
	crowds crowdFigures
}

// shared is what a thing has if it is global, or has fields or their handlers.
type shared struct {
	// id is zero unless it is global.
	id replica.ID
	// foreign says that another member made it. One that this member made is
	// published while the world's table has it.
	foreign, published bool
	// owner moves it, while it is in the table.
	owner seat.ID
	// borrower is the player to whom it was last lent from here.
	borrower string
	// listed says that it is in sharing.pending, and restyled that its description
	// may not be the look that was last given to the table.
	listed, restyled bool
	look             []byte
	// essence is a foreign thing's, as its maker gave it. seat is what its owner last said.
	essence form.Essence
	seat    form.Seating
	trail   trail.Trail
	sounds  []sharedSound
	// talk is the line of talk in its bubble, which is no part of its description.
	talk string
	// tamer bounds what players make of it.
	tamer form.Tamer

	// fields are those of a thing that was made here. The table has the rest.
	fields           map[string]sharedField
	onField, onOwner *npl.Handler
	// fieldBytes is what the scene has reserved for a foreign thing's fields.
	fieldBytes int64
	// troubled says that the log has been told why it cannot be published.
	troubled bool
	// dis is nil until an exercise knows of it.
	dis *disRole
}

func (t *thing) shared() *shared {
	if t == nil || t.more == nil {
		return nil
	}
	return t.more.shared
}

func (e *shared) global() bool { return e != nil && e.id != replica.ID{} }

// share gives a thing its shared record if it has none.
func (s *Stage) share(t *thing) (*shared, error) {
	if err := s.detail(t); err != nil || t.more.shared != nil {
		return t.shared(), err
	}
	if err := s.scene.Reserve(entityBytes); err != nil {
		return nil, err
	}
	t.more.shared = &shared{}
	return t.more.shared, nil
}

// unshare is for a thing that is being removed.
func (s *Stage) unshare(t *thing) {
	e := t.shared()
	if e == nil {
		return
	}
	s.makeLocal(t)
	e.onField.Release()
	e.onOwner.Release()
	for name, f := range e.fields {
		s.giveBack(f.weigh(name))
	}
	s.giveBack(entityBytes + weighLook(e.look) + e.fieldBytes)
	delete(s.sharing.sounding, t)
	delete(s.sharing.ghosts.riders, t)
}

// makeGlobal gives a thing that has a shared record its name in the world.
func (s *Stage) makeGlobal(t *thing, id replica.ID) {
	t.more.shared.id, s.sharing.things[id] = id, t
	t.object.Track(true)
	s.restyled(t)
}

func (s *Stage) makeLocal(t *thing) {
	if e := t.shared(); e.global() {
		s.withdraw(t)
		delete(s.sharing.things, e.id)
		e.id, s.sharing.ghosts.reseat = replica.ID{}, true
		t.object.Track(s.saving.on)
		s.unsaved(t, objectDue)
	}
}

// startSharing is called once the member exists, before any script runs.
func (s *Stage) startSharing() error {
	s.sharing.things, s.sharing.sounding = map[replica.ID]*thing{}, map[*thing]struct{}{}
	s.sharing.ghosts.riders = map[*thing]struct{}{}
	if !s.cfg.Player {
		s.sharing.fields = fieldShelf{of: map[ownName]shelvedFields{}, unsaved: map[string]struct{}{}, recorded: map[ownName]bool{}}
		return nil
	}
	_, err := s.share(s.player)
	if err == nil {
		s.makeGlobal(s.player, replica.Avatar(s.member.Self().Node))
	}
	return err
}

// sharingDue reports whether a script has changed something that is not yet
// published, or has yet to hear of the ghosts or of what a restore has left.
func (s *Stage) sharingDue() bool {
	return s.used && len(s.sharing.pending) > 0 || s.restored.waiting || s.sharing.ghosts.count > 0 && s.listenersChanged()
}

// owns reports whether this group may change a thing: whether it is no ghost.
func (s *Stage) owns(t *thing) bool {
	return t.object == nil || t.object.Role() == world.Own || s.guided(t)
}

// mine reads self as an object that this group may change.
func (c call) mine() *thing {
	t := c.movable()
	c.restyled(t)
	return t
}

// movable is mine for a call that leaves the description as it is.
func (c call) movable() *thing { return c.owned(c.me()) }

func (c call) owned(t *thing) *thing {
	if e := t.shared(); !c.owns(t) && e.foreign {
		c.fail("%s is a ghost, owned by %s: only its owner can change it", t, e.owner)
	} else if !c.owns(t) {
		c.fail("%s is a ghost while it is owned by %s: take it back with Reclaim", t, e.owner)
	}
	return t
}

// ownerOf is the peer ID of the node that moves a thing.
func (s *Stage) ownerOf(t *thing) string {
	if e := t.shared(); e != nil && !s.owns(t) {
		return e.owner.Node
	}
	return s.cfg.Owner
}

// heed asks for an object's events on behalf of its behaviour, whatever
// handlers scripts give or take away.
func (s *Stage) heed(t *thing, kind world.EventKind) {
	t.object.Listen(kind, t.handler(kind) != nil || s.behaviorHears(t, kind) || kind == world.Collision && t.outside())
}

// keepTime follows the world's clock, on which the times of effects travel. It
// ignores a small drift, so that the same effect is described by the same bytes.
func (s *Stage) keepTime() {
	epoch := s.member.Commons.Time(s.now).Seconds() - s.scene.Time()
	drift := max(epoch-s.sharing.epoch, s.sharing.epoch-epoch)
	if drift > clockDrift {
		s.sharing.epoch = epoch
	}
	if drift <= clockLeap {
		return
	}
	for _, t := range slices.SortedFunc(maps.Values(s.sharing.things), olderThing) {
		if e := t.shared(); t.valid() && e.foreign {
			s.reformGhost(e.id)
		} else {
			s.restyled(t)
		}
	}
}

func (s *Stage) sharingNotice(text string) {
	if log := s.cfg.Presence.Log; log != nil {
		log(text)
	}
}
