package node

import "github.com/ipfs/go-cid"

// keepRoots adds a source of releases that no collection may remove. They may
// be only partly present. Each collection calls roots, with no lock of the node's held.
func (n *Node) keepRoots(roots func() []cid.Cid) {
	n.cache.mu.Lock()
	defer n.cache.mu.Unlock()
	n.cache.keepers = append(n.cache.keepers, roots)
}
