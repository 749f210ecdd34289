package stage

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/npl"
	"paranode/world"
)

// exercises is a hosted group's part in DIS.
type exercises struct {
	metatable *lua.LTable
	bridges   []*bridge
	// announced are the events of this tick, and lastEvent the number of the latest.
	announced []dis.Event
	lastEvent uint16
	noticed   struct{ room, field bool }
}

// bridge is one gateway's exercise.
type bridge struct {
	*dis.Exercise
	line *dis.Line
	// things are its outsiders. One that a script has deleted stays here, and so away.
	things map[pdu.ID]*thing
}

// Bridged reports whether a gateway needs the scene to tick.
func (s *Stage) Bridged() bool { return len(s.exercises.bridges) > 0 }

// Bridge joins a gateway to a hosted group's scene, until Unbridge or Close.
func (s *Stage) Bridge(line *dis.Line) error {
	x, watching := &s.exercises, 0
	for _, b := range x.bridges {
		if b.line.In == nil {
			watching++
		} else if line.In != nil {
			return errors.New("another gateway is bringing it entities")
		}
	}
	if line.In == nil && watching >= maxWatchers {
		return fmt.Errorf("%d gateways are watching it, which is the limit", maxWatchers)
	}
	x.bridges = append(x.bridges, &bridge{dis.New(line.Settings), line, map[pdu.ID]*thing{}})
	return nil
}

// Unbridge takes away a gateway's entities.
func (s *Stage) Unbridge(line *dis.Line) {
	s.exercises.bridges = slices.DeleteFunc(s.exercises.bridges, func(b *bridge) bool {
		if b.line != line {
			return false
		}
		b.Outsiders(func(o *dis.Outsider) { s.dropOutsider(b, o.Heard.State.ID) })
		close(line.Out)
		return true
	})
}

// hearExercises is called before the step.
func (s *Stage) hearExercises() {
	for _, b := range s.exercises.bridges {
		b.Begin(s.now)
		var events []*dis.Event
		for range min(len(b.line.In), maxHeard) {
			if event, err := b.Hear(<-b.line.In); err != nil {
				s.noticeOnce(&s.exercises.noticed.room, "%v", err)
			} else if event != nil {
				events = append(events, event)
			}
		}
		b.Outsiders(func(o *dis.Outsider) { s.showOutsider(b, o) })
		for _, event := range events {
			s.proclaimEvent(b, event)
		}
	}
}

var exerciseEvents = []string{pdu.KindFire: "onfire", pdu.KindDetonation: "ondetonation", pdu.KindCollision: "oncollision"}

func (s *Stage) proclaimEvent(b *bridge, e *dis.Event) {
	msg := withPoint(e.Position, numberField("vx", e.Velocity[0]), numberField("vy", e.Velocity[1]), numberField("vz", e.Velocity[2]))
	name := func(p dis.Party, asText, asObject string) {
		t := b.things[p.ID]
		if p.Key != 0 {
			t = s.byID.get(world.ID(p.Key))
		}
		if p.ID != (pdu.ID{}) {
			msg = append(msg, textField(asText, p.ID.String()))
		}
		if t != nil && t.valid() {
			msg = append(msg, numberField(asObject, float64(t.object.ID())))
		}
	}
	name(e.From, "from", "object")
	name(e.To, "to", "other")
	if e.Kind == pdu.KindCollision {
		msg = append(msg, numberField("mass", e.Mass))
	} else {
		msg = append(msg, textField("shot", e.ID.String()), textField("munition", e.Munition.String()))
	}
	if e.Kind == pdu.KindDetonation {
		msg = append(msg, npl.Field{Name: "result", Value: resultValue(e.Result)})
	}
	s.proclaim(exerciseEvents[e.Kind], msg...)
}

// tellExercises is called once the tick's motions are published.
func (s *Stage) tellExercises() {
	x := &s.exercises
	if len(x.bridges) > 0 {
		s.reportEntities()
	}
	for _, b := range x.bridges {
		for _, event := range x.announced {
			b.Announce(event)
		}
		if out := b.End(); len(out) > 0 {
			select {
			case b.line.Out <- out:
			default: // lost, as datagrams are; heartbeats make up for it
			}
		}
	}
	x.announced = x.announced[:0]
}

// issue gives the event's number.
func (s *Stage) issue(e dis.Event) uint16 {
	x := &s.exercises
	if e.ID.Number == 0 {
		x.lastEvent = x.lastEvent%pdu.MaxNumber + 1
		e.ID.Number = x.lastEvent
	}
	if len(x.bridges) > 0 && len(x.announced) < maxAnnounced {
		x.announced = append(x.announced, e)
	}
	return e.ID.Number
}

// announceTouch tells the exercise that one of the world's has run into an outsider.
func (s *Stage) announceTouch(outsider *thing, event world.Event) {
	if other := s.byID.get(event.Other); event.Kind == world.Collision && outsider.outside() && other != nil {
		s.issue(dis.Event{
			Kind: pdu.KindCollision, From: other.party(), To: outsider.party(),
			Position: other.object.Position(), Velocity: other.object.Velocity(),
		})
	}
}
