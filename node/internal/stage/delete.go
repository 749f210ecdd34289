package stage

func (c call) delete() int {
	t := c.arg(1, "obj").anyThing()
	if !t.valid() {
		return 0
	}
	if t == c.player {
		c.fail("obj is the player, who cannot be deleted")
	}
	if e := t.shared(); e != nil && e.foreign {
		c.owned(t)
		c.fail("%s is only borrowed: give it back with Return", t)
	}
	c.group.Charge(c.L, createCost/2+int64(len(c.byName[t.name()])), 0)
	file, again := c.loading()
	p := c.plans.of[t]
	switch {
	case again && c.originOf(t).file == "": // play has made it
	case again && p.former != 0: // the new code may yet fail
		p.restart()
	default:
		c.discard(t, file == "", c.remove)
	}
	return 0
}

// discard removes a thing. If that is play's doing, its top level will not bring it back.
func (s *Stage) discard(t *thing, played bool, remove func(*thing)) {
	key, planned := settingKey{kind: deletedSetting, owner: s.ownerOfThing(t)}, s.originOf(t).file != ""
	if remove(t); played && planned {
		_ = s.putSetting(key, setting{planned: true, given: true, changed: true}) // it takes less room than the thing did
	}
}
