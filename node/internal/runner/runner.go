// Package runner drives one group in real time, on a goroutine of its own:
// mail in, a slice, mail out, and the scene's tick when it is due. Other
// goroutines only read its snapshots, so none waits for a script.
package runner

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"paranode/node/internal/ledger"
	"paranode/node/internal/mail"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

const (
	// maxLateTicks are caught up with; after a longer stall the scene skips.
	maxLateTicks = 4
	// idleSlice gives a group with no mail the chance to put neurons to sleep.
	idleSlice = 10 * time.Second
	// stopGrace is how long a stopping group has to finish its slice, and then
	// again to deliver what it has sent.
	stopGrace = time.Second
	// joinPatience is how long a group waits for the state of its world before it
	// starts without.
	joinPatience = 2 * time.Second
)

// Config describes a Runner.
type Config struct {
	Group npl.Config
	// Stage gets the group's seed.
	Stage stage.Config
	// Display, unless zero, is the stage's from the start.
	Display ui.Display
	// Box is the group's mail, which the Runner closes.
	Box *mail.Box
	// Main is started with Reason, unless it is empty.
	Main, Reason string
	// Started, unless nil, is called when the group has done waiting and begins to tick.
	Started func()

	// Journal, unless nil, takes the group's checkpoints, and Saved is what they have
	// come to so far.
	Journal Journal
	Saved   ledger.Records
	Durable bool
	// Failed is told why Saved cannot be restored, if that is found after Start has
	// returned. The runner has stopped by then, with no checkpoint.
	Failed func(error)
}

// Runner is a running group.
type Runner struct {
	group  *npl.Group
	stage  *stage.Stage
	box    *mail.Box
	world  string
	player bool
	// journal is nil until the group has been restored.
	journal Journal
	handing atomic.Bool

	snapshot atomic.Pointer[world.Snapshot]
	mu       sync.Mutex
	input    world.Input
	errands  chan func()

	stopping, stopped chan struct{}
	stopOnce          sync.Once
	interrupt         context.CancelFunc
}

// Start runs a group until Stop.
func Start(cfg Config) (*Runner, error) {
	ctx, interrupt := context.WithCancel(context.Background())
	cfg.Group.Start, cfg.Group.Stopwatch = time.Now(), time.Now
	r := &Runner{box: cfg.Box, world: cfg.Group.Namespace.ID, player: cfg.Stage.Player, interrupt: interrupt,
		errands: make(chan func()), stopping: make(chan struct{}), stopped: make(chan struct{})}
	r.group = npl.NewGroup(ctx, cfg.Group)
	cfg.Stage.Seed, cfg.Stage.Presence.Start = cfg.Group.Seed, cfg.Group.Start
	if cfg.Journal != nil {
		cfg.Stage.Presence.Saved = cfg.Saved.Under(presenceRecords)
	}
	var err error
	if r.stage, err = stage.New(r.group, cfg.Stage); err != nil {
		cfg.Stage.Presence.Port.Close()
		r.close()
		return nil, err
	}
	if cfg.Display != (ui.Display{}) {
		r.stage.SetDisplay(cfg.Display)
		r.input.Devices.Display = cfg.Display
	}
	if err := r.box.Restore(cfg.Saved.Under(mailRecords)); err != nil {
		r.close()
		return nil, err
	}
	go func() {
		var err error
		defer func() {
			if r.close(); err != nil && cfg.Failed != nil {
				cfg.Failed(err)
			}
		}()
		alarm := time.NewTimer(0)
		defer alarm.Stop()
		if !r.join(cfg.Group.Start, alarm) {
			return
		}
		if cfg.Journal != nil {
			err = r.restore(cfg.Saved.Under)
		}
		if err == nil && cfg.Main != "" {
			err = r.group.Start(cfg.Main, cfg.Reason)
		}
		if err != nil {
			return
		}
		r.journal = cfg.Journal
		if cfg.Started != nil {
			cfg.Started()
		}
		r.run(cfg.Group.Start, alarm)
	}()
	return r, nil
}

// join waits for the hosts, so that the main neuron finds the world as it is. It
// says whether to go on.
func (r *Runner) join(start time.Time, alarm *time.Timer) bool {
	for {
		now := time.Since(start)
		if r.stage.Sync(now); r.stage.Member().Ready() || now >= joinPatience {
			return true
		}
		if !r.wait(alarm, world.Tick) {
			return false
		}
	}
}

