package node

import (
	"paranode/node/internal/home"
	"paranode/node/internal/keeper"
	"paranode/npl"
)

// Status is what a node is doing.
type Status struct {
	Peer  string   `json:"peer"`
	Addrs []string `json:"addrs"`
	// Peers counts the nodes that it is connected to.
	Peers      int               `json:"peers"`
	Reach      Reach             `json:"reach"`
	Namespaces []NamespaceStatus `json:"namespaces"`
	// Mesh is the fingerprint of the key of a closed mesh.
	Mesh string `json:"mesh,omitempty"`
	// IPFS says that the node uses that network, of whose DHT it knows IPFSPeers servers.
	IPFS      bool `json:"ipfs,omitempty"`
	IPFSPeers int  `json:"ipfs_peers,omitempty"`
}

// NamespaceStatus is what a node does with a namespace, whose newest known
// version it gives.
type NamespaceStatus struct {
	Version
	// Label is the manifest's name, if the node is the publisher.
	Label     string `json:"label,omitempty"`
	Published bool   `json:"published"`
	Pinned    bool   `json:"pinned"`
	// Held says that the node has all of the release, and serves it.
	Held    bool `json:"held"`
	Playing bool `json:"playing"`
	// Groups are those that it is hosting, and Standby those whose state it copies.
	Groups  []string `json:"groups"`
	Standby []string `json:"standby,omitempty"`
}

// Status reports on the node.
func (n *Node) Status() Status {
	status := Status{Peer: n.ID(), Addrs: n.Addrs(), Peers: len(n.transport.Host.Network().Peers()), Reach: n.Reach(), Namespaces: n.namespaceStatuses()}
	if status.Mesh, status.IPFS = n.cfg.MeshKey.String(), n.cfg.IPFS; status.IPFS {
		status.IPFSPeers = n.transport.IPFS.Size()
	}
	return status
}

func (n *Node) namespaceStatuses() []NamespaceStatus {
	all := []NamespaceStatus{}
	for _, ns := range n.catalog.All() {
		key, own := n.keyOf(ns.ID)
		entry := NamespaceStatus{Version: storedVersion(ns), Label: key.Label, Published: own, Pinned: ns.Pinned, Groups: []string{}}
		entry.Held = ns.Held.Defined() && ns.Held.String() == entry.Release
		n.mu.Lock()
		entry.Playing = n.sessions[ns.ID] != nil
		n.mu.Unlock()
		for _, group := range n.groupsOf(ns.ID) {
			switch n.keeper.Report(ns.ID, group).Role {
			case keeper.Host:
				entry.Groups = append(entry.Groups, group)
			case keeper.Standby:
				entry.Standby = append(entry.Standby, group)
			}
		}
		// The rest have only been looked up.
		if ns.Held.Defined() || entry.Playing {
			all = append(all, entry)
		}
	}
	return all
}

func storedVersion(ns home.Namespace) Version {
	if npl.IsRelease(ns.ID) {
		return Version{Release: ns.ID}
	}
	return Version{Name: ns.ID, Release: ns.Record.Release.String(), Seq: ns.Record.Seq}
}
