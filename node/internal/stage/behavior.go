package stage

import (
	"errors"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl"
)

const (
	// maxBehaviorAddress has room for a link with a long path, within a description.
	maxBehaviorAddress = 1024
	// behaviorBytes is a behaviour's record. Its VM is in the group's memory.
	behaviorBytes = 256
	// maxBehaviorVoices keeps one object from silencing the rest.
	maxBehaviorVoices = 4
)

// behaviors are the neurons that objects carry.
type behaviors struct {
	of map[*thing]*behavior
	// waiting are those of ghosts that found no room, oldest first.
	waiting []*behavior
	// The types are made for the first behaviour, and shared by all.
	selfType, worldType *lua.LTable
}

type behavior struct {
	thing   *thing
	address string
	// guest is nil while it waits for room.
	guest *npl.Guest
	// heard has a bit for each kind of event that the guest has a function for.
	heard uint32
	// framed says that an onframemove has been fired and has not yet run.
	framed bool
	voices []*voice
}

var behaviorMethods = api{
	"SetBehavior": action(call.giveBehavior),
	"GetBehavior": func(c call) int {
		if address := c.behaviorOf(c.me()); address != "" {
			return c.results(lua.LString(address))
		}
		return c.results(lua.LNil)
	},
}

// giveBehavior takes (self, address).
func (c call) giveBehavior() {
	t, given := c.mine(), c.arg(2, "address")
	if !t.madeHere() {
		c.fail("%s is only borrowed: its maker alone can change its behaviour", t)
	} else if t == c.player {
		c.fail("%s is an avatar, which cannot carry a behaviour: attach an object that does", t)
	}
	address := ""
	if !given.absent() && given.value != lua.LString("") {
		address = given.behavior()
	}
	if address == c.behaviorOf(t) {
		return
	}
	c.group.Charge(c.L, createCost, 0)
	if address == "" {
		c.setBehavior(t, "")
	} else {
		c.replaceBehavior(t, address)
	}
	c.restyled(t)
}

func (t *thing) madeHere() bool { return t.shared() == nil || !t.shared().foreign }

// behavior reads an address, and spells it as every member will understand it.
func (a argument) behavior() string {
	written := a.text(maxBehaviorAddress)
	address, err := a.group.Locate(a.L, written)
	if err != nil {
		a.fail("%s cannot be %.80q: %v", a.label, written, err)
	} else if len(address) > maxBehaviorAddress {
		a.fail("%s is %d bytes long as a link: the limit is %d", a.label, len(address), maxBehaviorAddress)
	}
	return strings.Clone(address)
}

// replaceBehavior fails unless the new one can run. The old one goes first only if
// its room is needed.
func (c call) replaceBehavior(t *thing, address string) {
	c.room(behaviorBytes + int64(len(address)) + stateBytes)
	b := &behavior{thing: t, address: address}
	err := c.lodge(b)
	if errors.Is(err, npl.ErrNoRoomForGuest) && c.dropBehavior(t) {
		c.restyled(t)
		err = c.lodge(b)
	}
	if errors.Is(err, npl.ErrNoRoomForGuest) {
		c.fail("%v: take behaviours from other objects, or let one script work many", err)
	}
	c.must(err)
	c.dropBehavior(t)
	c.must(c.carry(b)) // there is room
}

// behaviorOf is the path or link of the neuron that a thing carries, or "".
func (s *Stage) behaviorOf(t *thing) string {
	if b := s.behaviors.of[t]; b != nil {
		return b.address
	}
	return ""
}

// setBehavior gives a thing the neuron that its maker named, or with "" none. It
// needs no activation, and is called for every thing that is removed.
func (s *Stage) setBehavior(t *thing, address string) {
	if address == s.behaviorOf(t) {
		return
	}
	s.dropBehavior(t)
	// A player must not choose what runs with a host's right to write its fields.
	if address != "" && len(address) <= maxBehaviorAddress && s.playerOf(t) == "" {
		b := &behavior{thing: t, address: address}
		if s.carry(b) == nil && errors.Is(s.lodge(b), npl.ErrNoRoomForGuest) {
			s.behaviors.waiting = append(s.behaviors.waiting, b)
		}
	}
	s.admitWaiting()
}

// carry records a behaviour, whether or not it runs.
func (s *Stage) carry(b *behavior) error {
	if err := s.scene.Reserve(behaviorBytes + int64(len(b.address))); err != nil {
		return err
	}
	if s.behaviors.of == nil {
		s.behaviors.of = map[*thing]*behavior{}
	}
	s.behaviors.of[b.thing], s.used = b, true
	return nil
}

// lodge gives a behaviour its guest, which starts in a later slice.
func (s *Stage) lodge(b *behavior) (err error) {
	b.guest, err = s.group.NewGuest(b.address, s.behaviorGlobals(b.thing), func() { s.listenFor(b) })
	return err
}

// dropBehavior says whether the thing had one.
func (s *Stage) dropBehavior(t *thing) bool {
	b := s.behaviors.of[t]
	if b == nil {
		return false
	}
	if b.guest == nil {
		s.behaviors.waiting = slices.DeleteFunc(s.behaviors.waiting, func(other *behavior) bool { return other == b })
	}
	b.guest.Close()
	s.listenFor(b)
	for _, v := range b.voices {
		if v.Loop {
			s.endBehaviorVoice(v)
		}
	}
	delete(s.behaviors.of, t)
	s.giveBack(behaviorBytes + int64(len(b.address)))
	return true
}

func (s *Stage) admitWaiting() {
	all := &s.behaviors
	for len(all.waiting) > 0 && !errors.Is(s.lodge(all.waiting[0]), npl.ErrNoRoomForGuest) {
		all.waiting[0], all.waiting = nil, all.waiting[1:]
	}
}
