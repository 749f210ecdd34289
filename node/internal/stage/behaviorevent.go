package stage

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl"
	"paranode/world"
)

// listenFor has the scene report the events that a behaviour now has functions for.
func (s *Stage) listenFor(b *behavior) {
	for kind := world.Click; int(kind) < len(eventNames); kind++ {
		bit, wanted := uint32(1)<<kind, b.guest.Defines(eventNames[kind])
		if wanted == (b.heard&bit != 0) {
			continue
		}
		if b.heard ^= bit; wanted && kind == world.FrameMove {
			b.thing.dozeWithTile()
		}
		s.heed(b.thing, kind)
	}
}

// behaviorHears reports whether a thing's behaviour wants a kind of event.
func (s *Stage) behaviorHears(t *thing, kind world.EventKind) bool {
	b := s.behaviors.of[t]
	return b != nil && b.heard&(1<<kind) != 0
}

// tellBehavior passes on an event of the scene.
func (s *Stage) tellBehavior(t *thing, event world.Event) {
	if !s.behaviorHears(t, event.Kind) {
		return
	}
	b, name := s.behaviors.of[t], eventNames[event.Kind]
	msg := []npl.Field{textField("event", name)}
	if other := s.byID.get(event.Other); event.Other != 0 && other != nil {
		at := other.object.Position()
		msg = append(msg, numberField("other", float64(event.Other)), npl.Field{Name: "player", Value: lua.LBool(other == s.player)},
			numberField("otherx", at[0]), numberField("othery", at[1]), numberField("otherz", at[2]))
		if node := s.playerOf(other); node != "" {
			msg = append(msg, textField("nid", node))
		}
	}
	switch event.Kind {
	case world.FrameMove:
		if !b.framed {
			b.framed = true
			b.guest.Fire(name, (*behaviorFrame)(b), msg...)
		}
	case world.Click, world.Arrived, world.Blocked:
		b.guest.Fire(name, nil, withPoint(event.Point, msg...)...)
	default:
		b.guest.Fire(name, nil, msg...)
	}
}

// behaviorFrame is frameWatch for a behaviour.
type behaviorFrame behavior

func (*behaviorFrame) Begin()     {}
func (w *behaviorFrame) End(bool) { w.framed = false }

// behaviorSawField passes on a change of a field.
func (s *Stage) behaviorSawField(t *thing, name string) {
	if b := s.behaviors.of[t]; b != nil && b.guest.Defines("onfield") {
		b.guest.Fire("onfield", nil, textField("event", "onfield"), textField("field", name),
			npl.Field{Name: "value", Value: s.group.Unpack(nil, s.fieldOf(t, name))})
	}
}

// behaviorSawOwner passes on a change of owner.
func (s *Stage) behaviorSawOwner(t *thing) {
	if b := s.behaviors.of[t]; b != nil {
		b.guest.Fire("onowner", nil, textField("event", "onowner"), textField("owner", s.ownerOf(t)))
	}
}
