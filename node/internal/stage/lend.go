package stage

import (
	"slices"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/trail"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// lendOut takes (self, nid).
func (c call) lendOut() {
	t, node := c.movable(), c.arg(2, "nid").playerNode()
	e := t.shared()
	switch {
	case c.cfg.Player:
		c.fail("only a hosted group can lend, and only what it made")
	case !e.global() || !t.object.Entered():
		c.fail("%s is not shared: call SetGlobal(true) and ParaScene.Attach first", t)
	}
	if _, entered := c.member.Commons.Player(node); !entered {
		c.fail("no player in the world has the nid %.80q: ParaWorld.GetPlayers lists them", node)
	}
	c.group.Charge(c.L, handCost, 0)
	c.must(c.publishThing(t))
	c.must(c.member.Entities.Lend(e.id, node))
	e.borrower = node
	c.takeOwner(t)
}

// reclaim does nothing for a thing that is not lent, which may just have come back.
func (c call) reclaim() {
	t := c.me()
	if e := t.shared(); e != nil && e.foreign {
		c.fail("%s was made by another group and is owned by %s: only its maker can reclaim it", t, e.owner)
	} else if !c.owns(t) {
		c.group.Charge(c.L, handCost, 0)
		c.must(c.member.Entities.Reclaim(e.id))
		c.takeOwner(t)
	}
}

func (c call) giveBackLoan() {
	t := c.movable()
	if e := t.shared(); e == nil || !e.foreign {
		c.fail("%s is not borrowed: a hosted group lends an object with Lend", t)
	}
	c.group.Charge(c.L, handCost, 0)
	c.must(c.returnLoan(t))
}

func (s *Stage) returnLoan(t *thing) error {
	_ = s.publishThing(t) // its last trim is no reason to keep it
	err := s.member.Entities.Return(t.shared().id)
	s.takeOwner(t)
	return err
}

// returnAll is for a player who is no longer present.
func (s *Stage) returnAll() {
	for _, t := range slices.Clone(s.sharing.ghosts.borrowed) {
		_ = s.returnLoan(t) // the lease ends it otherwise
	}
}

// takeOwner acts on a change of owner, if the table has one.
func (s *Stage) takeOwner(t *thing) {
	if s.followOwner(t) {
		s.tellOwner(t)
	}
}

// followOwner reports whether it has changed.
func (s *Stage) followOwner(t *thing) bool {
	e := t.shared()
	entity, known := s.member.Entities.Get(e.id)
	mine := entity.Owner == s.member.Self()
	if !known || entity.Owner == e.owner && mine == s.owns(t) {
		return false
	}
	if e.owner = entity.Owner; mine {
		s.takeOver(t, entity.Motion)
	} else if s.owns(t) {
		s.letGo(t, entity.Motion)
	}
	s.unsaved(t, objectDue|motionDue)
	return true
}

func (s *Stage) tellOwner(t *thing) {
	if e := t.shared(); e.onOwner != nil {
		s.group.Fire(e.onOwner, textField("event", "onowner"), numberField("object", float64(t.object.ID())), textField("owner", s.ownerOf(t)))
	}
	s.behaviorSawOwner(t)
}

// takeOver goes on from the last owner's motion, so that a throw ends where it would have.
func (s *Stage) takeOver(t *thing, m replica.Motion) {
	e, o, g := t.shared(), t.object, &s.sharing.ghosts
	s.placeGhost(t, m)
	delete(g.riders, t)
	if o.SetRole(world.Own); m.Falling && o.Mounted() == nil {
		for i, v := range m.Velocity {
			m.Velocity[i] = valid.EitherWay(v, maxLaunchSpeed)
		}
		o.Launch(m.Velocity)
	}
	if e.trail, e.tamer = trail.From(o, s.scene.Time()), (form.Tamer{}); e.foreign {
		g.borrowed = append(g.borrowed, t)
		_, _, _ = s.formOf(t) // the maker has this, and need hear only of changes
	}
	s.toPublish(t)
}

// letGo makes a ghost of a thing, and undoes what a borrower changed for itself alone.
func (s *Stage) letGo(t *thing, m replica.Motion) {
	e, g := t.shared(), &s.sharing.ghosts
	s.stopAction(t, "interrupted")
	t.object.SetRole(world.Ghost)
	if e.trail = (trail.Trail{}); e.foreign {
		g.borrowed = slices.DeleteFunc(g.borrowed, func(other *thing) bool { return other == t })
		_ = s.takeEssence(t, e.essence) // with no room it keeps the borrower's collider
	}
	s.takeSeat(t, e.seat, m)
	s.placeGhost(t, m)
}

// adoptTrim takes from a borrower what is only seen and heard, and its seat.
func (s *Stage) adoptTrim(t *thing) {
	e := t.shared()
	entity, known := s.member.Entities.Get(e.id)
	if !known {
		return
	}
	// Whatever it said, the table must end up with the maker's word.
	s.forgetLook(t)
	s.restyled(t)
	d, err := form.Read(entity.Look)
	if err != nil {
		s.noticeOnce(&s.sharing.ghosts.noticed.look, "a change to %s by %s is ignored: %v", t, e.owner, err)
		return
	}
	had := s.trimOf(t)
	s.tameWords(&d.Trim, &had, e.borrower)
	e.tamer.Trim(&d.Trim, &had)
	if !s.owns(t) {
		s.takeSeat(t, d.Seat, entity.Motion)
	}
	if err := s.takeTrim(t, s.outfitOf(t).model, &d.Trim); err != nil {
		s.noticeOnce(&s.sharing.ghosts.noticed.room, "a change to %s is ignored: %v", t, s.explain(err))
	}
}

// setVelocity takes (self, x, y, z).
func (c call) setVelocity() {
	o, most := c.steerable(), valid.Span{-maxLaunchSpeed, maxLaunchSpeed}
	velocity := [3]float64{c.arg(2, "x").number(most), c.arg(3, "y").number(most), c.arg(4, "z").number(most)}
	if !o.Launch(velocity) {
		c.fail("%s cannot be thrown: it must be in the scene, ride on nothing, and not be flying", c.me())
	}
}
