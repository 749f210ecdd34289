package hosting

import (
	"slices"

	"github.com/libp2p/go-libp2p/core/peer"
)

// Placement is what a charter says of one group. The zero value allows nobody.
type Placement struct {
	// Seq is the charter's.
	Seq uint64
	// Named are the hosts that it picks out, best first.
	Named []peer.ID
	// Former are nodes that may have the group's state from an earlier charter.
	Former    []peer.ID
	Publisher peer.ID
	// Anyone may host it after those who are named.
	Anyone  bool
	Roaming bool
	// Moved says that it may have run on another node than the first that is named.
	Moved bool
}

// Placement is zero if there is no such group.
func (c Charter) Placement(group string) Placement {
	first := c.FirstHost(group)
	if first == "" {
		return Placement{}
	}
	p := Placement{
		Seq: c.Seq(), Named: peerIDs(c.terms.Hosts[group]), Former: peerIDs(c.terms.Former), Publisher: c.Publisher(),
		Anyone: c.lists(group, ""), Roaming: c.terms.Roaming&c.bit(group) != 0, Moved: c.terms.Moved&c.bit(group) != 0,
	}
	if len(p.Named) == 0 {
		p.Named = []peer.ID{first}
	}
	return p
}

// Names says whether the node is picked out.
func (p Placement) Names(id peer.ID) bool { return slices.Contains(p.Named, id) }

// Allows says whether the node may host the group.
func (p Placement) Allows(id peer.ID) bool { return id != "" && (p.Anyone || p.Names(id)) }

// Rank is lower for a node that is preferred.
func (p Placement) Rank(id peer.ID) int {
	if i := slices.Index(p.Named, id); i >= 0 {
		return i
	}
	return len(p.Named)
}

// Tenure is one node's time as a group's host. The zero value is nobody's.
type Tenure struct {
	Epoch uint64  `cbor:"1,keyasint,omitzero"`
	Host  peer.ID `cbor:"2,keyasint,omitzero"`
}

// Outranks orders tenures. The sides of a partition may reach the same epoch.
func (t Tenure) Outranks(other Tenure) bool {
	return t.Epoch > other.Epoch || t.Epoch == other.Epoch && t.Host > other.Host
}

// InReach says whether an epoch can be believed by one who knows of another, or of
// none if that is zero.
func InReach(epoch, known uint64) bool {
	return epoch <= known || epoch-known <= maxEpochJump || known == 0 && epoch <= maxFirstEpoch
}
