package ledger

import (
	"bufio"
	"context"
	"io"
)

// Serve writes to w what takes a ledger at from to this one's state, and then each
// batch once it is on the disk, until ctx ends or w fails. An empty ledger has nothing
// to say, so it replaces no state. A write that blocks is the caller's to end.
func (l *Ledger) Serve(ctx context.Context, w io.Writer, from Mark) error {
	out := bufio.NewWriterSize(w, chunkBytes)
	_, _ = out.WriteString(formatLine) // into the buffer
	l.mu.Lock()
	// The follower may have what this ledger has yet to write, and that is no fork.
	start := l.queued
	l.mu.Unlock()
	for {
		if err := out.Flush(); err != nil {
			return err
		}
		next, err := l.awaitLeg(ctx, start, from)
		if err != nil {
			return err
		}
		err = next.send(out)
		l.release(next.log)
		if err != nil {
			return err
		}
		from = next.to
	}
}

// leg takes a follower to the end of a view: by its batches from an offset on, or if
// that is 0 by a snapshot.
type leg struct {
	log  *logFile
	view view
	from int64
	to   Mark
}

func (l *Ledger) awaitLeg(ctx context.Context, written uint64, from Mark) (leg, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for !l.closed && ctx.Err() == nil {
		if log := l.log; log != nil && l.written >= written && log.mark != from && log.mark != (Mark{}) {
			next := leg{log: log, view: log.hold(), to: log.mark}
			// Batches that outweigh the state are more than a little.
			if offset, found := log.find(from); found && log.size-offset <= min(l.census.total+l.slack, maxFrame) {
				next.from = offset
			}
			return next, nil
		}
		_ = l.await(ctx)
	}
	if l.closed {
		return leg{}, ErrClosed
	}
	return leg{}, context.Cause(ctx)
}

func (g leg) send(w io.Writer) error {
	if g.from > 0 {
		return g.view.copyFrames(w, g.from)
	}
	state, records, err := g.view.state()
	if err != nil {
		return err
	}
	return writeSnapshot(w, preface{lineage: state}, records)
}
