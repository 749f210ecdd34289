package main

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	speed, turnRate, climbRate = 65.0, 0.3, 12.0
	gunRange, gunCone, reload  = 300.0, 0.08, 2.0
	destroyed                  = 3
	// A state goes out every few steps, and an enemy is forgotten after timeout seconds.
	stateSteps, timeout = 4, 12.0
)

// Places are geocentric. At 0° N, 0° E that makes X up, Y east and Z north.
const earthRadius = 6378137

type bandit struct {
	id id
	at mgl64.Vec3
	// heading is clockwise from north.
	heading, bank, climb float64
	damage               uint32
	loaded               float64
}

type enemy struct {
	at, velocity mgl64.Vec3
	heard        float64
}

type squadron struct {
	send    func([]byte)
	now     float64
	steps   int
	shots   uint16
	bandits []*bandit
	enemies map[id]enemy
}

func newSquadron(send func([]byte)) *squadron {
	s := &squadron{send: send, enemies: map[id]enemy{}}
	for i := range uint16(3) {
		s.bandits = append(s.bandits, takeOff(id{site, application, i + 1}))
	}
	return s
}

func takeOff(id id) *bandit {
	return &bandit{id: id, at: mgl64.Vec3{earthRadius + 250, 500, 120 * (float64(id.Number) - 2)}, heading: -math.Pi / 2}
}

func (b *bandit) velocity() mgl64.Vec3 {
	return mgl64.Vec3{b.climb, speed * math.Sin(b.heading), speed * math.Cos(b.heading)}
}

func heading(way mgl64.Vec3) float64 { return math.Atan2(way[1], way[2]) }

func (s *squadron) advance(dt float64) {
	s.now += dt
	for _, b := range s.bandits {
		s.steer(b, dt)
		if b.at = b.at.Add(b.velocity().Mul(dt)); b.at[0] < earthRadius {
			*b = *takeOff(b.id)
		}
		if s.steps%stateSteps == 0 {
			s.send(statePDU(s.now, b, fmt.Sprint("Bandit ", b.id.Number)))
		}
	}
	s.steps++
}

// steer heads for the nearest enemy, or else for the middle, and fires when it can.
func (s *squadron) steer(b *bandit, dt float64) {
	var target id
	way := mgl64.Vec3{earthRadius + 200 + 40*float64(b.id.Number), 0, 0}.Sub(b.at)
	for id, e := range s.enemies {
		to := e.at.Add(e.velocity.Mul(s.now - e.heard)).Sub(b.at)
		if s.now-e.heard > timeout {
			delete(s.enemies, id)
		} else if target.Number == 0 || to.Len() < way.Len() {
			target, way = id, to
		}
	}
	off := math.Remainder(heading(way)-b.heading, 2*math.Pi)
	b.bank += (mgl64.Clamp(4*off, -1, 1) - b.bank) * 2 * dt
	b.heading += turnRate * b.bank * dt
	if b.damage == destroyed {
		b.climb -= 9.8 * dt
		return
	}
	b.climb += (mgl64.Clamp(way[0]/3, -climbRate, climbRate) - b.climb) * dt
	// It shoots only from behind, which gives a player the time to turn away.
	if s.enemies[target].velocity.Dot(way) > 0 && way.Len() < gunRange && math.Abs(off) < gunCone && s.now >= b.loaded {
		b.loaded, s.shots = s.now+reload, s.shots%0xfffd+1
		s.send(shotPDUs(s.now, b, target, s.shots, b.at.Add(way)))
	}
}

func (s *squadron) hear(datagram []byte) {
	if state, ok := read[entityState](datagram, entityStateType); ok && state.ID.Site != site {
		if s.enemies[state.ID] = (enemy{state.Location, widen(state.Velocity), s.now}); state.Appearance&deactivated != 0 {
			delete(s.enemies, state.ID)
		}
	}
	if d, ok := read[detonation](datagram, detonationType); ok && d.Result == entityImpact {
		for _, b := range s.bandits {
			if b.id == d.Target {
				b.damage = min(b.damage+1, destroyed)
			}
		}
	}
}
