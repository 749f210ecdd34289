package testnet

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Churn kills a node or a bot about once in every interval, and restarts it 5 s later.
// The seed chooses which, and at least half stay up. It returns at once; stop ends it
// and waits until all are back.
func (m *Mesh) Churn(every time.Duration, seed uint64) (stop func(), err error) {
	if m.network == nil {
		return nil, errNotSimulated
	}
	if every <= 0 {
		return nil, fmt.Errorf("cannot kill a node every %v: give a length of time", every)
	}
	ctx, cancel := context.WithCancel(m.ctx)
	var running sync.WaitGroup
	running.Go(func() {
		luck := rand.New(rand.NewPCG(seed, 0))
		for wait(ctx, every/2+time.Duration(luck.Int64N(int64(every)))) {
			everyone := m.everyone()
			up := slices.DeleteFunc(slices.Clone(everyone), func(p *member) bool { return p.life.Load().down.Load() })
			if len(up) > len(everyone)/2 {
				victim := up[luck.IntN(len(up))]
				running.Go(func() { m.crash(ctx, victim) })
			}
		}
	})
	m.spawn(running.Wait)
	return func() { cancel(); running.Wait() }, nil
}

func (m *Mesh) crash(churning context.Context, p *member) {
	n := p.life.Load().node
	err := m.Kill(n)
	if wait(churning, downtime); err == nil && m.ctx.Err() == nil {
		_, err = m.Restart(m.ctx, n)
	}
	if err != nil && m.ctx.Err() == nil {
		m.journal.fail(p.name, err.Error())
	}
}

// wait reports whether the time has passed before ctx has ended.
func wait(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
