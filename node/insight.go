package node

import (
	"context"
	"errors"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/assets"
	"paranode/node/internal/control"
	"paranode/node/internal/insight"
	"paranode/npl"
)

func (n *Node) openInsight(exchange *assets.Exchange) {
	n.insight = insight.New(insight.Config{
		Transport: n.transport, Catalog: n.catalog, Exchange: exchange, Hosts: &n.hosts, Post: n.postForOwner,
		Key: func(world string) (crypto.PrivKey, string) {
			key, _ := n.keyOf(world)
			return key.Private, key.Folder
		},
		Standbys: func(world, group string) []peer.ID { return n.keeper.Report(world, group).Standbys },
	})
	n.onClose(func() error {
		n.insight.Close()
		return nil
	})
}

func (n *Node) postForOwner(ctx context.Context, namespace string, to npl.Endpoint, l npl.Letter) (insight.Delivery, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return insight.Delivery{}, err
	}
	defer done()
	e := &errand{to: to, letter: l, placed: true}
	err = n.runErrand(ctx, namespace, e)
	if failed, ok := errors.AsType[*SendError](err); ok {
		return insight.Delivery{Failure: failed.Failure, Cause: failed.Cause}, nil
	}
	return insight.Delivery{Reply: e.reply}, err
}

// serveInsight adds the operations behind the console.
func (n *Node) serveInsight(s *control.Server) {
	handleInsight(n, s, "overview", func(ctx context.Context, _ none) (insight.Overview, error) { return n.insight.Overview(ctx), nil })
	handleInsight(n, s, "network", n.insight.Network)
	handleInsight(n, s, "neuron", n.insight.Neuron)
	handleInsight(n, s, "log", n.insight.Log)
	handleInsight(n, s, "map", n.insight.Map)
	handleInsight(n, s, "deliver", n.insight.Deliver)
	control.Stream(s, "trace", func(ctx context.Context, r insight.DeliverRequest, show func(insight.Hop)) error {
		ctx, done, err := n.begin(ctx)
		if err != nil {
			return err
		}
		defer done()
		return n.insight.Trace(ctx, r, show)
	})
}

func handleInsight[Request, Result any](n *Node, s *control.Server, name string, do func(context.Context, Request) (Result, error)) {
	control.Handle(s, name, func(ctx context.Context, r Request, _ progressFunc) (result Result, err error) {
		ctx, done, err := n.begin(ctx)
		if err != nil {
			return result, err
		}
		defer done()
		return do(ctx, r)
	})
}
