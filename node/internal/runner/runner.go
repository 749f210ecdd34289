// Package runner drives one group in real time, on a goroutine of its own:
// mail in, a slice, mail out, and a tick and a checkpoint when due. Other
// goroutines only read its snapshots, so none waits for a script.
package runner

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"paranode/node/internal/cputime"
	"paranode/node/internal/ledger"
	"paranode/node/internal/mail"
	"paranode/node/internal/meter"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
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
	// Meter, unless nil, counts what the group does. The Runner closes it too.
	Meter *meter.Group
	// Main is started with Reason, unless it is empty.
	Main, Reason string
	// Started, unless nil, is called when the group has done waiting and begins to tick.
	Started func()
	// Attach, unless nil, is given the Runner before it runs, and detach is called when it has stopped.
	Attach func(*Runner) (detach func())
	// Offline says that no host can answer, so the group does not wait for them.
	Offline bool
	// Overseer, unless nil, is for a player's group.
	Overseer Overseer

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
	group    *npl.Group
	stage    *stage.Stage
	box      *mail.Box
	meter    *meter.Group
	door     *doorkeeper
	player   bool
	offline  bool
	overseer Overseer
	detach   func()

	start    time.Time
	nextTick time.Duration
	alarm    alarm

	// kept says that it was given a Journal. journal is nil until the group has been restored.
	kept      bool
	journal   Journal
	last      schedule
	milestone milestone

	snapshot atomic.Pointer[world.Snapshot]
	mu       sync.Mutex
	input    world.Input
	// reloads are errands that wait until the group has been restored.
	errands, reloads chan func()

	stopping, stopped chan struct{}
	stopOnce          sync.Once
	handing           atomic.Bool
	// watchdog interrupts the slice that keeps a stopping group too long, which ends ctx.
	watchdog  *time.Timer
	interrupt context.CancelFunc
	ctx       context.Context
}

// Start runs a group until Stop.
func Start(cfg Config) (*Runner, error) {
	r := &Runner{
		box: cfg.Box, meter: cfg.Meter, player: cfg.Stage.Player, offline: cfg.Offline, overseer: cfg.Overseer, kept: cfg.Journal != nil, start: time.Now(), alarm: alarm{ring: cfg.Box.Wake},
		errands: make(chan func()), reloads: make(chan func()), stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
	r.ctx, r.interrupt = context.WithCancel(context.Background())
	if err := r.build(cfg); err != nil {
		r.close()
		return nil, err
	}
	if cfg.Attach != nil {
		r.detach = cfg.Attach(r)
	}
	go func() {
		err := r.live(&cfg)
		failed := err != nil && r.ctx.Err() == nil
		if r.close(); failed && cfg.Failed != nil {
			cfg.Failed(err)
		}
	}()
	return r, nil
}

func (r *Runner) build(cfg Config) (err error) {
	cfg.Group.Start, cfg.Group.Stopwatch, cfg.Group.CPUTime = r.start, time.Now, cputime.Used
	r.group = npl.NewGroup(r.ctx, cfg.Group)
	cfg.Stage.Seed, cfg.Stage.Presence.Start = cfg.Group.Seed, r.start
	if r.kept {
		cfg.Stage.Presence.Saved = cfg.Saved.Under(presenceRecords)
	}
	if r.stage, err = stage.New(r.group, cfg.Stage); err != nil {
		cfg.Stage.Presence.Port.Close()
		return err
	}
	r.door = &doorkeeper{Group: r.group, box: r.box, meter: r.meter, world: cfg.Group.Namespace.ID, banned: r.stage.Banned}
	if cfg.Display != (ui.Display{}) {
		r.stage.SetDisplay(cfg.Display)
		r.input.Devices.Display = cfg.Display
	}
	if err := r.findMain(cfg.Group.Namespace, cfg.Main); err != nil {
		return err
	}
	return r.box.Restore(cfg.Saved.Under(mailRecords))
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
	return r.ask(r.errands, func() { work(r.stage) })
}

func (r *Runner) ask(queue chan<- func(), work func()) bool {
	done := make(chan struct{})
	select {
	case queue <- func() { defer close(done); work() }:
		<-done
		return true
	case <-r.stopping:
		return false
	case <-r.stopped:
		return false
	}
}

// Wake makes the group look at its Journal again.
func (r *Runner) Wake() { r.box.Wake() }
