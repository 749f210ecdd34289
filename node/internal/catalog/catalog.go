// Package catalog turns links into releases, and keeps track of the namespaces
// that a node knows: their newest records, which it holds whole, and which it
// announces. A node never goes back to an older record. The package runs no
// scripts.
package catalog

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/transport"
)

// Config describes a Catalog.
type Config struct {
	Home      *home.Home
	Transport *transport.Transport
	Exchange  *assets.Exchange
	// Hosts learns the charter of each record.
	Hosts *hosting.Table
	// Quiet catalogs announce nothing, for a node that is about to leave.
	Quiet bool
	Log   *slog.Logger
}

// Catalog is safe for concurrent use.
type Catalog struct {
	cfg  Config
	ctx  context.Context
	stop context.CancelFunc
	wg   sync.WaitGroup
	ipfs onIPFS
	// takes are the turns of pushed records.
	takes *rate.Limiter
	// announceMore is nil until AnnounceWith.
	announceMore atomic.Pointer[Rider]

	mu    sync.Mutex
	known map[string]home.Namespace
	// own names are published from this home alone, so no peer knows a newer record.
	// Those whose keys are shared are false.
	own map[string]bool
	// lastUsed is the namespace whose use was last saved.
	lastUsed string
	pushed   map[dht.Name]lastPush
	// untaken are the pushed records that wait for a turn.
	untaken map[dht.Name]dht.Record
	// changed is closed and replaced when any record does.
	changed chan struct{}
}

// New reads the home's namespaces and starts to announce them.
func New(cfg Config, own []home.Key) (*Catalog, error) {
	stored, err := cfg.Home.Namespaces()
	if err != nil {
		return nil, err
	}
	c := &Catalog{
		cfg: cfg, known: map[string]home.Namespace{}, own: map[string]bool{}, changed: make(chan struct{}),
		pushed: map[dht.Name]lastPush{}, untaken: map[dht.Name]dht.Record{}, takes: rate.NewLimiter(takeRate, takeBurst),
	}
	for _, ns := range stored {
		c.known[ns.ID] = ns
		if charter, err := charterOf(ns.Record); err == nil && charter.Namespace != "" {
			cfg.Hosts.Learn(charter)
		}
	}
	for _, key := range own {
		c.own[key.Name.String()] = !key.Shared
	}
	c.ctx, c.stop = context.WithCancel(context.Background())
	cfg.Transport.Host.SetStreamHandler(recordProtocol, c.serveRecord)
	c.startIPFS()
	if !cfg.Quiet {
		c.wg.Go(c.announceUntilClosed)
	}
	return c, nil
}

// Close ends the work in the background.
func (c *Catalog) Close() {
	c.cfg.Transport.Host.RemoveStreamHandler(recordProtocol)
	c.mu.Lock()
	c.stop()
	c.mu.Unlock()
	c.wg.Wait()
}

// background runs work unless the catalog is closing.
func (c *Catalog) background(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() == nil {
		c.wg.Go(work)
	}
}

// All lists what is known, by ID.
func (c *Catalog) All() []home.Namespace {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.known), func(a, b home.Namespace) int { return strings.Compare(a.ID, b.ID) })
}

// Get gives what is known of a namespace.
func (c *Catalog) Get(id string) (home.Namespace, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ns, ok := c.known[id]
	return ns, ok
}

// Update changes what is known of a namespace and saves it, if change says so.
func (c *Catalog) Update(id string, change func(*home.Namespace) bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	ns := c.known[id]
	ns.ID = id
	if !change(&ns) {
		return nil
	}
	if err := c.cfg.Home.SaveNamespace(ns); err != nil {
		return err
	}
	c.known[id] = ns
	close(c.changed)
	c.changed = make(chan struct{})
	return nil
}
