package stage

import "slices"

// restartingCalls would start something again, so a top level that repeats one is ignored.
// Checkpoints keep their order.
var restartingCalls = [...]restartingCall{
	{"Say", bubbleTrait}, {"SetParticles", particlesTrait}, {"PlayAnimation", animationTrait}, {"Mount", mountTrait}, {"Play", actionTrait},
}

type restartingCall struct {
	name  string
	trait traits
}

// tracing joins tables of objects' methods, and has them follow the rules of a reload.
func tracing(tables ...api) api {
	all := api{}
	for _, methods := range tables {
		for name, method := range methods {
			all[name] = traced(name, method)
		}
	}
	return all
}

func traced(name string, method func(call) int) func(call) int {
	if what := methodTraits[name]; what != 0 {
		return func(c call) (results int) {
			t, do := c.me(), func() { results = method(c) }
			if what == fieldsTrait {
				c.change(t, what, func() { c.changeFieldOf(t, do) })
			} else {
				c.change(t, what, do)
			}
			return results
		}
	}
	if what := getterTraits[name]; what != 0 || name == "GetField" {
		return func(c call) int {
			if c.plans.reloading {
				c.beforeReading(c.me(), what)
			}
			return method(c)
		}
	}
	return method
}

func (c call) beforeReading(t *thing, what traits) {
	if what == 0 {
		c.claimSetting(settingKey{fieldSetting, c.ownerOfThing(t), c.fieldName()})
	} else if file, _ := c.loading(); c.originOf(t).file == file || t == c.player {
		c.resetDropped(t, what)
	}
}

// changeFieldOf is for SetField and OpenField.
func (c call) changeFieldOf(t *thing, do func()) {
	key := settingKey{fieldSetting, c.ownerOfThing(t), c.fieldName()}
	if c.name == "OpenField" {
		key.kind = openFieldSetting
		c.set(key, do)
	} else {
		c.overwrite(key, func() []byte { return c.fieldOf(t, key.part) }, do)
	}
}

// change is the way of every change that a script makes to a thing. It is left out if
// a top level is running again and play has changed the same.
func (c call) change(t *thing, what traits, do func()) {
	if c.refilling(t, what) {
		return
	}
	file, again := c.loading()
	if file == "" {
		do()
		c.played(t, what)
		return
	}
	p := c.planFor(t)
	first := p.given&what == 0
	if p.given |= what; again && c.withheld(t, p)&what != 0 {
		return
	}
	if c.repeats(p, what) && first && again {
		if what == placeTrait && p.given&^p.changed&walkTrait != 0 {
			t.object.Stop() // as the call would
		}
		return
	}
	switch {
	case !first || !again:
	case what == walkTrait:
		t.object.Stop()                          // or its waypoints would double
		c.resetDropped(t, placeTrait|mountTrait) // which would else end the walk
	case what == placeTrait || what == turnTrait:
		c.resetDropped(t, mountTrait) // it had no seat at this point the first time
	}
	do()
	if p.changed &^= what; what&(placeTrait|turnTrait|mountTrait) != 0 {
		p.notePose(t, what)
	}
	c.touched(t)
}

// withheld is what a top level that runs again must leave as it is.
func (s *Stage) withheld(t *thing, p *plan) traits {
	const pose = placeTrait | turnTrait
	what := p.changed | p.drift(t) | loanTrait
	if !s.owns(t) {
		what |= lastingTraits
	}
	if t.object.Mounted() != nil {
		carried := p.given&mountTrait != 0 && s.changed(s.byID.get(t.object.Root().ID()))&pose != 0
		if carried || what&mountTrait != 0 {
			what |= pose
		}
	}
	return what &^ (fieldsTrait | soundsTrait) // which go one by one
}

// repeats notes a top level's call, and reports whether it is the one that it last made.
func (c call) repeats(p *plan, what traits) bool {
	if c.name == "SetPosition" {
		return !p.seated && c.point(2) == p.place
	}
	at := slices.IndexFunc(restartingCalls[:], func(r restartingCall) bool { return r.trait == what })
	if at < 0 {
		return false
	}
	if c.name != restartingCalls[at].name {
		if p.calls != nil {
			p.calls[at] = 0
		}
		return false
	}
	if p.calls == nil {
		p.calls = new([len(restartingCalls)]uint64)
	}
	last := p.calls[at]
	p.calls[at] = c.digest(2, c.L.GetTop())
	return last == p.calls[at]
}
