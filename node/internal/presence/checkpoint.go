package presence

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"paranode/node/internal/presence/book"
)

// recordsVersion changes only when an older reader would misread the records.
const recordsVersion = 1

// The keys of a member's records start with these.
const (
	versionRecord  = "version"
	commonsRecords = "c/"
	loanRecords    = "l/"
	noteRecords    = "t/"
)

// Checkpoint puts a hosted group's records that have changed since the last call. A
// nil value deletes one.
func (m *Member) Checkpoint(put func(key string, value []byte)) {
	if m.cfg.Saved == nil {
		return
	}
	under := func(prefix string) book.Put {
		return func(key string, value []byte) {
			if put(prefix+key, value); !m.versioned {
				m.versioned = true
				put(versionRecord, book.Encode(recordsVersion))
			}
		}
	}
	m.Commons.Checkpoint(under(commonsRecords))
	m.Entities.Checkpoint(under(loanRecords))
	m.noted.Checkpoint(under(noteRecords), func(key string) []byte { return m.notes[key] })
}

func damaged(err error) error {
	return fmt.Errorf("cannot restore the group's players, keys and loans: they are damaged: %w: go back to an earlier state", err)
}

// checkVersion comes before any other record is read.
func (m *Member) checkVersion() error {
	empty := true
	for key, value := range m.cfg.Saved {
		if empty = false; key != versionRecord {
			continue
		}
		version, err := book.Decode[uint64](value)
		if err != nil || version == 0 {
			break
		}
		if version > recordsVersion {
			return fmt.Errorf("cannot restore the group's players, keys and loans: they have version %d, "+
				"which is newer than this version reads (%d): upgrade paranode", version, recordsVersion)
		}
		m.versioned = true
		return nil
	}
	if !empty {
		return damaged(errors.New("they have no version"))
	}
	return nil
}

// restore reads the records other than those of the commons.
func (m *Member) restore() error {
	saved := m.cfg.Saved
	// No host makes a loan each microsecond, so none before has used these terms.
	firstTerm := uint64(max(0, m.cfg.Start.UnixMicro()))
	if err := m.Entities.Restore(book.Under(saved, loanRecords), firstTerm); err != nil {
		return err
	}
	m.Atlas.Withhold(true)
	m.noted, m.notes = book.Open(book.Under(saved, noteRecords)), map[string][]byte{}
	for key, value := range book.Under(saved, noteRecords) {
		if m.notes[key] = value; len(m.notes) > maxNotes || len(key)+len(value) > maxNote {
			return fmt.Errorf("record %.80q: it is too long, or one too many", key)
		}
	}
	return nil
}

// Note has checkpoints keep a few bytes on the scene's behalf, or with nil forget them.
func (m *Member) Note(key string, value []byte) {
	switch {
	case m.noted == nil:
	case value == nil:
		delete(m.notes, key)
	case len(m.notes) < maxNotes && len(key)+len(value) <= maxNote:
		m.notes[key] = value
	}
	m.noted.Touch("", key)
}

// Notes gives those whose keys have a prefix, in order and without it.
func (m *Member) Notes(prefix string) iter.Seq2[string, []byte] {
	return book.Under(func(yield func(string, []byte) bool) {
		for _, key := range slices.Sorted(maps.Keys(m.notes)) {
			if !yield(key, m.notes[key]) {
				return
			}
		}
	}, prefix)
}
