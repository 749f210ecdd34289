// Package ledger keeps a map of records on disk, privately, through any crash, and
// copies it to other nodes. It never reads a value.
package ledger

import (
	"context"
	"io"
	"iter"
	"time"
)

// Mark names one state of a ledger. The zero value is that of an empty one.
type Mark struct {
	// Origin is a random number, made with the first batch, that all descendants share.
	Origin uint64
	// Epoch and Use are the last batch's, and Index counts batches from the origin.
	Epoch, Index, Use uint64
	// Sum is a checksum of all the batches, so equal marks mean equal records.
	Sum uint64
}

// Change sets a record, or with a nil Value deletes it.
type Change struct {
	Key   string
	Value []byte
}

// Batch is changes that happen together or not at all. It may have none.
type Batch struct {
	// Epoch is the writer's, and Use the seconds for which the state has been in use.
	Epoch, Use uint64
	Changes    []Change
}

// Fork is a state that another has replaced without descending from it.
type Fork struct {
	// ID is short, and is typed by users.
	ID   string
	Mark Mark
	// Kept is when it was set aside.
	Kept  time.Time
	Bytes int64
}

// Options adjust Open.
type Options struct {
	// Changed, unless nil, is called from any goroutine when Synced has changed. It
	// must not block or call the ledger.
	Changed func()
	// Forked, unless nil, hears of each fork that is kept.
	Forked func(Fork)
}

// Ledger is safe for concurrent use.
type Ledger struct{}

// Open opens the ledger in a folder, which is made when it is first written.
func Open(dir string, options Options) (*Ledger, error) { return &Ledger{}, nil }

// Append adds a batch, whose slices it keeps, and returns before it is on the disk.
func (l *Ledger) Append(b Batch) Mark { return Mark{} }

// Head is the state after the last batch.
func (l *Ledger) Head() Mark { return Mark{} }

// Synced is the state that is on the disk, and why no more is, if writing fails. The
// ledger keeps trying.
func (l *Ledger) Synced() (Mark, error) { return Mark{}, nil }

// Backlog is the bytes that wait for the disk.
func (l *Ledger) Backlog() int64 { return 0 }

// Sync waits until the head is on the disk, or writing fails.
func (l *Ledger) Sync(ctx context.Context) error { return nil }

// Read gives the records of the head.
func (l *Ledger) Read() (Records, error) { return nil, nil }

// Serve writes to w what takes a ledger at from to this one's state, and then each
// batch once it is on the disk, until ctx ends or w fails.
func (l *Ledger) Serve(ctx context.Context, w io.Writer, from Mark) error { return nil }

// Follow applies what Serve has written, until r ends. A state that the one served
// does not descend from is kept as a fork, and is replaced only by a whole one.
func (l *Ledger) Follow(r io.Reader) error { return nil }

// Note is what SetNote last saved, or nil.
func (l *Ledger) Note() []byte { return nil }

// SetNote saves a few bytes durably. They are no part of the state, and are not copied.
func (l *Ledger) SetNote(note []byte) error { return nil }

// Forks lists those that are kept, the newest first.
func (l *Ledger) Forks() ([]Fork, error) { return nil, nil }

// ReadFork gives a fork's records.
func (l *Ledger) ReadFork(id string) (Records, error) { return nil, nil }

// AddFork keeps records that come from elsewhere as a fork.
func (l *Ledger) AddFork(mark Mark, records Records) (Fork, error) { return Fork{}, nil }

// Adopt makes a fork the head, durably, and keeps the head as a fork unless it is empty.
func (l *Ledger) Adopt(id string) error { return nil }

// Close returns when all is on the disk, or says why it is not. It may be called twice.
func (l *Ledger) Close() error { return nil }

// Records are a whole state, sorted by key.
type Records []Change

// Under gives the records whose keys have a prefix, without it.
func (r Records) Under(prefix string) iter.Seq2[string, []byte] {
	return func(func(string, []byte) bool) {}
}
