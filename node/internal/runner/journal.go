package runner

import (
	"fmt"
	"time"

	"paranode/node/internal/ledger"
)

// The prefixes of a group's records.
const (
	NeuronRecords   = "n/"
	sceneRecords    = "s/"
	presenceRecords = "p/"
	mailRecords     = "m/"
)

// Journal takes a hosted group's checkpoints. No method blocks.
type Journal interface {
	// Append numbers a checkpoint. used says that the group has had a player, or mail
	// from anyone but a host, since the last.
	Append(changes []ledger.Change, used bool) (index uint64)
	// Safe is the last checkpoint that a durable group may show. Whoever raises it
	// calls the Runner's Wake. A group that is not durable waits for it too, for up to a
	// second, after it has been restored or has ceased to be durable.
	Safe() uint64
	// Behind says that the disk is not keeping up, so checkpoints should wait.
	Behind() bool
}

// schedule is when a group has been checkpointed, on its clock.
type schedule struct {
	// began and rested are the start of the last checkpoint and the end of the rest after it.
	began, rested time.Duration
	index         uint64
}

// restore brings back the scene and the scripts, once the world has been joined.
func (r *Runner) restore(saved ledger.Records) error {
	if err := r.stage.Restore(saved.Under(sceneRecords)); err != nil {
		return fmt.Errorf("cannot restore the scene: %w", err)
	}
	return r.group.Restore(saved.Under(NeuronRecords))
}

// keep follows each round. It lets out the mail that has become safe, takes a checkpoint
// if one is due, and returns when the group must next be awake for that.
func (r *Runner) keep() (wake time.Duration) {
	safe := r.journal.Safe()
	awaited := r.box.Release(safe)
	_, urgent := r.box.Due()
	now, due := r.now(), r.last.began+checkpointInterval
	switch {
	case r.secure(safe), urgent && awaited == 0:
		due = now
	case urgent && awaited < maxAwaited:
		due = min(due, r.last.rested)
	}
	if now < due {
		return due
	}
	if r.journal.Behind() {
		return now + checkpointInterval
	}
	// An interrupted slice may have stopped in the middle of an activation.
	if r.ctx.Err() != nil {
		return now
	}
	r.checkpoint()
	r.last.began, r.last.rested = now, r.now()+max(minRest, restFactor*(r.now()-now))
	safe = r.journal.Safe()
	r.box.Release(safe)
	if more, _ := r.box.Due(); r.secure(safe) || more || r.hasPlayers() {
		return now + checkpointInterval
	}
	return now + idleSlice
}

// Checkpoint takes one now, and waits until the Journal has it.
func (r *Runner) Checkpoint() {
	r.ask(r.errands, func() {
		if r.journal != nil && r.ctx.Err() == nil && !r.journal.Behind() {
			r.checkpoint()
		}
	})
}

func (r *Runner) players() int { return len(r.stage.Member().Commons.Players()) }

func (r *Runner) hasPlayers() bool { return r.players() > 0 }

func (r *Runner) checkpoint() {
	var changes []ledger.Change
	under := func(prefix string) func(string, []byte) {
		return func(key string, value []byte) {
			changes = append(changes, ledger.Change{Key: prefix + key, Value: value})
		}
	}
	r.group.Checkpoint(under(NeuronRecords))
	r.stage.Checkpoint(under(sceneRecords))
	r.stage.Member().Checkpoint(under(presenceRecords))
	r.box.Checkpoint(under(mailRecords))
	if r.ctx.Err() != nil {
		return // it may have been cut short
	}
	if used := r.door.visited || r.hasPlayers(); used || len(changes) > 0 {
		r.last.index, r.door.visited = r.journal.Append(changes, used), false
		r.meter.Checkpointed()
	}
	r.box.Filed(r.last.index)
	r.fileMilestone()
}
