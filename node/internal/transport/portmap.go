package transport

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"
)

const (
	// A mapping lapses after leaseTime if the node crashes. Renewing it much sooner
	// also restores it after the router has restarted.
	leaseTime, releaseTime, remapTime = 10 * time.Minute, time.Second, 2 * time.Minute
	// mapTries are the node's own port and then others, in case a neighbour has it.
	mapTries = 3
)

// mapUntilClosed has the router forward the node's port, and starts again on each new network.
func (s *scout) mapUntilClosed() {
	for s.ctx.Err() == nil {
		if router := findRouter(s.ctx); router == nil {
			s.change(func() { s.mappedBy = time.Time{} })
			s.awaitMove(leaseTime)
		} else {
			s.keepMapped(router)
		}
	}
}

// awaitMove says whether the time passed with the node running on the same network.
func (s *scout) awaitMove(limit time.Duration) (stayed bool) {
	select {
	case <-time.After(limit):
		return true
	case <-s.moved:
	case <-s.ctx.Done():
	}
	return false
}

// keepMapped returns when the router must be looked for again.
func (s *scout) keepMapped(router router) {
	outer := map[door]uint16{}
	for {
		mapped := s.mapDoors(router, outer)
		s.change(func() { s.mapped, s.mappedBy = mapped, time.Time{} })
		if !s.awaitMove(remapTime) || len(mapped) == 0 {
			break
		}
	}
	s.change(func() { s.mapped = nil })
	ctx, cancel := context.WithTimeout(context.Background(), releaseTime)
	defer cancel()
	for d, port := range outer {
		if ctx.Err() == nil {
			router.release(ctx, d, port)
		}
	}
}

// mapDoors asks for the node's own port outside, so that its links outlast a restart,
// and for the same one for TCP and QUIC. It notes in outer those that it is given.
func (s *scout) mapDoors(router router, outer map[door]uint16) (mapped []place) {
	ip, err := router.address(s.ctx)
	if err != nil || !ip.IsGlobalUnicast() {
		return nil
	}
	var wanted uint16
	for _, d := range s.doors {
		wanted = cmp.Or(outer[d], wanted, d.port)
		for try := 0; try < mapTries && s.ctx.Err() == nil; try++ {
			if port, err := router.forward(s.ctx, d, wanted); err == nil && port != 0 {
				outer[d], wanted = port, port
				mapped = append(mapped, place{ip, door{d.quic, port}})
				break
			}
			wanted = firstUserPort + rand.N[uint16](1<<16-firstUserPort)
		}
	}
	return mapped
}
