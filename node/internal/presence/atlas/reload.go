package atlas

import (
	"maps"
	"slices"
)

// source says what has made one of this member's entries, or removed it.
type source struct {
	// file is the last whose top level set it, and played says that an activation has since.
	file   string
	played bool
	// stale says that no top level has set it in this reload.
	stale bool
}

// SetLoading gives the atlas the means to tell whose top level is writing, if any is,
// and whether it has run before. Such a one leaves what activations have changed.
func (a *Atlas) SetLoading(loading func() (file string, again bool)) { a.loading = loading }

// write makes an entry of this member's.
func (a *Atlas) write(e entry) error {
	if err := e.check(); err != nil {
		return err
	}
	from := a.sources[e.key()]
	file, again := a.loading()
	if file != "" {
		from = source{file: file, played: from.played && again}
	}
	if file == "" || !from.played {
		if err := a.publish(&e); err != nil {
			return err
		}
	}
	from.played = from.played || file == ""
	a.note(e.key(), from)
	return nil
}

func (a *Atlas) publish(e *entry) error {
	err := a.enter(a.own, e)
	if err == nil && len(a.readers) > 0 {
		a.noteChange(e.key())
	}
	return err
}

// note remembers a removal only while a top level might undo it.
func (a *Atlas) note(k key, from source) {
	a.sources[k] = from
	if a.own.entries[k] == nil && (from.file == "" || !from.played || len(a.sources) > maxSources/2) {
		delete(a.sources, k)
	}
	a.book.Touch("", k.record())
}

// BeginReload comes before top levels run again.
func (a *Atlas) BeginReload() {
	for k, from := range a.sources {
		from.stale = from.file != ""
		a.sources[k] = from
	}
}

// EndReload removes what top levels no longer set, unless an activation has changed it.
func (a *Atlas) EndReload() {
	for _, k := range slices.SortedFunc(maps.Keys(a.sources), compareKeys) {
		from := a.sources[k]
		if !from.stale {
			continue
		}
		if !from.played {
			_ = a.publish(&entry{Kind: k.kind, Name: k.name, Removed: true}) // a removal needs no room
		}
		a.note(k, source{played: from.played})
	}
}

// ForgetGroup removes the entries of a group that the world no longer has.
func (a *Atlas) ForgetGroup(group string) {
	if by := a.author(group); by != a.own {
		by.copies, by.copying = by.copies+1, true
		a.endCopy(by)
		a.authors = slices.DeleteFunc(a.authors, func(other *author) bool { return other == by })
	}
}
