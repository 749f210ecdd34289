package keeper

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
	"paranode/node/internal/pause"
	"paranode/node/internal/succession"
)

// actor is what the acting goroutine keeps to itself.
type actor struct {
	*post
	// epoch is that of the running group's claim.
	epoch  uint64
	source peer.ID
	// endCopy returns when copying from source has ended.
	endCopy func()
}

func (p *post) act() {
	a := &actor{post: p, endCopy: func() {}}
	for {
		select {
		case <-p.orders:
			a.turn()
		case errand := <-p.errands:
			a.copyFrom("")
			a.stopGroup(false)
			errand()
		case <-p.ctx.Done():
			a.copyFrom("")
			a.stopGroup(false)
			return
		}
	}
}

func (a *actor) turn() {
	a.mu.Lock()
	plan, planned, current := a.plan, a.planned, a.planned >= a.stale
	a.mu.Unlock()
	if !current {
		return
	}
	switch {
	case plan.Epoch == 0 && plan.Stopping:
		a.stopGroup(plan.Handing)
		a.stopped(nil)
	case plan.Epoch == 0:
		a.copyFrom(plan.Source)
	case a.epoch == 0:
		a.copyFrom("")
		if err := a.startGroup(plan); err != nil {
			a.stopped(fmt.Errorf("cannot start %s: %w", a.groupKey, err))
		}
	case a.epoch != plan.Epoch:
		if claim, err := a.claim(plan.Epoch); err == nil {
			a.running.SetClaim(claim.Bytes(), plan.Epoch)
			a.proclaim(claim)
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.done != planned {
		a.done = planned
		a.announce()
	}
}

// stopped tells the machine. The plans that it made before then are not acted on.
func (p *post) stopped(failure error) {
	if failure != nil && p.ctx.Err() == nil {
		p.log().Error(failure.Error())
	}
	p.tell(func(m *succession.Machine) {
		if failure != nil {
			p.failure, p.retryAt = failure, time.Now().Add(restartPause<<min(p.failures, maxDoublings))
			p.failures++
		}
		mark, _ := p.ledger.Synced()
		m.SetMark(mark)
		m.Stopped()
		p.stale = p.asked + 1
	})
}

func (a *actor) claim(epoch uint64) (hosting.Claim, error) {
	k := a.keeper
	sealed, err := hosting.SignClaim(k.cfg.Key, k.cfg.Hosts.Charter(a.namespace), a.group, epoch)
	if err != nil {
		return hosting.Claim{}, err
	}
	return hosting.ParseClaim(sealed)
}

// proclaim makes a claim this node's belief, and tells the others.
func (a *actor) proclaim(claim hosting.Claim) {
	a.epoch = claim.Epoch
	a.keeper.cfg.Hosts.Believe(claim)
	a.keeper.spread(claim, "")
}

func (a *actor) startGroup(plan succession.Plan) error {
	claim, err := a.claim(plan.Epoch)
	if err != nil {
		return err
	}
	saved, err := a.ledger.Read()
	if err != nil {
		return err
	}
	launch := Launch{Namespace: a.namespace, Group: a.group, Claim: claim.Bytes(), Epoch: plan.Epoch, Reason: "restart", Saved: saved, Journal: journal{a.post}}
	if launch.KeepState = a.ledger.KeepHead; len(saved) == 0 {
		launch.Reason = "start"
	} else if plan.Inherited {
		launch.Reason = "takeover"
	}
	// An election goes by the epochs in the marks.
	if a.ledger.Head().Epoch != plan.Epoch {
		launch.Journal.Append(nil, false)
	}
	// The node's other groups must know where to find it as it joins its world.
	a.keeper.cfg.Hosts.Believe(claim)
	group, err := a.keeper.cfg.Start(a.ctx, launch)
	if err != nil {
		return err
	}
	a.mu.Lock()
	a.running, a.failure, a.failures = group, nil, 0
	a.mu.Unlock()
	group.Wake()
	if a.proclaim(claim); launch.Reason == "takeover" {
		a.log().Info(fmt.Sprintf("this node now hosts %s", a.groupKey), "event", "takeover")
	}
	return nil
}

// stopGroup returns when the last checkpoint is on the disk, however long that is full.
func (a *actor) stopGroup(handing bool) {
	if a.running == nil {
		return
	}
	a.running.Stop(handing)
	for a.ledger.Sync(a.ctx) != nil && pause.For(a.ctx, succession.Beat) {
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running, a.epoch = nil, 0
}

// alone does work on the ledger while nothing else writes it, with the group stopped.
// then is given the machine if that succeeds.
func (p *post) alone(ctx context.Context, work func() error, then func(*succession.Machine) error) error {
	result := make(chan error, 1)
	errand := func() {
		err := work()
		p.tell(func(m *succession.Machine) {
			m.Stopped()
			m.SetMark(p.ledger.Head())
			if p.stale = p.asked + 1; err == nil {
				p.failure, err = nil, then(m)
			}
		})
		result <- err
	}
	select {
	case p.errands <- errand:
		if err := <-result; err != nil {
			return err
		}
		return p.settle(ctx)
	case <-ctx.Done():
		return ctx.Err()
	case <-p.ctx.Done():
		return errors.New("the node is stopping")
	}
}

// journal is the running group's.
type journal struct{ *post }

func (j journal) Append(changes []ledger.Change, used bool) uint64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	epoch := max(j.plan.Epoch, j.ledger.Head().Epoch)
	mark := j.ledger.Append(ledger.Batch{Epoch: epoch, Use: j.machine.Use(j.now(), used), Changes: changes})
	j.machine.Wrote(mark)
	return mark.Index
}

func (j journal) Safe() uint64 { return j.safe.Load() }

func (j journal) Behind() bool { return j.ledger.Backlog() > maxBacklog }
