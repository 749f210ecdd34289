package succession

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
)

// Memory is what a node must not forget of a group. The zero value is a newcomer's.
type Memory struct {
	// Tenure is the one that the node goes by. If it is its own, it is the holder.
	Tenure hosting.Tenure `cbor:"1,keyasint,omitzero"`
	// Highest is the highest epoch that it has heard of.
	Highest uint64 `cbor:"2,keyasint,omitzero"`
	// Served is the last charter under which it has known a roaming group to run.
	Served uint64 `cbor:"3,keyasint,omitzero"`
	// Ordered says that a command chose the host, so no preference moves the group.
	Ordered bool `cbor:"4,keyasint,omitzero"`
	// Gave says that it has made the tenure for an heir, which may not know of that yet.
	Gave bool `cbor:"5,keyasint,omitzero"`
	// Roamed says that the tenure is from a time when others could take over.
	Roamed bool `cbor:"6,keyasint,omitzero"`
	// Standbys are those that a host last listed, and that host.
	Standbys []peer.ID `cbor:"7,keyasint,omitzero"`
}

// Equal reports whether nothing differs.
func (m Memory) Equal(other Memory) bool { return reflect.DeepEqual(m, other) }

// Status is all that one node tells another. Each replaces the last, so any may be lost.
type Status struct {
	Tenure  hosting.Tenure `cbor:"1,keyasint,omitzero"`
	Highest uint64         `cbor:"2,keyasint,omitzero"`
	Ordered bool           `cbor:"3,keyasint,omitzero"`
	Gave    bool           `cbor:"4,keyasint,omitzero"`
	// Hosting says that it runs the group, and Ready that it could.
	Hosting bool `cbor:"5,keyasint,omitzero"`
	Ready   bool `cbor:"6,keyasint,omitzero"`
	// Mark is its state on disk.
	Mark ledger.Mark `cbor:"7,keyasint,omitzero"`
	// Leader is the highest tenure of a host that it hears or is, and Use that host's.
	Leader hosting.Tenure `cbor:"8,keyasint,omitzero"`
	Use    uint64         `cbor:"9,keyasint,omitzero"`
	// Heir is the node to which it is handing the group.
	Heir peer.ID `cbor:"10,keyasint,omitzero"`
	// Backs is the node that it takes to be the host, or the next.
	Backs peer.ID `cbor:"11,keyasint,omitzero"`
	// Standbys are those that may copy a host's state.
	Standbys []peer.ID `cbor:"12,keyasint,omitzero"`
}

// Plan is what a node is to do. Nothing else in it may be acted on until its Memory is
// on the disk.
type Plan struct {
	Memory Memory
	// Epoch, unless zero, is that under which the group is to run. When it becomes zero
	// the group is to stop, and the Machine to be told that it has.
	Epoch uint64
	// Inherited says that the state was last another node's.
	Inherited bool
	// Stopping says that the Machine waits for that, and Handing that the group will go on
	// elsewhere.
	Stopping, Handing bool
	// Destination is where it is on its way to.
	Destination peer.ID
	// Safe is the last checkpoint that is as safe as it can be made, and Alone says that
	// a roaming group has no standby for that.
	Safe  uint64
	Alone bool
	// Source is the node whose state is to be copied, and Copiers those that may copy
	// this one's.
	Source  peer.ID
	Copiers []peer.ID
	// Standbys are the copiers that keep up.
	Standbys []peer.ID
	// Status is for those in Links.
	Status Status
	Links  []peer.ID
	// Settled says that no time needs to pass: nothing will change until there is news.
	Settled bool
}

// compareMarks is positive if a is the later state.
func compareMarks(a, b ledger.Mark) int {
	return cmp.Or(cmp.Compare(a.Epoch, b.Epoch), cmp.Compare(a.Index, b.Index))
}

// covers reports whether an heir has all of a giver's state, if that has any.
func covers(heir, giver ledger.Mark) bool { return heir == giver || giver == ledger.Mark{} }

// offers reports whether the node is handing the group to id, or has done so.
func (s Status) offers(id peer.ID) bool {
	return !s.Hosting && (s.Heir == id || s.Gave && s.Tenure.Host == id)
}

// Differs reports whether a status has news that should not wait for the next beat. A
// standby's mark is such news too, but only for its source.
func (s Status) Differs(from Status) bool {
	return s.Tenure != from.Tenure || s.Hosting != from.Hosting || s.Ready != from.Ready || s.Leader != from.Leader ||
		s.Heir != from.Heir || s.Backs != from.Backs || !slices.Equal(s.Standbys, from.Standbys)
}
