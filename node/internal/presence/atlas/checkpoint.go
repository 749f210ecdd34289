package atlas

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"paranode/node/internal/presence/book"
)

// savedEntry is one of a group's own, or its removal of one that a top level made.
type savedEntry struct {
	Entry  entry  `cbor:"1,keyasint"`
	File   string `cbor:"2,keyasint,omitempty"`
	Played bool   `cbor:"3,keyasint,omitempty"`
}

func (k key) record() string { return strconv.Itoa(int(k.kind)) + "/" + k.name }

// Restore takes what Checkpoint has put, in an atlas that is empty. Nobody is told of
// the entries until Begin.
func (a *Atlas) Restore(saved book.Records) error {
	a.book, a.resuming = book.Open(saved), true
	for name, value := range saved {
		if err := a.restore(name, value); err != nil {
			return fmt.Errorf("record %.80q: %w", name, err)
		}
	}
	return nil
}

func (a *Atlas) restore(name string, value []byte) error {
	saved, err := book.Decode[savedEntry](value)
	e := &saved.Entry
	if err == nil && (e.Kind == 0 || e.Kind >= kinds) {
		return nil // a later version's
	}
	if err = cmp.Or(err, e.check()); err != nil {
		return err
	}
	if name != e.key().record() || len(saved.File) > maxFile || len(a.sources) >= maxSources {
		return errors.New("it is misnamed, or one too many")
	}
	a.sources[e.key()] = source{file: saved.File, played: saved.Played}
	return a.enter(a.own, e)
}

// Begin says that the group's scripts have started.
func (a *Atlas) Begin() { a.resuming = false }

// Checkpoint puts the group's entries that have changed since the last call.
func (a *Atlas) Checkpoint(put book.Put) {
	a.book.Checkpoint(put, func(name string) []byte {
		k := key{kind(name[0] - '0'), name[2:]}
		from, kept := a.sources[k]
		if !kept {
			return nil
		}
		e := cmp.Or(a.own.entries[k], &entry{Kind: k.kind, Name: k.name, Removed: true})
		return book.Encode(savedEntry{*e, from.file, from.played})
	})
}
