package node

import (
	"context"
	"errors"
	"slices"

	"github.com/libp2p/go-libp2p/core/network"

	"paranode/node/internal/dis"
	"paranode/node/internal/gateway"
	"paranode/node/internal/stage"
	"paranode/npl"
)

func (n *Node) answerGateway(s network.Stream) {
	ctx, done, err := n.begin(n.ctx)
	if err != nil {
		_ = s.Reset()
		return
	}
	defer done()
	n.serveGateway(ctx, s, s.Conn().RemotePeer().String())
}

var errNotHostedHere = errors.New("the group is not running here")

func (n *Node) serveGateway(ctx context.Context, s gateway.Stream, peer string) {
	gateway.Serve(ctx, s, func(hello gateway.Hello) (gateway.Seat, error) {
		g := n.runningGroup(hello.World, hello.Group)
		if g == nil {
			return gateway.Seat{}, errNotHostedHere
		}
		brings := func() bool { return hello.Brings && n.trustsGateway(g, peer) }
		line := dis.NewLine(hello.Settings, brings())
		err := errNotHostedHere
		g.running.Do(func(scene *stage.Stage) {
			if err = errors.New("this node is banned"); !scene.Banned(peer) {
				err = scene.Bridge(line)
			}
		})
		return gateway.Seat{
			Line: line,
			Holds: func() (welcome bool) {
				g.running.Do(func(scene *stage.Stage) { welcome = !scene.Banned(peer) })
				return welcome && brings() == (line.In != nil)
			},
			Leave: func() { g.running.Do(func(scene *stage.Stage) { scene.Unbridge(line) }) },
		}, err
	})
}

// runningGroup is nil unless this node hosts it now.
func (n *Node) runningGroup(world, group string) *hostedGroup {
	n.mu.Lock()
	w := n.hosted[world]
	n.mu.Unlock()
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.groups[group]
}

// trustsGateway says whether a peer may put things into a world. Anyone may watch.
func (n *Node) trustsGateway(g *hostedGroup, peer string) bool {
	g.mu.Lock()
	ns := g.release.ns
	g.mu.Unlock()
	allowed := ns.Manifest.Gateways
	return peer == n.ID() || peer == n.hosts.Charter(ns.ID).Placement(g.name).Publisher.String() ||
		slices.Contains(allowed, peer) || slices.Contains(allowed, npl.AnyHost)
}