func (r *Runner) run(start time.Time, alarm *time.Timer) {
	nextTick, door := time.Since(start), &doorkeeper{r.group, r.box, r.world, r.stage.Banned}
	var checkpointed time.Duration
	for first := true; ; first = false {
		now := time.Since(start)
		// Mail waits for the first slice, so that the main neuron runs before it.
		if !first {
			r.box.Drain(door)
		}
		r.group.Slice(now)
		r.box.Flush()
		ticking := r.player || r.stage.Used() || r.stage.Member().Linked()
		if now >= nextTick {
			if nextTick = max(nextTick, now-maxLateTicks*world.Tick); ticking {
				r.tick(nextTick)
			}
			nextTick += world.Tick
		}
		wake := now + idleSlice
		if r.journal != nil {
			if now-checkpointed >= checkpointInterval {
				checkpointed = now
				r.checkpoint()
			}
			wake = checkpointed + checkpointInterval
		}
		if at, wanted := r.group.Next(); wanted {
			wake = min(wake, at)
		}
		if ticking {
			wake = min(wake, nextTick)
		}
		if !r.wait(alarm, wake-time.Since(start)) {
			return
		}
	}
}

// wait returns after d or when mail comes, and says whether to go on.
func (r *Runner) wait(alarm *time.Timer, d time.Duration) bool {
	select {
	case <-r.stopping:
		return false
	case errand := <-r.errands:
		errand()
		return true
	default:
	}
	if d <= 0 {
		return true
	}
	alarm.Reset(d)
	select {
	case <-r.stopping:
		return false
	case errand := <-r.errands:
		errand()
	case <-r.box.Woken():
	case <-alarm.C:
	}
	return true
}

func (r *Runner) tick(at time.Duration) {
	r.mu.Lock()
	input := r.input.Take()
	r.mu.Unlock()
	r.stage.Tick(at, input)
	if r.player {
		r.snapshot.Store(r.stage.Snapshot())
	}
}

func (r *Runner) close() {
	r.interrupt()
	if r.journal != nil {
		r.checkpoint()
	}
	if r.stage != nil {
		if r.handing.Load() {
			r.stage.Member().HandOver()
		}
		r.stage.Close()
	}
	r.group.Abandon()
	ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	r.box.Close(ctx, r.group)
	r.group.Close()
	close(r.stopped)
}

// Snapshot is the player's scene at the last tick, or nil before the first.
func (r *Runner) Snapshot() *world.Snapshot { return r.snapshot.Load() }

// Steer adds to the input of the next tick.
func (r *Runner) Steer(input world.Input) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.input.Add(input)
}

// Do runs work on the group's goroutine, between two slices, and waits for it. It
// reports false if the group has stopped.
func (r *Runner) Do(work func(*stage.Stage)) bool {
	done := make(chan struct{})
	select {
	case r.errands <- func() { defer close(done); work(r.stage) }:
		<-done
		return true
	case <-r.stopping:
		return false
	case <-r.stopped:
		return false
	}
}

// Release is what a group switches to.
type Release struct {
	Namespace *npl.Namespace
	// Groups are the world's hosted groups, as presence.Config has them.
	Groups []string
	// Main is activated with the reason "reload", unless it is empty.
	Main    string
	Durable bool
}

// ErrStopped says that the group has stopped.
var ErrStopped = errors.New("the group has stopped")

// Reload switches to a release between two slices, and waits for that. If it fails,
// the old one runs on.
func (r *Runner) Reload(to Release) error {
	err := ErrStopped
	r.Do(func(st *stage.Stage) {
		if err = st.Reload(to.Namespace); err != nil {
			return
		}
		if st.Member().SetGroups(to.Groups); to.Main != "" {
			err = r.group.Start(to.Main, "reload")
		}
	})
	return err
}

// Wake makes the group look at its Journal again.
func (r *Runner) Wake() { r.box.Wake() }

// HandOver is Stop for a group that another node is about to take over.
func (r *Runner) HandOver() {
	r.handing.Store(true)
	r.Stop()
}

// Stop ends the group between two slices, and waits for that.
func (r *Runner) Stop() {
	r.stopOnce.Do(func() { close(r.stopping) })
	defer time.AfterFunc(stopGrace, r.interrupt).Stop()
	<-r.stopped
}
