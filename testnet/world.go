package testnet

import (
	"context"
	"fmt"
	"slices"

	"paranode/node"
)

// Publish publishes a folder on the first node. If the world has a roaming group that
// anyone may host, the next two nodes pin it, and so stand by.
func (m *Mesh) Publish(ctx context.Context, dir string) (node.Publication, error) {
	members := m.everyone()
	publisher := members[0].life.Load().node
	published, err := publisher.Publish(ctx, dir, node.PublishOptions{})
	if err != nil {
		return published, err
	}
	groups, err := publisher.Groups(ctx, published.Link)
	for _, g := range groups {
		if g.Role == "none" {
			m.journal.fail(members[0].name, fmt.Sprintf("group %q has no host: its hosts in the manifest are not of this testnet: leave them out of a copy", g.Group))
		}
	}
	if err != nil || !slices.ContainsFunc(groups, func(g node.GroupStatus) bool { return g.Roaming && g.Role != "none" }) {
		return published, err
	}
	for _, p := range members[1:min(len(members), 1+standbys)] {
		if err := standBy(ctx, p.life.Load().node, published.Link); err != nil {
			return published, fmt.Errorf("%s cannot stand by: %w", p.name, err)
		}
	}
	return published, nil
}

// standBy leaves the world pinned only if the manifest lets the node host some of it.
func standBy(ctx context.Context, n *node.Node, link string) error {
	if _, err := n.Pin(ctx, link, nil); err != nil {
		return err
	}
	groups, err := n.Groups(ctx, link)
	if err == nil && !slices.ContainsFunc(groups, func(g node.GroupStatus) bool { return g.Role != "none" }) {
		_, err = n.Unpin(ctx, link)
	}
	return err
}
