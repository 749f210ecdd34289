package runner

import (
	"errors"
	"iter"
	"time"

	"paranode/node/internal/ledger"
)

// checkpointInterval leaves half of the second that a crash may lose for the disk.
const checkpointInterval = 500 * time.Millisecond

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
	// calls the Runner's Wake.
	Safe() uint64
	// Behind says that the disk is not keeping up, so checkpoints should wait.
	Behind() bool
}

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
	if len(changes) > 0 {
		r.journal.Append(changes, true)
	}
}

func (r *Runner) restore(saved func(prefix string) iter.Seq2[string, []byte]) error {
	return errors.Join(r.stage.Restore(saved(sceneRecords)), r.group.Restore(saved(NeuronRecords)))
}
