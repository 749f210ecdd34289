package node

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/pause"
)

func (d *deployment) planGroup(ctx context.Context, move DeployOptions) error {
	n := d.node
	to, err := peer.Decode(move.ToNode)
	switch groups := n.groupsOf(d.name()); {
	case err != nil:
		return fmt.Errorf("%.80q is not a peer ID: `paranode status` prints a node's", move.ToNode)
	case !slices.Contains(groups, move.Group):
		return fmt.Errorf("the world has no such group: it has %q", groups)
	case isDevKey(d.key):
		return errors.New("`paranode dev` runs every group on this node, whatever hosts says: use `paranode dev --live` or `paranode publish`")
	}
	pin := fmt.Sprintf("keep `paranode join` running there, and run this beside it:\n\n  paranode pin '%s'", n.linkTo(d.name()))
	switch kept, err := n.keeper.KeptBy(ctx, d.name(), to); {
	case err != nil:
		n.log.Debug(fmt.Sprintf("cannot ask %s whether it has pinned %s: %v", to, d.name(), err))
		return fmt.Errorf("%s does not answer: %s", to, pin)
	case !kept:
		return fmt.Errorf("%s has not pinned the world, and a node hosts only what its owner has: %s", to, pin)
	}
	d.await = func(ctx context.Context) { d.awaitHost(ctx, move.Group, to) }
	return d.manifest.Prefer(move.Group, to.String(), n.ID())
}

// awaitHost waits until a group runs on a node. A roaming one is told to go there, since
// its hosts may be in the right order already.
func (d *deployment) awaitHost(ctx context.Context, group string, to peer.ID) {
	n, id := d.node, d.name()
	ctx, cancel := context.WithTimeout(ctx, deployPatience)
	defer cancel()
	for roaming := n.hosts.Charter(id).Placement(group).Roaming; ; {
		if n.keeper.RunsOn(ctx, id, group, to) {
			return
		}
		if n.keeper.Seek(id, group); !pause.For(ctx, deployPoll) {
			d.note("Group %q is not running on %s yet. It goes there once that node has the release and the state: `paranode groups` shows how it stands.", group, to)
			return
		}
		if roaming && n.hosts.Claim(id, group).Host != to {
			_ = n.keeper.Move(ctx, id, group, to) // it fails until that node stands by
		}
	}
}

func (n *Node) linkTo(name string) string {
	known, _ := n.catalog.Get(name)
	return n.publication(known.Record).Link
}
