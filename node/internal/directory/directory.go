// Package directory lets worlds that have never met find each other by the interfaces
// of their neurons. A node that keeps such a world provides the interface's key in the
// DHT, and names the world to whoever asks. Both are only hints: a searcher believes
// what it reads itself, in the release that the name's key has signed. It runs no scripts.
package directory

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/ipfs/go-cid"
	"github.com/multiformats/go-multihash"
	"golang.org/x/sync/errgroup"

	"paranode/node/internal/catalog"
	"paranode/node/internal/home"
	"paranode/node/internal/transport"
	"paranode/npl"
)

// keyPrefix and an interface's IRI hash to its key in the DHT.
const keyPrefix = "paranode/interface/1:"

// Config describes a Directory.
type Config struct {
	Transport *transport.Transport
	Catalog   *catalog.Catalog
	// Lists says whether the node stands for a namespace before strangers.
	Lists func(home.Namespace) bool
	// Quiet directories only search.
	Quiet bool
	Log   *slog.Logger
}

// Directory is safe for concurrent use.
type Directory struct {
	cfg Config
	// turns has a token for each search that is under way.
	turns chan struct{}

	mu       sync.Mutex
	listings map[string]listing
}

// listing is the interfaces of one release, in order.
type listing struct {
	release    cid.Cid
	interfaces []string
}

// New starts to answer searchers.
func New(cfg Config) *Directory {
	d := &Directory{cfg: cfg, turns: make(chan struct{}, maxSearches), listings: map[string]listing{}}
	if !cfg.Quiet {
		cfg.Transport.Host.SetStreamHandler(protocolID, d.serve)
	}
	return d
}

// Close stops answering.
func (d *Directory) Close() { d.cfg.Transport.Host.RemoveStreamHandler(protocolID) }

func keyOf(iri string) cid.Cid {
	hash, _ := multihash.Sum([]byte(keyPrefix+iri), multihash.SHA2_256, -1) // which cannot fail
	return cid.NewCidV1(cid.Raw, hash)
}

// Announce names a namespace to searchers from now on, if the node lists it. That does not
// wait for the DHT, in which provide puts the keys of its interfaces. They go to the mesh
// alone, and never to IPFS. What fails is tried at the next announcement.
func (d *Directory) Announce(ctx context.Context, id string) (provide func()) {
	if d.cfg.Quiet {
		return func() {}
	}
	ns, _ := d.cfg.Catalog.Get(id)
	reading, cancel := context.WithTimeout(ctx, announceTimeout)
	defer cancel()
	interfaces := d.interfacesOf(reading, ns)
	return func() { d.provide(ctx, interfaces) }
}

func (d *Directory) provide(ctx context.Context, interfaces []string) {
	ctx, cancel := context.WithTimeout(ctx, announceTimeout)
	defer cancel()
	var providing errgroup.Group
	providing.SetLimit(maxProviding)
	for _, iri := range interfaces {
		providing.Go(func() error { return d.cfg.Transport.DHT.Provide(ctx, keyOf(iri)) })
	}
	_ = providing.Wait()
}

func (d *Directory) lists(ns home.Namespace) bool {
	// A release has no hosts, so there would be nobody to talk to.
	return ns.Held.Defined() && !npl.IsRelease(ns.ID) && d.cfg.Lists(ns)
}

// interfacesOf reads each release that the node holds once.
func (d *Directory) interfacesOf(ctx context.Context, ns home.Namespace) []string {
	if !d.lists(ns) {
		return nil
	}
	if interfaces, read := d.cached(ns); read {
		return interfaces
	}
	files, err := d.cfg.Catalog.Release(ctx, ns.Held)
	if err != nil {
		return nil
	}
	opened, err := npl.OpenNamespace(ctx, ns.ID, files)
	if err != nil {
		return nil
	}
	offers, err := opened.Offers(ctx)
	var interfaces []string
	for _, offer := range offers {
		if offer.Group != npl.PlayerGroup {
			interfaces = append(interfaces, offer.Implements...)
		}
	}
	slices.Sort(interfaces)
	if interfaces = slices.Compact(interfaces); len(interfaces) > maxInterfaces {
		d.cfg.Log.Warn("only some of the world's interfaces are announced, so the rest cannot be found: declare fewer",
			"world", ns.ID, "declared", len(interfaces), "limit", maxInterfaces)
		interfaces = slices.Clone(interfaces[:maxInterfaces])
	}
	if err == nil {
		d.mu.Lock()
		d.listings[ns.ID] = listing{ns.Held, interfaces}
		d.mu.Unlock()
	}
	return interfaces
}

func (d *Directory) cached(ns home.Namespace) (interfaces []string, current bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	last := d.listings[ns.ID]
	return last.interfaces, last.release == ns.Held
}

// namesFor lists the worlds here that have an interface, as of their last announcement. It
// reads no file, so a stranger's question costs little.
func (d *Directory) namesFor(iri string) (names []string) {
	d.mu.Lock()
	for id, l := range d.listings {
		if _, has := slices.BinarySearch(l.interfaces, iri); has {
			names = append(names, id)
		}
	}
	d.mu.Unlock()
	return slices.DeleteFunc(names, func(id string) bool {
		ns, _ := d.cfg.Catalog.Get(id)
		return !d.lists(ns)
	})
}
