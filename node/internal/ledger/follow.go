package ledger

import (
	"context"
	"errors"
	"fmt"
	"io"
)

var errOvertaken = errors.New("this node has written to it meanwhile")

// Follow applies what Serve has written, until r ends. A state that the one served
// does not descend from is kept as a fork, and is replaced only by a whole one.
func (l *Ledger) Follow(r io.Reader) error {
	l.mu.Lock()
	f := follower{l, newFrameReader(r, maxFrame), l.appends}
	l.mu.Unlock()
	_, err := f.stream.r.Peek(1)
	if err == nil {
		err = f.stream.readFormat()
	}
	for err == nil {
		err = f.takeNext()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("cannot copy the state: %w", err)
}

type follower struct {
	ledger  *Ledger
	stream  *frameReader
	appends uint64
}

func (f follower) takeNext() error {
	next, err := f.stream.next()
	if err != nil {
		return err
	}
	if next.kind() == beginFrame {
		return f.takeSnapshot(next)
	}
	e, err := parseEntry(f.stream.keep())
	if err != nil {
		return err
	}
	if err := f.takeBatch(e); err != nil || f.ledger.Backlog() <= maxUnwritten {
		return err
	}
	return f.ledger.Sync(context.Background())
}

func (f follower) takeBatch(e entry) error {
	l := f.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closed:
		return ErrClosed
	case l.appends != f.appends:
		return errOvertaken
	case !e.follows(l.head.mark) || !e.mark.sound():
		return errMisplaced
	}
	if err := l.census.admit(e.changes); err != nil {
		return err
	}
	l.run = 0
	l.enqueue(e)
	return nil
}

func (f follower) takeSnapshot(begin frame) error {
	l := f.ledger
	p, err := parsePreface(begin)
	if err != nil {
		return err
	}
	if !p.mark.sound() {
		return errMalformed
	}
	if l.isClosed() {
		return ErrClosed
	}
	census := newCensus()
	d, err := l.draftOf(preface{lineage: p.lineage}, f.stream.records(census))
	if err != nil {
		return err
	}
	defer d.discard()
	if err := d.sync(); err != nil {
		return err
	}
	return l.inTurn(func() error {
		l.mu.Lock()
		ours, overtaken := l.head.mark, l.appends != f.appends
		index, use := l.head.parting(p.lineage)
		l.mu.Unlock()
		if overtaken {
			return errOvertaken
		}
		if index < ours.Index {
			if _, err := l.forkHead(ours.Use-min(use, ours.Use), ""); err != nil {
				return err
			}
		}
		return l.replace(d, p.lineage, census)
	})
}

// records is the source of a snapshot from elsewhere. It counts them into a census.
func (r *frameReader) records(into *census) source {
	return func(put func(key, value []byte) error) error {
		return r.readRecords(func(c changes) error {
			if err := into.admit(c); err != nil {
				return err
			}
			for key, value := range c.all {
				if value == nil || !into.add(key, value) {
					return errMalformed
				}
				if err := put(key, value); err != nil {
					return err
				}
			}
			return nil
		})
	}
}
