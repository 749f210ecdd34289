package hosting

import (
	"fmt"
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
}

// Issue signs the charter that a manifest's groups call for.
func Issue(key crypto.PrivKey, seq uint64, publisher peer.ID, groups []npl.HostedGroup) (Charter, error) {
	t := terms{Seq: seq, Publisher: []byte(publisher), Hosts: map[string][][]byte{}}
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
	sealed, err := seal(key, charterDomain, t)
	if err != nil {
		return Charter{}, err
	}
	return ParseCharter(sealed)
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
	name, err := dht.NameOf(signer)
	if err != nil {
		return Charter{}, fmt.Errorf("bad charter: %w", err)
	}
	return Charter{Namespace: name.String(), terms: t, sealed: sealed}, nil
}

// Bytes is the signed form.
func (c Charter) Bytes() []byte { return c.sealed }

// Publisher is the node that published the release.
func (c Charter) Publisher() peer.ID { return peer.ID(c.terms.Publisher) }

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
