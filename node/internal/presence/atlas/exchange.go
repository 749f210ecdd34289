package atlas

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"paranode/node/internal/presence/seat"
)

// page is a message: some of a hosted group's entries.
type page struct {
	// First starts a whole copy, which ends with the first page that lacks More. The
	// group's earlier entries then no longer stand.
	First   bool     `cbor:"1,keyasint,omitempty"`
	Entries []*entry `cbor:"2,keyasint,omitempty"`
	More    bool     `cbor:"3,keyasint,omitempty"`
}

var (
	encoding, _ = cbor.EncOptions{ShortestFloat: cbor.ShortestFloat16}.EncMode()
	decoding, _ = cbor.DecOptions{
		MaxArrayElements: pageWeight/entryWeight + 1, MaxNestedLevels: 8,
		IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden,
	}.DecMode()
)

// reader is a member that hears of this group's entries.
type reader struct {
	peer seat.ID
	// briefed says that it has had them all.
	briefed bool
}

// Link starts a conversation with a member whose seat has been verified.
func (a *Atlas) Link(peer seat.ID) {
	if a.own.group != "" {
		a.readers = append(a.readers, reader{peer: peer})
	}
}

// Unlink ends it. A host's entries stay until it says otherwise.
func (a *Atlas) Unlink(peer seat.ID) {
	a.readers = slices.DeleteFunc(a.readers, func(r reader) bool { return r.peer == peer })
}

// Withhold keeps readers from being told anything, or lets them be. A group that is
// making its entries again would have them drop the rest.
func (a *Atlas) Withhold(on bool) { a.withheld = on }

// ForgetGroup removes the entries of a group that the world no longer has.
func (a *Atlas) ForgetGroup(group string) {
	if by := a.author(group); by != a.own {
		by.copies, by.copying = by.copies+1, true
		a.endCopy(by)
		a.authors = slices.DeleteFunc(a.authors, func(other *author) bool { return other == by })
	}
}

func (a *Atlas) noteChange(k key) {
	// A script may go on making and removing names between two ticks.
	if a.changed = append(a.changed, k); len(a.changed) > maxWeight/entryWeight {
		a.changed = nil
		for i := range a.readers {
			a.readers[i].briefed = false
		}
	}
}

// Busy reports whether Flush has work.
func (a *Atlas) Busy() bool {
	return len(a.changed) > 0 || slices.ContainsFunc(a.readers, func(r reader) bool { return !r.briefed })
}

// Flush tells new readers everything, and the rest what has changed.
func (a *Atlas) Flush(send seat.Send) {
	if a.withheld {
		return
	}
	news := a.pages(a.changed, false)
	var all [][]byte
	for i, r := range a.readers {
		due := news
		if !r.briefed {
			if all == nil {
				all = a.pages(slices.Collect(maps.Keys(a.own.entries)), true)
			}
			due, a.readers[i].briefed = all, true
		}
		for _, message := range due {
			send(r.peer, message)
		}
	}
	a.changed = nil
}

// pages puts removals first, so that the reader never holds more than the author.
func (a *Atlas) pages(keys []key, first bool) (messages [][]byte) {
	slices.SortFunc(keys, compareKeys)
	var removed, kept []*entry
	for _, k := range slices.Compact(keys) {
		if e := a.own.entries[k]; e != nil {
			kept = append(kept, e)
		} else {
			removed = append(removed, &entry{Kind: k.kind, Name: k.name, Removed: true})
		}
	}
	for rest, whole := slices.Concat(removed, kept), first; first || len(rest) > 0; first = false {
		n := 0
		for weight := 0; n < len(rest) && weight < pageWeight; n++ {
			weight += max(rest[n].weigh(), entryWeight)
		}
		message, _ := encoding.Marshal(page{First: first, Entries: rest[:n], More: whole && n < len(rest)}) // every page can be encoded
		messages, rest = append(messages, message), rest[n:]
	}
	return messages
}

// Receive takes a message. An error says that the peer broke the protocol.
func (a *Atlas) Receive(from seat.ID, message []byte) error {
	if !from.Hosted() || from.Group == a.own.group {
		return errors.New("only another hosted group can tell of places")
	}
	var p page
	if err := decoding.Unmarshal(message, &p); err != nil {
		return fmt.Errorf("bad page of places: %w", err)
	}
	by := a.author(from.Group)
	if p.First {
		by.copies, by.copying = by.copies+1, true
	}
	for _, e := range p.Entries {
		if e == nil || e.Kind == 0 || e.Kind >= kinds {
			continue // a later version's
		}
		if by.weight+e.weigh() > 2*maxWeight {
			a.endCopy(by) // earlier ones were cut short
		}
		err := e.check()
		if err == nil {
			err = a.enter(by, e)
		}
		if err != nil {
			return fmt.Errorf("bad place: %w", err)
		}
	}
	if !p.More {
		a.endCopy(by)
	}
	return nil
}

// endCopy removes the entries that a whole copy has not named.
func (a *Atlas) endCopy(by *author) {
	if !by.copying {
		return
	}
	by.copying = false
	for k, e := range by.entries {
		if e.copy != by.copies {
			by.weight -= e.weigh()
			delete(by.entries, k)
			a.decide(k)
		}
	}
}
