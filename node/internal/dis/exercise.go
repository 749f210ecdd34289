package dis

import (
	"errors"
	"fmt"
	"time"

	"paranode/node/internal/dis/pdu"
)

// Settings say how a world takes part in an exercise.
type Settings struct {
	// Version is that of what is sent. Both are read.
	Version     uint8  `json:"version"`
	Exercise    uint8  `json:"exercise"`
	Site        uint16 `json:"site"`
	Application uint16 `json:"application"`
	Origin      Origin `json:"origin"`
	// Heartbeat is the longest between two states of an entity, and Timeout how long
	// another's lasts without one.
	Heartbeat time.Duration `json:"heartbeat_ns"`
	Timeout   time.Duration `json:"timeout_ns"`
}

// Check says what is wrong with them.
func (s Settings) Check() error {
	switch {
	case s.Version != 6 && s.Version != 7:
		return fmt.Errorf("the DIS version is %d: it must be 6 or 7", s.Version)
	case s.Exercise == 0:
		return errors.New("the exercise must be from 1 to 255")
	case min(s.Site, s.Application) == 0 || max(s.Site, s.Application) > pdu.MaxNumber:
		return fmt.Errorf("the site and the application must be from 1 to %d", pdu.MaxNumber)
	case !s.Origin.valid():
		return fmt.Errorf("the origin %s is not on the Earth", s.Origin)
	case min(s.Heartbeat, s.Timeout) < minInterval || max(s.Heartbeat, s.Timeout) > maxInterval:
		return fmt.Errorf("the heartbeat and the time-out must be from %s to %s", minInterval, maxInterval)
	}
	return nil
}

// Owns reports whether an entity or an event is the world's.
func (s Settings) Owns(id pdu.ID) bool { return id.Site == s.Site && id.Application == s.Application }

// Exercise is a world's view of one. In each step its owner calls Begin, Hear for what
// has come, Outsiders, Report for each of the world's entities, and End.
type Exercise struct {
	settings Settings
	frame    frame
	now      time.Duration

	outsiders map[pdu.ID]*Outsider
	// inOrder has them oldest first.
	inOrder []*Outsider

	locals   map[Key]*local
	numbered map[uint16]*local
	// states counts those of this step.
	states int
	out    [][]byte
}

// New takes settings that pass Check.
func New(settings Settings) *Exercise {
	return &Exercise{
		settings: settings, frame: newFrame(settings.Origin),
		outsiders: map[pdu.ID]*Outsider{}, locals: map[Key]*local{}, numbered: map[uint16]*local{},
	}
}

// Begin starts a step.
func (x *Exercise) Begin(now time.Duration) { x.now, x.states = now, 0 }

// Hear takes a PDU, and gives the Event if it was one. It fails only for an entity that
// there is no room for.
func (x *Exercise) Hear(p *pdu.PDU) (*Event, error) {
	switch {
	case p.Exercise != x.settings.Exercise || x.settings.Owns(p.Issuer()):
		return nil, nil
	case p.State != nil:
		return nil, x.hearState(p)
	}
	return x.hearEvent(p), nil
}

// End withdraws the entities that were not reported in this step, and gives the PDUs
// that are to be sent.
func (x *Exercise) End() [][]byte {
	x.withdrawUnreported()
	out := x.out
	x.out = nil
	return out
}

func (x *Exercise) send(p pdu.PDU) {
	p.Header = pdu.Header{Version: x.settings.Version, Exercise: x.settings.Exercise, Timestamp: pdu.Stamp(x.now)}
	x.out = append(x.out, p.Encode())
}

func (x *Exercise) id(number uint16) pdu.ID {
	return pdu.ID{Site: x.settings.Site, Application: x.settings.Application, Number: number}
}
