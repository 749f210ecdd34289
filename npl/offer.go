package npl

import (
	"context"
	"errors"
	"slices"

	"paranode/npl/internal/address"
	"paranode/npl/internal/declare"
)

const (
	// maxOfferFiles and maxOfferBytes bound the reading of a namespace's public neurons
	// for their interfaces, which a stranger's release must not make long.
	maxOfferFiles, maxOfferBytes = 4096, 16 << 20
	// maxOfferText is room for a sentence or two in a list.
	maxOfferText = 512
)

// Offer is a public neuron that implements some interfaces.
type Offer struct {
	// Address is a link to it, for NPL.ask or `paranode send`.
	Address   string `json:"address"`
	Namespace string `json:"name"`
	Path      string `json:"path"`
	// Group is the one that it runs in.
	Group string `json:"group"`
	// World is the manifest's name, and About the declaration's. They are the
	// author's word, cut short and made printable.
	World      string   `json:"world"`
	About      string   `json:"about"`
	Implements []string `json:"implements"`
}

// CheckInterface says why text cannot name an interface.
func CheckInterface(text string) error { return declare.CheckIRI(text) }

// lister is Files that can give all their paths, in order.
type lister interface {
	Paths(ctx context.Context) ([]string, error)
}

// scripts lists the namespace's neurons.
func (ns *Namespace) scripts(ctx context.Context) ([]string, error) {
	files, ok := ns.files.(lister)
	if !ok {
		return nil, errors.New("the namespace's files cannot be listed")
	}
	paths, err := files.Paths(ctx)
	return slices.DeleteFunc(paths, func(path string) bool { return !address.IsScript(path) }), err
}

// Offers lists the public neurons that implement any interface, by path. One whose
// declaration has a mistake is left out. With an error it gives those that it has read.
// The Files must have a method Paths, as a folder and a release do.
func (ns *Namespace) Offers(ctx context.Context) (offers []Offer, err error) {
	if len(ns.Manifest.public) == 0 {
		return nil, nil
	}
	paths, err := ns.scripts(ctx)
	files, bytes := 0, 0
	for _, path := range paths {
		if ctx.Err() != nil || files == maxOfferFiles || bytes >= maxOfferBytes {
			break
		}
		if !ns.Manifest.IsPublic(path) {
			continue
		}
		source, unread := ns.files.ReadFile(ctx, path, maxScript)
		if files, bytes = files+1, bytes+len(source); unread != nil {
			err = unread
		} else if d, _ := declare.ReadFile(source); d != nil && len(d.Implements) > 0 {
			offers = append(offers, Offer{
				Address: Link{Namespace: ns.ID, Path: path}.String(), Namespace: ns.ID, Path: path, Group: ns.Manifest.GroupOf(path),
				World: printable(ns.Manifest.Name, maxOfferText), About: printable(d.About, maxOfferText), Implements: d.Implements,
			})
		}
	}
	return offers, errors.Join(err, ctx.Err())
}
