package ledger

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Fork is a state that another has replaced without descending from it.
type Fork struct {
	// ID is short, and is typed by users.
	ID   string
	Mark Mark
	// Kept is when it was set aside.
	Kept  time.Time
	Bytes int64
	// idle says that its Use had not grown since it parted from what replaced it.
	idle bool
}

// chosen is the ownUse of a fork that a user has caused, which is never idle.
const chosen = math.MaxUint64

// Forks lists those that are kept, the newest first. Its error names any that cannot be
// read, and comes with the rest.
func (l *Ledger) Forks() (forks []Fork, err error) {
	ids, err := l.named(forkSuffix)
	for _, id := range ids {
		err = errors.Join(err, ignoreAbsence(l.look(id+forkSuffix, func(v view) error {
			var p preface
			_, _, first, err := v.first()
			if err == nil {
				p, err = parsePreface(first)
			}
			if err == nil {
				forks = append(forks, p.fork(id, v.size))
			}
			return cannotRead(v.path, err)
		})))
	}
	slices.SortFunc(forks, func(a, b Fork) int { return b.Kept.Compare(a.Kept) })
	return forks, err
}

func (p preface) fork(id string, size int64) Fork {
	return Fork{ID: id, Mark: p.mark, Kept: time.Unix(0, int64(p.kept)), Bytes: size, idle: p.ownUse == 0}
}

func (l *Ledger) lookAtFork(id string, use func(view) error) error {
	ids, err := l.named(forkSuffix)
	if err == nil && !slices.Contains(ids, id) {
		err = fmt.Errorf("there is no fork %q on this node: `paranode groups` lists them", id)
	}
	if err != nil {
		return err
	}
	return l.look(id+forkSuffix, use)
}

// ReadFork gives a fork's records.
func (l *Ledger) ReadFork(id string) (Records, error) {
	all := contents{}
	err := l.lookAtFork(id, func(v view) error {
		_, err := v.scan(all.apply)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all.sorted(), nil
}

// AddFork keeps records that come from elsewhere as a fork. The same again is the same fork.
func (l *Ledger) AddFork(mark Mark, records Records) (fork Fork, err error) {
	if err := records.check(); err != nil {
		return Fork{}, fmt.Errorf("cannot keep the state: %w", err)
	}
	if !mark.sound() {
		mark.Origin, mark.Index = newID(), 1
	}
	err = l.inTurn(func() (err error) {
		fork, err = l.keep(preface{lineage: lineage{mark: mark}, ownUse: chosen}, records.source, "")
		return err
	})
	return fork, err
}

// KeepHead keeps a copy of the head as a fork, unless it is empty.
func (l *Ledger) KeepHead() error {
	return l.inTurn(func() error {
		_, err := l.forkHead(chosen, "")
		return err
	})
}

// Adopt makes a fork the head, durably, and keeps the head as a fork unless it is empty.
func (l *Ledger) Adopt(id string) error {
	return l.inTurn(func() error {
		var (
			d      *draft
			head   lineage
			census = newCensus()
		)
		err := l.lookAtFork(id, func(v view) (err error) {
			var records source
			if head, records, err = v.state(); err != nil {
				return err
			}
			d, err = l.draftOf(preface{lineage: head}, func(put func(key, value []byte) error) error {
				return records(func(key, value []byte) error {
					census.add(key, value)
					return put(key, value)
				})
			})
			return err
		})
		if err != nil {
			return err
		}
		defer d.discard()
		former, err := l.forkHead(chosen, id)
		if err == nil {
			err = l.replace(d, head, census)
		}
		if err == nil && former.ID != id {
			_ = l.disk.remove(l.path(id + forkSuffix)) // it would do no harm
		}
		return err
	})
}

// forkHead keeps the head as a fork, unless it is empty.
func (l *Ledger) forkHead(ownUse uint64, leaving string) (Fork, error) {
	if err := l.flush(); err != nil || l.log == nil || l.log.mark == (Mark{}) {
		return Fork{}, err
	}
	state, records, err := l.log.state()
	if err != nil {
		return Fork{}, err
	}
	return l.keep(preface{lineage: state, ownUse: ownUse}, records, leaving)
}

// keep saves a fork, and drops those that are then too many. The one that is leaving is
// neither counted nor dropped.
func (l *Ledger) keep(p preface, records source, leaving string) (Fork, error) {
	others, _ := l.Forks() // what cannot be read is left alone
	p.kept = uint64(time.Now().UnixNano())
	if len(others) > 0 {
		p.kept = max(p.kept, uint64(others[0].Kept.UnixNano())+1)
	}
	var digest uint64 // of the records in any order
	d, err := l.draftOf(p, func(put func(key, value []byte) error) error {
		return records(func(key, value []byte) error {
			digest += (xxhash.Sum64(key) | 1) * (xxhash.Sum64(value) | 1)
			return put(key, value)
		})
	})
	if err != nil {
		return Fork{}, err
	}
	defer d.discard()
	name := sha256.Sum256(fmt.Append(nil, p.mark, digest))
	fork := p.fork(fmt.Sprintf("%x", name[:4]), d.size)
	if err := d.commit(fork.ID + forkSuffix); err != nil {
		return Fork{}, err
	}
	others = slices.DeleteFunc(others, func(f Fork) bool { return f.ID == fork.ID || f.ID == leaving })
	dropped := surplus(append([]Fork{fork}, others...))
	for _, f := range dropped {
		_ = l.disk.remove(l.path(f.ID + forkSuffix)) // or else the next time
	}
	if l.options.Forked != nil && !slices.Contains(dropped, fork) {
		l.options.Forked(fork)
	}
	return fork, nil
}

// surplus picks, from forks with the newest first, the idle ones and then the oldest.
func surplus(forks []Fork) []Fork {
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(forks, func(a, b Fork) int { return cmp.Compare(rank[a.idle], rank[b.idle]) })
	var size int64
	for i, f := range forks {
		if size += f.Bytes; i == maxForks || i > 0 && size > maxForkBytes {
			return forks[i:]
		}
	}
	return nil
}
