package commons

import (
	"errors"
	"fmt"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// storeVersion changes only when an older reader would misread what is stored.
const storeVersion = 1

// stored is the warden's lasting state.
type stored struct {
	Version int `cbor:"1,keyasint"`
	// Clock is in microseconds.
	Clock int64 `cbor:"2,keyasint,omitempty"`
	// Changes make the keys, grants, bans and mutes.
	Changes []change  `cbor:"3,keyasint,omitempty"`
	Names   []binding `cbor:"4,keyasint,omitempty"`
}

var storeDecoding = decoder(maxCopy / partWeight)

// Unsaved gives the warden's lasting state if it has changed since the last call,
// or else nil.
func (c *Commons) Unsaved() []byte {
	w := c.ward
	if w == nil || !w.unsaved {
		return nil
	}
	w.unsaved = false
	s := stored{Version: storeVersion, Clock: max(c.now+c.clock.offset, c.clock.read).Microseconds() + 1, Names: w.names.bindings}
	for _, r := range w.journal.records {
		if !r.superseded && !r.removes() && r.Kind != memberKind {
			s.Changes = append(s.Changes, r.change)
		}
	}
	data, _ := cbor.Marshal(s) // all of it can be encoded
	return data
}

const restoring = "cannot read the world's stored keys, bans and nicknames"

func (c *Commons) restore(data []byte) error {
	if data == nil {
		return nil
	}
	damaged := func(why error) error {
		return fmt.Errorf("%s: they are damaged: %w: restore the group's commons file from a backup, or remove it to start afresh", restoring, why)
	}
	var head struct {
		Version int `cbor:"1,keyasint"`
	}
	if err := storeDecoding.Unmarshal(data, &head); err != nil {
		return damaged(err)
	}
	if head.Version > storeVersion {
		return fmt.Errorf("%s: they have version %d, which is newer than this version reads (%d): upgrade paranode", restoring, head.Version, storeVersion)
	}
	var s stored
	if err := storeDecoding.Unmarshal(data, &s); err != nil {
		return damaged(err)
	}
	if s.Version < 1 || s.Clock < 0 || s.Clock > latest.Microseconds() {
		return damaged(errors.New("they have no version, or an impossible time"))
	}
	for _, ch := range s.Changes {
		if !ch.Kind.known() || ch.Kind == memberKind {
			continue
		}
		if err := ch.check(); err != nil {
			return damaged(err)
		}
		c.decide(ch)
	}
	for _, b := range s.Names {
		c.ward.names.bind(b.Nick, b.Node)
	}
	if !c.cfg.Lockstep {
		c.clock.offset = time.Duration(s.Clock) * time.Microsecond
	}
	c.news, c.ward.unsaved = news{}, false
	return nil
}
