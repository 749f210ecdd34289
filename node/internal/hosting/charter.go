package hosting

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/dht"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
)

// Charter is a namespace key's word on who may host its groups. It travels in
// the name record, so that a release's CID depends on the files alone.
type Charter struct {
	Namespace string
	terms     terms
	sealed    []byte
}

type terms struct {
	// Seq is that of the name record.
	Seq       uint64 `cbor:"1,keyasint"`
	Publisher []byte `cbor:"2,keyasint"`
	// Hosts lists peer IDs for each group, best first. An empty one is anyone.
	Hosts map[string][][]byte `cbor:"3,keyasint"`
	// Roaming and Moved have a bit for each group, in the order of their names. A group
	// has moved if it may ever have run on another node than its first host.
	Roaming uint64 `cbor:"4,keyasint,omitempty"`
	Moved   uint64 `cbor:"5,keyasint,omitempty"`
	// Former are nodes that earlier charters named, the latest first.
	Former [][]byte `cbor:"6,keyasint,omitempty"`
	// Retired are the CRC-32s of the names of groups that have been removed, the latest
	// first. A host that has not heard of that may still be running one.
	Retired []uint32 `cbor:"7,keyasint,omitempty"`
	// Transfers are the latest moves of neurons between groups, and Regrouped the Seq of the last.
	Transfers []transfer `cbor:"8,keyasint,omitempty"`
	Regrouped uint64     `cbor:"9,keyasint,omitempty"`
}

// Issue signs the first charter of a namespace.
func Issue(key crypto.PrivKey, seq uint64, publisher peer.ID, groups []npl.HostedGroup) (Charter, error) {
	return Charter{}.Amend(key, seq, publisher, groups)
}

// Amend signs the charter that follows c, which may be zero, for a manifest's groups.
func (c Charter) Amend(key crypto.PrivKey, seq uint64, publisher peer.ID, groups []npl.HostedGroup, moved ...npl.Transfer) (Charter, error) {
	next := Charter{terms: terms{Seq: seq, Publisher: []byte(publisher), Hosts: map[string][][]byte{}}}
	t := &next.terms
	for _, group := range groups {
		var hosts [][]byte
		for _, host := range group.Hosts {
			id, err := peer.Decode(host)
			if err != nil && host != npl.AnyHost {
				return Charter{}, fmt.Errorf("host %q of group %q: %w", host, group.Name, err)
			}
			hosts = append(hosts, []byte(id))
		}
		if len(hosts) == 0 {
			hosts = [][]byte{t.Publisher}
		}
		t.Hosts[group.Name] = hosts
	}
	for _, group := range groups {
		if group.Roaming {
			t.Roaming |= next.bit(group.Name)
		}
		was, now := c.Placement(group.Name), next.Placement(group.Name)
		back := len(was.Named) == 0 && slices.Contains(c.terms.Retired, checksum(group.Name))
		if back || len(was.Named) > 0 && (was.Moved || was.Anyone || !slices.Equal(was.Named, now.Named[:1])) {
			t.Moved |= next.bit(group.Name)
		}
	}
	var dropped []peer.ID
	for _, group := range slices.Sorted(maps.Keys(c.terms.Hosts)) {
		dropped = append(dropped, slices.DeleteFunc(c.Placement(group).Named, next.Placement(group).Names)...)
		if t.Hosts[group] == nil {
			t.Retired = append(t.Retired, checksum(group))
		}
	}
	for _, id := range latestDistinct(append(dropped, peerIDs(c.terms.Former)...), maxFormer) {
		t.Former = append(t.Former, []byte(id))
	}
	t.Retired = latestDistinct(append(t.Retired, c.terms.Retired...), maxRetired)
	next.inheritTransfers(c, moved)
	sealed, err := seal(key, charterDomain, *t)
	if err != nil {
		return Charter{}, err
	}
	return ParseCharter(sealed)
}

func checksum(group string) uint32 { return crc32.ChecksumIEEE([]byte(group)) }

func latestDistinct[T comparable](all []T, most int) (distinct []T) {
	for _, one := range all {
		if len(distinct) < most && !slices.Contains(distinct, one) {
			distinct = append(distinct, one)
		}
	}
	return distinct
}

func peerIDs(encoded [][]byte) (ids []peer.ID) {
	for _, id := range encoded {
		if len(id) > 0 {
			ids = append(ids, peer.ID(id))
		}
	}
	return ids
}

// ParseCharter verifies a charter. Its namespace is that of whoever signed it.
func ParseCharter(sealed []byte) (Charter, error) {
	if len(sealed) > maxProof {
		return Charter{}, fmt.Errorf("bad charter: it is larger than %d bytes", maxProof)
	}
	t, signer, err := unseal[terms](charterDomain, sealed)
	if err != nil {
		return Charter{}, fmt.Errorf("bad charter: %w", err)
	}
	if len(t.Hosts) > maxGroups {
		return Charter{}, fmt.Errorf("bad charter: it has more than %d groups", maxGroups)
	}
	name, err := dht.NameOf(signer)
	if err != nil {
		return Charter{}, fmt.Errorf("bad charter: %w", err)
	}
	return Charter{Namespace: name.String(), terms: t, sealed: sealed}, nil
}

// Bytes is the signed form.
func (c Charter) Bytes() []byte { return c.sealed }

// Seq is the sequence number of the name record.
func (c Charter) Seq() uint64 { return c.terms.Seq }

// Publisher is the node that published the release.
func (c Charter) Publisher() peer.ID { return peer.ID(c.terms.Publisher) }

// Groups are the hosted groups, in order. A world that has none has a steward.
func (c Charter) Groups() []string {
	if len(c.terms.Hosts) == 0 && c.Publisher() != "" {
		return []string{seat.Steward}
	}
	return slices.Sorted(maps.Keys(c.terms.Hosts))
}

func (c Charter) bit(group string) uint64 {
	if _, ok := c.terms.Hosts[group]; !ok {
		return 0
	}
	bit := uint64(1)
	for other := range c.terms.Hosts {
		if other < group {
			bit <<= 1
		}
	}
	return bit
}

// FirstHost is where a group starts: at the first host that is named, or else
// at the publisher. It is empty if there is no such group.
func (c Charter) FirstHost(group string) peer.ID {
	hosts := c.terms.Hosts[group]
	for _, host := range hosts {
		if len(host) > 0 {
			return peer.ID(host)
		}
	}
	if len(hosts) > 0 || group == seat.Steward && len(c.terms.Hosts) == 0 {
		return c.Publisher()
	}
	return ""
}

// names says whether the charter picks out that node for the group.
func (c Charter) names(group string, host peer.ID) bool {
	return host != "" && (host == c.FirstHost(group) || c.lists(group, host))
}

func (c Charter) allows(group string, host peer.ID) bool {
	return c.names(group, host) || c.lists(group, "")
}

func (c Charter) lists(group string, host peer.ID) bool {
	return slices.ContainsFunc(c.terms.Hosts[group], func(listed []byte) bool { return peer.ID(listed) == host })
}
