package npl

import (
	"maps"
	"slices"
	"strings"

	"paranode/npl/internal/sandbox/keep"
)

// The keys of a transit's records. A parcel's pieces follow it, each with a number.
const (
	transitKey      = "v/"
	transitStateKey = transitKey + "state"
	heldKey         = transitKey + "m"
	parcelKey       = transitKey + "p"
)

// transitState is what a transit saves besides its parcels and mail.
type transitState struct {
	Version uint64 `cbor:"1,keyasint"`
	// Cleared has for each giver the Seq up to which its Transfers are over, and Taken the
	// ID of its last parcel.
	Cleared map[string]uint64 `cbor:"2,keyasint,omitempty"`
	Taken   map[string]uint64 `cbor:"3,keyasint,omitempty"`
	// Residents are the group's files in each release since it last awaited nothing. A neuron
	// that is in all of them has not been away. With none, any may have been.
	Residents []selection `cbor:"4,keyasint,omitempty"`
	// Parcels are their IDs, in the order of their making.
	Parcels []uint64 `cbor:"5,keyasint,omitempty"`
}

// save writes only the records that are new, since none but the first ever changes.
func (t *transit) save(records *keep.Writer) {
	if !t.changed {
		return
	}
	before := t.saved
	t.changed, t.saved = false, map[string]bool{}
	put := func(key string, value func() []byte) {
		if t.saved[key] = true; !before[key] || key == transitStateKey {
			records.Put(key, func(e *keep.Encoder) { e.Bytes(value()) })
		}
		delete(before, key)
	}
	t.Parcels = nil
	for _, p := range t.parcels {
		key := numbered(parcelKey, p.ID)
		t.Parcels = append(t.Parcels, p.ID)
		put(key, func() []byte { return marshal(*p) })
		for i, piece := range slices.Collect(slices.Chunk(p.data, parcelPiece)) {
			put(numbered(key+".", uint64(i)), func() []byte { return piece })
		}
	}
	for _, s := range t.held {
		put(numbered(heldKey, s.number), func() []byte { return marshal(*s) })
	}
	put(transitStateKey, func() []byte { return marshal(t.transitState) })
	for _, key := range slices.Sorted(maps.Keys(before)) {
		records.Delete(key)
	}
}

// decodeTransit takes the records in the order of their keys, of which the state's is the
// last. The next checkpoint saves them all anew.
func (l *loader) decodeTransit(key string, d *keep.Decoder) {
	t, data := &l.g.transit, d.Bytes()
	l.reader.Charge(recordBytes)
	var err error
	switch t.changed = true; {
	case key == transitStateKey:
		var state transitState
		err = transitCBOR.Unmarshal(data, &state)
		t.Version, t.Residents = state.Version, state.Residents
		maps.Copy(t.Cleared, state.Cleared)
		maps.Copy(t.Taken, state.Taken)
		slices.SortStableFunc(t.parcels, func(a, b *parcel) int { return slices.Index(state.Parcels, a.ID) - slices.Index(state.Parcels, b.ID) })
	case strings.HasPrefix(key, heldKey):
		s := new(stray)
		if err = transitCBOR.Unmarshal(data, s); err == nil && t.heldBytes+s.weight() <= maxHeld {
			t.take(s)
		}
	case !strings.Contains(key, "."):
		p := new(parcel)
		err, t.parcels = transitCBOR.Unmarshal(data, p), append(t.parcels, p)
	case len(t.parcels) > 0:
		p := t.parcels[len(t.parcels)-1]
		p.data = append(p.data, data...)
	}
	if err != nil {
		d.Fail("is no part of a move")
	}
}
