package keeper

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
	"paranode/node/internal/pause"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/succession"
)

// post is a node's part in hosting one group. One goroutine thinks, and never waits for
// a script or a peer, so that its statuses keep their beat; another acts on the plan.
type post struct {
	groupKey
	keeper *Keeper
	ledger *ledger.Ledger
	born   time.Time
	ctx    context.Context
	stop   context.CancelFunc
	wg     sync.WaitGroup

	news, orders chan struct{}
	errands      chan func()
	// safe is the plan's, for the running group.
	safe atomic.Uint64

	mu      sync.Mutex
	machine *succession.Machine
	place   hosting.Placement
	plan    succession.Plan
	// asked counts what has been asked of the machine, planned how much of that the plan
	// covers, and done how much of that has been acted on.
	asked, planned, done uint64
	// stale is the count below which a plan is for a group that has since stopped.
	stale uint64
	// changed is closed and replaced at each plan, and when one has been acted on.
	changed chan struct{}
	ready   bool
	// failure is why the group last failed to start, and failures how often it has in a row.
	failure  error
	failures int
	retryAt  time.Time
	running  Group
	// heard are the streams of statuses, and served ends the copying by each node.
	heard  map[peer.ID]network.Stream
	served map[peer.ID]*copying
	closed bool
}

func (k *Keeper) openPost(key groupKey) error {
	p := &post{
		groupKey: key, keeper: k, born: time.Now(), place: k.cfg.Hosts.Charter(key.namespace).Placement(key.group),
		news: make(chan struct{}, 1), orders: make(chan struct{}, 1), errands: make(chan func()), changed: make(chan struct{}),
		heard: map[peer.ID]network.Stream{}, served: map[peer.ID]*copying{},
	}
	memory, err := p.openLedger()
	if err != nil {
		return fmt.Errorf("cannot open the state of %s: %w", key, err)
	}
	p.machine, p.plan.Memory = succession.New(k.self, p.place, memory, p.ledger.Head()), memory
	p.ctx, p.stop = context.WithCancel(k.ctx)
	p.wg.Go(p.think)
	p.wg.Go(p.act)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.posts[key] = p
	return nil
}

func (p *post) log() *slog.Logger {
	return p.keeper.cfg.Log.With("world", p.namespace, "group", p.group)
}

// openLedger sets a damaged one aside if another host may have a good copy.
func (p *post) openLedger() (memory succession.Memory, err error) {
	log, dir := p.log(), p.keeper.cfg.Folder(p.namespace, p.group)
	options := ledger.Options{Changed: p.wake, Forked: func(f ledger.Fork) {
		log.Warn(fmt.Sprintf("this node's state of %s has given way to another, and is kept as the fork %s: `paranode state` with --fork shows it, and `paranode restore` brings it back", p.groupKey, f.ID), "event", "fork")
	}}
	p.ledger, err = ledger.Open(dir, options)
	mended := errors.Is(err, ledger.ErrDamaged) && p.place.Roaming && (p.place.Anyone || len(p.place.Named) > 1)
	if mended {
		var moved []string
		if moved, err = ledger.SetAside(dir); err == nil {
			log.Error(fmt.Sprintf("the state of %s is damaged here, so it will be copied from another host: it is set aside as %s", p.groupKey, strings.Join(moved, ", ")))
			p.ledger, err = ledger.Open(dir, options)
		}
	}
	if err != nil {
		return memory, err
	}
	if memory, err = decodeMemory(p.ledger.Note()); err != nil {
		return memory, errors.Join(fmt.Errorf("%s: %w", dir, err), p.ledger.Close())
	}
	if mended {
		memory.Tenure, memory.Highest = hosting.Tenure{}, max(memory.Highest, 1)
	}
	return memory, nil
}

func (key groupKey) String() string {
	if key.group == seat.Steward {
		return "the meeting place of " + key.namespace
	}
	return fmt.Sprintf("group %q of %s", key.group, key.namespace)
}

func (p *post) wake() { pause.Nudge(p.news) }

func (p *post) now() time.Duration { return time.Since(p.born) }

// tell gives the machine news.
func (p *post) tell(news func(*succession.Machine)) {
	p.mu.Lock()
	news(p.machine)
	p.asked++
	p.mu.Unlock()
	p.wake()
}

// setReady also ends the pause after a failure, since a new release may have cured it.
func (p *post) setReady(ready bool) {
	p.tell(func(*succession.Machine) { p.ready, p.failure, p.failures = ready, nil, 0 })
}

// announce needs the lock.
func (p *post) announce() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// await waits until holds, which is called with the lock, says so.
func (p *post) await(ctx context.Context, holds func() bool) error {
	for {
		p.mu.Lock()
		held, changed := holds(), p.changed
		p.mu.Unlock()
		if held {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-p.ctx.Done():
			return fmt.Errorf("this node no longer keeps %s", p.groupKey)
		}
	}
}

// settle waits until all that has been asked is done, and gives any failure to start.
func (p *post) settle(ctx context.Context) (failure error) {
	p.mu.Lock()
	asked := p.asked
	p.mu.Unlock()
	err := p.await(ctx, func() bool {
		failure = p.failure
		// A group does not finish stopping until the disk has room, and gc waits for publishers.
		if _, diskErr := p.ledger.Synced(); diskErr != nil && p.plan.Stopping {
			failure = fmt.Errorf("cannot stop %s yet: %w", p.groupKey, diskErr)
			return true
		}
		return p.done >= asked
	})
	return errors.Join(err, failure)
}

// enter starts work for another node that close will wait for, if it is welcome.
func (p *post) enter(from peer.ID, want purpose) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	welcome := want == toOrder || want == toTell && p.machine.Hears(from) || want == toCopy && slices.Contains(p.plan.Copiers, from)
	if p.closed || !welcome {
		return false
	}
	p.wg.Add(1)
	return true
}

func (p *post) close() error {
	p.tell((*succession.Machine).Leave)
	ctx, cancel := context.WithTimeout(p.ctx, leaveTime)
	defer cancel()
	if p.await(ctx, func() bool { return p.machine.Left() }) != nil {
		p.log().Warn(fmt.Sprintf("%s could not be handed over in time", p.groupKey))
	}
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.stop()
	p.wg.Wait()
	return p.ledger.Close()
}
