package node

import (
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/switchboard"
	"paranode/npl"
)

// hostedGroups are those that a world has on the mesh. A name that has none of its
// own has a steward.
func hostedGroups(ns *npl.Namespace) []npl.HostedGroup {
	if len(ns.Manifest.Groups) == 0 && !npl.IsRelease(ns.ID) {
		return []npl.HostedGroup{{Name: seat.Steward}}
	}
	return ns.Manifest.Groups
}

func groupNames(ns *npl.Namespace) (names []string) {
	for _, group := range hostedGroups(ns) {
		names = append(names, group.Name)
	}
	return names
}

// membership says how a group takes part in its world.
func (n *Node) membership(plan groupPlan, port *switchboard.Port) presence.Config {
	cfg := presence.Config{
		Self: seat.ID{Node: n.ID(), Group: plan.name}, World: plan.ns.ID, Nick: plan.stage.Nick, Groups: groupNames(plan.ns),
		Port: port, Upload: port.Upload, Signer: signer{n.key},
		Log: func(line string) { n.groupLog(plan.ns.ID, plan.name).Warn(line) },
		Host: func(group string) string {
			host, _ := n.hosts.Host(plan.ns.ID, group)
			return host.String()
		},
	}
	if self := n.ID(); npl.IsRelease(plan.ns.ID) {
		cfg.Host = func(string) string { return self }
	}
	return cfg
}

// signer vouches for movement that another node passes on.
type signer struct{ key crypto.PrivKey }

func (s signer) Sign(data []byte) []byte {
	signature, _ := s.key.Sign(data) // an Ed25519 key cannot fail to
	return signature
}

func (signer) Verify(node string, data, signature []byte) bool {
	id, err := peer.Decode(node)
	if err != nil {
		return false
	}
	key, err := id.ExtractPublicKey()
	if err != nil {
		return false
	}
	good, _ := key.Verify(data, signature)
	return good
}
