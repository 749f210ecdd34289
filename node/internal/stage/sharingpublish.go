package stage

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/trail"
	"paranode/world"
)

// restyled notes that something in a thing's description has changed.
func (s *Stage) restyled(t *thing) {
	s.unsaved(t, objectDue)
	if e := t.shared(); e.global() {
		e.restyled = true
		s.toPublish(t)
	}
}

func (s *Stage) toPublish(t *thing) {
	if e := t.shared(); e.global() && !e.listed && (!e.foreign || s.owns(t)) {
		e.listed, s.sharing.pending = true, append(s.sharing.pending, t)
	}
}

// publish reports what has become of the objects that this group owns, and the
// player's focus. While s.present is false the player has no avatar in the world.
func (s *Stage) publish() {
	s.keepTime()
	if s.cfg.Player {
		if s.present != s.player.shared().published {
			s.restyled(s.player)
		}
		s.member.Entities.SetFocus(replica.Focus{Position: s.player.object.Position(), Eye: s.scene.Camera().Eye})
		if !s.present {
			s.returnAll()
		}
	}
	s.noteStirred()
	slices.SortFunc(s.sharing.pending, olderThing)
	s.sharing.pending = slices.DeleteFunc(s.sharing.pending, func(t *thing) bool {
		e := t.shared()
		if e == nil {
			return true // it was deleted
		}
		if err := s.publishThing(t); err != nil {
			s.noticeOnce(&e.troubled, "cannot share %s: %v", t, s.explain(err))
		}
		e.listed = e.global() && e.trail.Moving
		return !e.listed
	})
}

// publishThing brings the table up to date with one thing.
func (s *Stage) publishThing(t *thing) error {
	e, table := t.shared(), s.member.Entities
	switch {
	case !e.global() || e.foreign && !s.owns(t):
		return nil
	case !t.object.Entered() || t == s.player && !s.present:
		s.withdraw(t)
		return nil
	case !e.foreign && !e.published:
		return s.introduce(t)
	}
	if s.owns(t) {
		table.Move(e.id, replica.Motion(e.trail.Follow(t.object, s.scene.Time())))
		if seat := s.seatingOf(t); seat != e.seat {
			e.seat, e.restyled = seat, true
		}
	}
	if !e.restyled {
		return nil
	}
	made, changed, err := s.formOf(t)
	if err == nil && changed {
		err = table.Reform(e.id, made)
	}
	return err
}

// introduce makes the entity of a thing that was made here.
func (s *Stage) introduce(t *thing) error {
	e, table := t.shared(), s.member.Entities
	e.seat, e.trail = s.seatingOf(t), trail.From(t.object, s.scene.Time())
	made, _, err := s.formOf(t)
	if err != nil {
		return err
	}
	motion := t.object.Motion()
	if _, err := table.Make(e.id.Serial, made, replica.Motion(motion)); err != nil {
		return err
	}
	e.published, e.owner, e.trail.Moving = true, s.member.Self(), motion.Falling || motion.Velocity != mgl64.Vec3{}
	s.sharing.ghosts.reseat = true
	return s.publishFields(e)
}

// withdraw ends the entity of a thing that was made here, even one that is lent.
func (s *Stage) withdraw(t *thing) {
	if e := t.shared(); e.published {
		s.member.Entities.Remove(e.id)
		e.published, e.trail = false, trail.Trail{}
	}
}

// formOf describes a thing, and reports whether that differs from the last time.
func (s *Stage) formOf(t *thing) (made replica.Form, changed bool, err error) {
	e, d := t.shared(), s.descriptionOf(t)
	look := d.Encode()
	if e.restyled, changed = false, !bytes.Equal(look, e.look); len(look) > replica.MaxLook {
		return made, false, fmt.Errorf("its description has %d bytes, and the limit is %d: use shorter paths", len(look), replica.MaxLook)
	}
	if more := weighLook(look) - weighLook(e.look); more <= 0 {
		s.giveBack(-more)
	} else if err := s.scene.Reserve(more); err != nil {
		return made, false, err
	}
	e.look = look
	made = replica.Form{Character: d.Essence.Kind == world.Character, Look: look}
	made.Radius, made.Height = d.Bounds()
	return made, changed, nil
}

func weighLook(look []byte) int64 { return int64(max(0, len(look)-usualLookBytes)) }

// forgetLook has the next description sent whatever it is.
func (s *Stage) forgetLook(t *thing) {
	e := t.shared()
	s.giveBack(weighLook(e.look))
	e.look = nil
}
