package node

import (
	"context"
	"errors"
	"fmt"

	"paranode/assets"
	"paranode/node/internal/control"
	"paranode/node/internal/directory"
	"paranode/node/internal/home"
	"paranode/npl"
)

type findRequest struct {
	Interface string `json:"interface"`
}

// Find searches the mesh for public neurons that declare an interface, for up to 8 s. Each
// is verified against its world's signed name and newest release.
func (n *Node) Find(ctx context.Context, iri string) ([]npl.Offer, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := npl.CheckInterface(iri); err != nil {
		return nil, err
	}
	offers, err := n.directory.Find(ctx, iri)
	if err != nil {
		return nil, fmt.Errorf("cannot search for %s: %w", iri, err)
	}
	return offers, nil
}

// Find is Node.Find.
func (c Client) Find(ctx context.Context, iri string) ([]npl.Offer, error) {
	return call[[]npl.Offer](ctx, c, "find", findRequest{iri}, nil)
}

func (n *Node) serveOntology(s *control.Server) {
	handleRepeatable(n, s, "find", func(ctx context.Context, r findRequest, _ progressFunc) ([]npl.Offer, error) {
		return n.Find(ctx, r.Interface)
	})
	handleRepeatable(n, s, "describe", func(ctx context.Context, r linkRequest, _ progressFunc) (Description, error) {
		return n.Describe(ctx, r.Link)
	})
}

func (n *Node) openDirectory() {
	n.directory = directory.New(directory.Config{
		Transport: n.transport, Catalog: n.catalog, Quiet: n.cfg.Transient, Log: n.log,
		Lists: func(ns home.Namespace) bool {
			if key, own := n.keyOf(ns.ID); own {
				return !isDevKey(key)
			}
			return ns.Pinned
		},
	})
	n.onClose(func() error { n.directory.Close(); return nil })
	n.catalog.AnnounceWith(n.directory.Announce)
}

// finder gives a group its npl.Config.Find.
func (s *scope) finder(wake func()) func(iri string) <-chan npl.Findings {
	return func(iri string) <-chan npl.Findings {
		outcome := make(chan npl.Findings, 1)
		started := s.spawn(func() {
			var found npl.Findings
			var err error
			if found.Offers, err = s.node.directory.Find(s.ctx, iri); errors.Is(err, directory.ErrBusy) || errors.Is(err, assets.ErrQuota) {
				found.Failure = npl.Full
			} else if err != nil {
				found.Failure = npl.Unreachable
			}
			outcome <- found
			wake()
		})
		if !started {
			outcome <- npl.Findings{Failure: npl.Unreachable}
		}
		return outcome
	}
}
