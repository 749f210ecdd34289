package keeper

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/pause"
	"paranode/node/internal/succession"
)

// thinker is what the thinking goroutine keeps to itself.
type thinker struct {
	*post
	links  map[peer.ID]*link
	told   succession.Status
	toldAt time.Time
	// complaints are the troubles that last, by kind.
	complaints map[trouble]complaint
}

type trouble int

const (
	noteTrouble trouble = iota
	diskTrouble
	noStandby
	noHandover
)

type complaint struct {
	since  time.Time
	logged bool
}

func (p *post) think() {
	t := &thinker{post: p, links: map[peer.ID]*link{}, complaints: map[trouble]complaint{}}
	beat := time.NewTimer(succession.Beat)
	defer beat.Stop()
	for {
		if beat.Stop(); t.turn() {
			beat.Reset(succession.Beat - time.Since(t.toldAt)%succession.Beat)
		}
		select {
		case <-p.ctx.Done():
			return
		case <-p.news:
		case <-beat.C:
		}
	}
}

// turn makes a plan and sets it going. It reports whether time matters.
func (t *thinker) turn() bool {
	hosts := t.keeper.cfg.Hosts
	charter, claim := hosts.Charter(t.namespace), hosts.Claim(t.namespace, t.group)

	t.mu.Lock()
	m, now, asked, last := t.machine, t.now(), t.asked, t.plan
	if charter.Seq() != t.place.Seq {
		t.place = charter.Placement(t.group)
		m.SetPlacement(t.place)
	}
	mark, diskErr := t.ledger.Synced()
	paused := t.failure != nil && time.Now().Before(t.retryAt)
	m.SetMark(mark)
	m.SetReady(t.ready && !paused)
	m.Hear(now, claim.Tenure())
	plan, ready := m.Plan(now), t.ready
	t.mu.Unlock()

	noteErr := t.remember(plan.Memory, last.Memory)
	if noteErr != nil && plan.Memory.Tenure != last.Memory.Tenure {
		// Stopping is the one thing that is safe with no record of it.
		if plan.Epoch == 0 {
			last.Epoch = 0
		}
		last.Stopping, last.Handing = plan.Stopping, plan.Handing
		plan = last
	}
	group := t.publish(plan, asked, noteErr)
	t.link(plan)
	if leader := plan.Status.Leader; leader.Outranks(claim.Tenure()) && leader.Host != t.keeper.self {
		t.keeper.Seek(t.namespace, t.group)
	}

	t.complain(noteTrouble, noteErr != nil, 0, func() string { return fmt.Sprintf("cannot save who hosts %s: %v", t.groupKey, noteErr) })
	t.complain(diskTrouble, diskErr != nil, 0, func() string { return fmt.Sprintf("cannot save the state of %s: %v", t.groupKey, diskErr) })
	t.complain(noStandby, plan.Alone && group != nil && group.Durable(), waitWarning, func() string {
		return fmt.Sprintf("%s is durable but has no standby, so its state is on this disk alone: pin the world on another of its hosts", t.groupKey)
	})
	awaiting := ready && !paused && !t.place.Roaming && t.place.Allows(t.keeper.self) && plan.Memory.Tenure.Host != t.keeper.self && plan.Source == ""
	t.complain(noHandover, awaiting, waitWarning, func() string {
		return fmt.Sprintf("%s waits for its former host to hand it over: start that node, or if it is gone for good run `paranode move %s %q %s --force` here",
			t.groupKey, t.namespace, t.group, t.keeper.self)
	})
	return !plan.Settled || paused || noteErr != nil || awaiting && !t.complaints[noHandover].logged
}

// remember saves a memory that differs from the one on disk.
func (t *thinker) remember(memory, last succession.Memory) error {
	if _, failing := t.complaints[noteTrouble]; !failing && memory.Equal(last) {
		return nil
	}
	if note := encodeMemory(memory); !bytes.Equal(note, t.ledger.Note()) {
		return t.ledger.SetNote(note)
	}
	return nil
}

// publish makes a plan the one that is acted on, and gives the running group.
func (t *thinker) publish(plan succession.Plan, asked uint64, noteErr error) Group {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.plan, t.planned = plan, asked
	if noteErr != nil && t.running == nil {
		t.failure, t.retryAt = fmt.Errorf("cannot start %s: %w", t.groupKey, noteErr), time.Now().Add(restartPause)
	}
	for id, copier := range t.served {
		if !slices.Contains(plan.Copiers, id) {
			copier.end()
		}
	}
	if t.safe.Swap(plan.Safe) != plan.Safe && t.running != nil {
		t.running.Wake()
	}
	t.announce()
	pause.Nudge(t.orders)
	return t.running
}

// link has the status told to those in the plan.
func (t *thinker) link(plan succession.Plan) {
	status := plan.Status
	all := time.Since(t.toldAt) >= succession.Beat || status.Differs(t.told)
	if all {
		t.toldAt = time.Now()
	}
	for id, l := range t.links {
		if !slices.Contains(plan.Links, id) {
			l.end()
			delete(t.links, id)
		}
	}
	// A mark is urgent for the host that waits for it, and for an heir.
	marked := status.Mark != t.told.Mark && !status.Hosting
	for _, id := range plan.Links {
		l, known := t.links[id]
		if !known {
			l = t.newLink(id)
			t.links[id] = l
		}
		if all || !known || marked && (id == plan.Source || plan.Source == "") {
			l.say(status)
		}
	}
	t.told = status
}

// complain logs a trouble once, when it has lasted.
func (t *thinker) complain(kind trouble, present bool, patience time.Duration, text func() string) {
	if !present {
		delete(t.complaints, kind)
		return
	}
	c, known := t.complaints[kind]
	if !known {
		c.since = time.Now()
	}
	if !c.logged && time.Since(c.since) >= patience {
		c.logged = true
		t.log().Warn(text())
	}
	t.complaints[kind] = c
}
