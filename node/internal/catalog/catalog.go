// Package catalog turns links into releases, and keeps track of the namespaces
// that a node knows: their newest records, which it holds whole, and which it
// announces. A node never goes back to an older record. The package runs no
// scripts.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/node/internal/transport"
)

const (
	// lookupTimeout bounds one search or announcement.
	lookupTimeout = 6 * time.Second
	// After the first answer a lookup waits at most this long for a newer one; a
	// record from the home may be months old, so it waits longer then.
	freshGrace  = 300 * time.Millisecond
	storedGrace = 2 * time.Second
	// A name published a moment ago may still be on its way to the DHT.
	searches    = 3
	searchPause = 400 * time.Millisecond
	// pollInterval covers the pushes that a follower misses.
	pollInterval = 30 * time.Second
	// The DHT forgets after 48 h, and sooner as its nodes come and go.
	announceInterval = 4 * time.Hour
	// In a mesh smaller than the DHT's replication, each newcomer should hold a copy.
	smallMesh     = 20
	announcePause = 250 * time.Millisecond
	// announceGrace is less than a peer that has left makes an announcement take.
	announceGrace = time.Second
	// formerGrace is how long a newest release has to open before an earlier one is looked for.
	formerGrace = 2 * time.Second
	// offlineGrace is how long a stored world waits for any peer: a handshake across
	// the globe. One that answers later is joined then.
	offlineGrace = 750 * time.Millisecond
	// The wait before looking for peers again doubles from firstRejoin to lastRejoin.
	firstRejoin, lastRejoin = 500 * time.Millisecond, 4 * time.Second
	// useGrain spares the disk when one namespace is used again and again.
	useGrain = time.Minute
	// maxParallel bounds announcements that run at once.
	maxParallel = 16
	// maxPushes run at once, each for up to pushTimeout, so that silent peers hold up few.
	maxPushes   = 256
	pushTimeout = 3 * time.Second
	// Each pushed record that is taken is written to disk and passed on. takeRate of them
	// a second, and takeBurst after a lull, are more than anybody saves edits.
	takeRate, takeBurst = 10, 64
	// maxRecordFrame holds the largest IPNS record and its name.
	maxRecordFrame = 12 << 10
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

// learn takes a verified record if it is the newest, and says whether it was.
func (c *Catalog) learn(r dht.Record) (newest bool, err error) {
	return c.learnWith(r, func(*home.Namespace) {})
}

// learnWith is learn, with another change to make if the record is taken.
func (c *Catalog) learnWith(r dht.Record, also func(*home.Namespace)) (newest bool, err error) {
	charter, err := charterOf(r)
	if err != nil {
		return false, err
	}
	err = c.Update(r.Name.String(), func(ns *home.Namespace) bool {
		old := ns.Record
		if newest = old.Bytes() == nil || r.Seq > old.Seq || r.Seq == old.Seq && r.Release == old.Release && r.Expires.After(old.Expires); newest {
			ns.Record = r
			also(ns)
			if charter.Namespace != "" {
				c.cfg.Hosts.Learn(charter)
			}
		}
		return newest
	})
	return newest && err == nil, err
}

// charterOf gives a record's charter. One that IPFS signed has none, and no hosts.
func charterOf(r dht.Record) (hosting.Charter, error) {
	if len(r.Charter) == 0 {
		return hosting.Charter{}, nil
	}
	charter, err := hosting.ParseCharter(r.Charter)
	if err == nil && charter.Namespace != r.Name.String() {
		err = errors.New("its charter is another namespace's")
	}
	if err != nil {
		return hosting.Charter{}, fmt.Errorf("the record of %s cannot be used: %w", r.Name, err)
	}
	return charter, nil
}
