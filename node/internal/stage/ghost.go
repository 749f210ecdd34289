package stage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/form"
	"paranode/world"
)

// ghosts is what the stage knows of others' entities, besides their things.
type ghosts struct {
	// count is of the things that others made, and borrowed those of them that are owned here.
	count    int
	borrowed []*thing
	// players are those who have an avatar in the table.
	players []*knownPlayer
	// riders are the ghosts whose owners give them seats. reseat says that a mount may
	// have come or gone.
	riders map[*thing]struct{}
	reseat bool
	// unfit found no room. noticed are the kinds of trouble that have been reported.
	unfit   []replica.ID
	noticed struct{ room, look, field bool }
	// listeners are the neurons whose onappear has been told of every ghost.
	listeners []string
}

// takeGhosts makes, changes, moves and removes ghosts, before the step.
func (s *Stage) takeGhosts() {
	table := s.member.Entities
	s.keepTime()
	s.tellOfGhosts()
	table.Advance(s.now, func(id replica.ID, m replica.Motion) {
		if t := s.sharing.things[id]; t != nil && !s.owns(t) {
			s.placeGhost(t, m)
		}
	})
	for _, event := range table.Events() {
		s.takeEntityEvent(event)
	}
	s.watchPlayers()
	s.retryUnfit()
	s.reseatGhosts()
}

func (s *Stage) takeEntityEvent(event replica.Event) {
	id := event.Entity
	switch t := s.sharing.things[id]; {
	case event.Kind == replica.CrowdsChanged:
		s.showCrowds()
	case event.Kind == replica.Reformed && t != nil && !t.shared().foreign:
		s.adoptTrim(t)
	case event.Kind == replica.Appeared || event.Kind == replica.Reformed:
		s.reformGhost(id)
	case event.Kind == replica.Speeding:
		s.tellSpeeding(id, t)
	case t == nil:
	case event.Kind == replica.Vanished:
		s.dropGhost(t)
	case event.Kind == replica.Handed:
		s.takeOwner(t)
	case event.Kind == replica.Clicked:
		s.takeClick(t, event)
	case event.Kind == replica.FieldSet:
		s.takeField(t, event.Field)
	case event.Kind == replica.FieldRefused:
		s.noticeOnce(&s.sharing.ghosts.noticed.field, "field %.80q of %s was not set: its maker refused: it must be open, and have room", event.Field, t)
	}
}

// reformGhost makes or changes the thing for another's entity, as the table has it now.
func (s *Stage) reformGhost(id replica.ID) {
	entity, known := s.member.Entities.Get(id)
	t, g := s.sharing.things[id], &s.sharing.ghosts
	if !known || t != nil && !t.shared().foreign || id.Maker.Hosted() && id.Maker.Group == s.member.Self().Group {
		return
	}
	d, err := form.Read(entity.Look)
	if err != nil {
		s.noticeOnce(&g.noticed.look, "an object of %s is not shown as it is: %v", entity.Owner, err)
		return
	}
	e := t.shared()
	if e == nil {
		e = &shared{id: id, foreign: true, owner: entity.Owner}
	}
	if !id.Maker.Hosted() {
		nick, entered := s.meetPlayer(id.Maker.Node)
		if !entered || id.Serial != 0 {
			return
		}
		s.tameWords(&d.Trim, &form.Trim{}, id.Maker.Node)
		e.tamer.Avatar(&d, e.id.Maker.Node, nick)
	}
	switch {
	case t == nil:
		err = s.addGhost(e, &d, entity.Motion)
	case t.name() != d.Essence.Name:
		// Its maker has started afresh, and given the serial to something else.
		s.dropGhost(t)
		s.reformGhost(id)
	default:
		if err = s.changeGhost(t, &d, entity.Motion); err == nil && s.isAwaited(t) {
			err = s.greetGhost(t, entity.Motion)
		}
	}
	if err != nil {
		s.noticeOnce(&g.noticed.room, "some shared objects are not shown: %v", s.explain(err))
		if t == nil && errors.Is(err, world.ErrNoRoom) {
			g.unfit = append(g.unfit, id)
		}
	}
}

func (s *Stage) addGhost(e *shared, d *form.Description, m replica.Motion) error {
	// With room for its effects and its working state, which nothing refuses later.
	need := weigh(d.Essence.Name) + entityBytes + 2*stateBytes + int64(len(d.Trim.Text)+len(d.Trim.Bubble)) + s.weighGhostFields(e.id)
	if err := s.scene.Reserve(need); err != nil {
		return err
	}
	s.giveBack(need)
	t, err := s.add(world.Body{}, d.Essence.Name)
	if err != nil {
		return err
	}
	if _, err = s.share(t); err == nil {
		t.more.shared = e
		t.object.SetRole(s.ghostRole(e))
		t.object.Place(world.Motion(m))
		s.makeGlobal(t, e.id)
		err = cmp.Or(s.countGhostFields(e), s.changeGhost(t, d, m))
	}
	if err != nil {
		s.remove(t)
		return err
	}
	s.scene.Enter(t.object)
	s.sharing.ghosts.count++
	s.sharing.ghosts.reseat = true
	s.proclaim("onappear", s.ghostNews(t)...)
	s.takeOwner(t)
	return nil
}

func (s *Stage) ghostRole(e *shared) world.Role {
	if !s.cfg.Player && !e.id.Maker.Hosted() {
		return world.Visitor
	}
	return world.Ghost
}

// changeGhost leaves the trim and the seat of a borrowed thing, for which what
// the maker says is only an echo.
func (s *Stage) changeGhost(t *thing, d *form.Description, m replica.Motion) error {
	e := t.shared()
	if d.Essence != e.essence || !t.object.Entered() {
		if err := s.takeEssence(t, d.Essence); err != nil {
			return err
		}
	}
	if s.owns(t) {
		d.Trim = s.trimOf(t)
	} else {
		s.takeSeat(t, d.Seat, m)
	}
	return s.takeTrim(t, d.Essence.Model, &d.Trim)
}

func (s *Stage) dropGhost(t *thing) {
	if g := &s.sharing.ghosts; t.shared().foreign {
		s.proclaim("ondisappear", s.ghostNews(t)...)
		g.count, g.borrowed = g.count-1, slices.DeleteFunc(g.borrowed, func(other *thing) bool { return other == t })
		s.remove(t)
	}
}

// retryUnfit tries once a second, until one still does not fit.
func (s *Stage) retryUnfit() {
	g := &s.sharing.ghosts
	if s.ticks%world.TickRate != 0 || len(g.unfit) == 0 {
		return
	}
	listed := map[replica.ID]bool{}
	waiting := slices.DeleteFunc(g.unfit, func(id replica.ID) bool {
		_, known := s.member.Entities.Get(id)
		again := listed[id]
		listed[id] = true
		return again || !known || s.sharing.things[id] != nil
	})
	for g.unfit = nil; len(waiting) > 0 && len(g.unfit) == 0; waiting = waiting[1:] {
		s.reformGhost(waiting[0])
	}
	g.unfit = append(waiting, g.unfit...)
}

func (s *Stage) noticeOnce(noticed *bool, format string, args ...any) {
	if !*noticed {
		*noticed = true
		s.sharingNotice(fmt.Sprintf(format, args...))
	}
}
