package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
)

// Options adjust Open.
type Options struct {
	// Changed, unless nil, is called from any goroutine when Synced has changed. It
	// must not block or call the ledger.
	Changed func()
	// Forked, unless nil, hears of each fork that is kept.
	Forked func(Fork)
}

// Ledger is safe for concurrent use. Follow and Adopt replace what Append adds to, so
// its owner does one or the other at a time.
type Ledger struct {
	folder
	options Options
	slack   int64
	// turn is held by whoever changes the folder. It is taken before mu.
	turn chan struct{}
	// stray is a log that failed to be installed, and has to go before any more is written.
	stray string

	workers sync.WaitGroup
	closing sync.Once
	done    chan struct{}
	// hurry has the writer try a failed disk again at once.
	hurry chan struct{}

	// mu is never held while the disk is used.
	mu     sync.Mutex
	head   lineage
	census *census
	// run is that of this ledger's own batches, or 0 if the head came from elsewhere.
	run  uint64
	log  *logFile
	note []byte
	// waiting leads from the log's end to the head. queued and written count entries.
	waiting         []entry
	backlog         int64
	queued, written uint64
	// appends counts calls of Append, so that Follow knows when it is out of date.
	appends uint64
	// failure is that of the last write, and damage what a compaction has found.
	failure, damage error
	// news is closed, and replaced, after each attempt to write.
	news chan struct{}
	// compactAfter is the size that the log must pass after a compaction has failed.
	compactAfter                int64
	writing, compacting, closed bool
}

// Open opens the ledger in a folder, which is made when it is first written.
func Open(dir string, options Options) (*Ledger, error) {
	return open(folder{osDisk{}, dir}, logSlack, options)
}

func open(f folder, slack int64, options Options) (*Ledger, error) {
	l := &Ledger{
		folder: f, options: options, slack: slack, census: newCensus(),
		turn: make(chan struct{}, 1), hurry: make(chan struct{}, 1), done: make(chan struct{}), news: make(chan struct{}),
	}
	numbers, err := f.logs()
	if err != nil {
		return nil, err
	}
	if l.note, err = f.readNote(); err != nil {
		return nil, err
	}
	if len(numbers) > 0 {
		if err := l.recoverLog(numbers[len(numbers)-1]); err != nil {
			return nil, err
		}
		numbers = numbers[:len(numbers)-1]
	}
	f.tidy(numbers)
	return l, nil
}

// recoverLog drops a torn tail, and syncs what a killed process left with the system.
func (l *Ledger) recoverLog(number uint64) error {
	log, s, err := l.openLog(number, l.census.apply)
	if err != nil {
		return err
	}
	err = cmp.Or(log.file.Truncate(log.size), l.disk.syncDir(l.dir))
	if s.sealed != s.whole {
		err = log.settle(log.size, err)
	}
	if err != nil {
		return errors.Join(cannotSave(l.dir, err), log.file.Close())
	}
	log.hold()
	l.log, l.head = log, s.lineage
	return nil
}

// Append adds a batch, and returns before it is on the disk. After Close it does nothing.
func (l *Ledger) Append(b Batch) Mark {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return Mark{Origin: l.head.mark.Origin, Index: l.head.mark.Index + 1} // which is never synced
	}
	if l.run == 0 {
		l.run = newID()
	}
	l.appends++
	l.enqueue(newEntry(l.head.mark, l.run, b))
	return l.head.mark
}

// Head is the state after the last batch.
func (l *Ledger) Head() Mark {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.head.mark
}

// LabelKey is that of the one record that can be had without reading the state.
const LabelKey = "h/release"

// Label is the value of that record at the head, or nil. It must not be changed.
func (l *Ledger) Label() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.census.label
}

// Synced is the state that is on the disk, and why no more is, if writing fails. The
// ledger keeps trying.
func (l *Ledger) Synced() (mark Mark, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.log != nil {
		mark = l.log.mark
	}
	return mark, cmp.Or(l.failure, l.damage)
}

// Backlog is the bytes that wait for the disk.
func (l *Ledger) Backlog() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.backlog
}

// Sync waits until the head is on the disk, or writing fails.
func (l *Ledger) Sync(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for target := l.queued; l.written < target; {
		if l.failure != nil {
			select {
			case l.hurry <- struct{}{}:
			default:
			}
		}
		if err := l.await(ctx); err != nil && l.written < target {
			return cmp.Or(l.failure, err)
		}
		if l.failure != nil && l.written < target {
			return l.failure
		}
	}
	return nil
}

// await lets go of mu until there is news.
func (l *Ledger) await(ctx context.Context) error {
	news := l.news
	l.mu.Unlock()
	defer l.mu.Lock()
	select {
	case <-news:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Read gives the records of the head.
func (l *Ledger) Read() (Records, error) {
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return nil, ErrClosed
	}
	log, waiting := l.log, slices.Clone(l.waiting)
	var v view
	if log != nil {
		v = log.hold()
		defer l.release(log)
	}
	l.mu.Unlock()
	all := contents{}
	if log != nil {
		if _, err := v.scan(all.apply); err != nil {
			return nil, err
		}
	}
	for _, e := range waiting {
		_ = all.apply(e.changes)
	}
	return all.sorted(), nil
}

// Close returns when all is on the disk, or says why it is not. It may be called twice.
func (l *Ledger) Close() error {
	l.closing.Do(func() {
		l.mu.Lock()
		l.closed = true
		l.mu.Unlock()
		close(l.done)
		l.workers.Wait()
		l.turn <- struct{}{}
		_ = l.flush() // it is l.failure
		l.mu.Lock()
		close(l.news) // for good
		l.mu.Unlock()
		if l.log != nil {
			l.release(l.log)
		}
		<-l.turn
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}
