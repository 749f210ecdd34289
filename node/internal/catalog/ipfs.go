package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ipfs/go-cid"
	"golang.org/x/sync/errgroup"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/pause"
	"paranode/node/internal/transport"
)

const (
	// ipfsAnnounceTimeout covers a walk that waits for every silent peer near the key.
	ipfsAnnounceTimeout = 3 * time.Minute
	// ipfsParallel announcements open some hundred connections between them.
	ipfsParallel = 4
	// The wait after a failed announcement doubles from firstIPFSRetry to lastIPFSRetry.
	firstIPFSRetry, lastIPFSRetry = time.Second, 5 * time.Minute
	// Failures are usual until the wait is loudIPFSRetry: a relay takes a moment to find.
	loudIPFSRetry = 16 * firstIPFSRetry
	// ipfsSearchGap is a record's TTL. A known name is not looked up again within it.
	ipfsSearchGap = time.Minute
	// These are freshGrace and storedGrace for a network whose lookups take seconds.
	freshIPFSGrace, storedIPFSGrace = time.Second, 5 * time.Second
)

var errNotOnIPFS = errors.New("the name was not found on the mesh or on IPFS: check the link, and that its publisher runs with --ipfs")

// onIPFS is what the catalog has done on the IPFS network, where calls are too slow to wait
// for, and too dear to repeat whenever the mesh grows.
type onIPFS struct {
	// due holds a request to announce what has changed.
	due chan struct{}
	// searched has the time of each known name's last lookup.
	searched sync.Map
}

// ipfsEntry is a record, or else the offer of a release at some addresses.
type ipfsEntry struct {
	record, addrs string
	release       cid.Cid
}

func (c *Catalog) startIPFS() {
	if c.cfg.Transport.IPFS != nil && !c.cfg.Quiet {
		c.ipfs.due = make(chan struct{}, 1)
		c.wg.Go(c.announceOnIPFSUntilClosed)
	}
}

func (c *Catalog) announceOnIPFSSoon() {
	select {
	case c.ipfs.due <- struct{}{}:
	default:
	}
}

func (c *Catalog) announceOnIPFSUntilClosed() {
	var told map[ipfsEntry]time.Time
	for retry := firstIPFSRetry; ; {
		var err error
		wait := lastIPFSRetry
		if told, err = c.announceOnIPFS(told); err == nil {
			retry = firstIPFSRetry
		} else {
			if retry == loudIPFSRetry && c.ctx.Err() == nil {
				c.cfg.Log.Warn(fmt.Sprintf("cannot %v: this node keeps trying", err))
			}
			wait, retry = retry, min(2*retry, lastIPFSRetry)
		}
		select {
		case <-c.ipfs.due:
		case <-time.After(wait):
		case <-c.ctx.Done():
			return
		}
	}
}

// announceOnIPFS announces what is held and has not been lately, and gives all that now has been.
func (c *Catalog) announceOnIPFS(before map[ipfsEntry]time.Time) (map[ipfsEntry]time.Time, error) {
	var (
		mu      sync.Mutex
		told    = map[ipfsEntry]time.Time{}
		telling errgroup.Group
	)
	note := func(entry ipfsEntry, at time.Time) {
		mu.Lock()
		defer mu.Unlock()
		told[entry] = at
	}
	telling.SetLimit(ipfsParallel)
	for entry, tell := range c.ipfsEntries(c.All()) {
		if at, was := before[entry]; was && time.Since(at) < announceInterval {
			note(entry, at)
			continue
		}
		telling.Go(func() error {
			ctx, cancel := context.WithTimeout(c.ctx, ipfsAnnounceTimeout)
			defer cancel()
			err := tell(ctx)
			if err == nil {
				note(entry, time.Now())
			}
			return err
		})
	}
	return told, telling.Wait()
}

func (c *Catalog) ipfsEntries(all []home.Namespace) map[ipfsEntry]func(context.Context) error {
	ipfs, entries := c.cfg.Transport.IPFS, map[ipfsEntry]func(context.Context) error{}
	addrs := fmt.Sprint(ipfs.Addrs())
	for _, ns := range all {
		if !ns.Held.Defined() {
			continue
		}
		entries[ipfsEntry{release: ns.Held, addrs: addrs}] = func(ctx context.Context) error { return ipfs.Provide(ctx, ns.Held) }
		if time.Now().Before(ns.Record.Expires) {
			entries[ipfsEntry{record: string(ns.Record.Bytes())}] = func(ctx context.Context) error { return ipfs.Put(ctx, ns.Record) }
		}
	}
	return entries
}

// ipfsSearch is a lookup in progress.
type ipfsSearch struct {
	answered chan struct{}
	ended    chan error
}

// searchIPFS starts a lookup that learns what it finds, or gives nil if none is called for.
func (c *Catalog) searchIPFS(name dht.Name) *ipfsSearch {
	last, searched := c.ipfs.searched.Load(name)
	if c.cfg.Transport.IPFS == nil || searched && time.Since(last.(time.Time)) < ipfsSearchGap {
		return nil
	}
	s := &ipfsSearch{answered: make(chan struct{}), ended: make(chan error, 1)}
	c.background(func() { s.ended <- c.learnFromIPFS(name, sync.OnceFunc(func() { close(s.answered) })) })
	return s
}

// learnFromIPFS tries again while the name is unknown, since it may be on its way there.
func (c *Catalog) learnFromIPFS(name dht.Name, answered func()) error {
	ctx, cancel := context.WithTimeout(c.ctx, transport.IPFSTimeout)
	defer cancel()
	for try := 1; ; try++ {
		var unusable error
		err := c.cfg.Transport.IPFS.Search(ctx, name, func(r dht.Record) {
			if _, unusable = c.learn(r); unusable == nil {
				answered()
			}
		})
		_, known := c.Get(name.String())
		if known && err == nil {
			c.ipfs.searched.Store(name, time.Now())
		}
		if err = cmp.Or(err, unusable); known || err != nil || try == searches || !pause.For(ctx, searchPause) {
			return err
		}
	}
}

// awaitIPFS is for a name of which the mesh has said nothing. It fails if none is known after.
func (c *Catalog) awaitIPFS(ctx context.Context, name dht.Name, s *ipfsSearch) (err error) {
	if s == nil {
		return nil
	}
	var grace <-chan time.Time
	if _, known := c.Get(name.String()); known {
		grace = time.After(storedIPFSGrace)
	}
	for answered, waiting := s.answered, true; waiting; {
		select {
		case <-answered:
			grace, answered = time.After(freshIPFSGrace), nil
		case err = <-s.ended:
			waiting = false
		case <-grace:
			waiting = false
		case <-ctx.Done():
			return ctx.Err()
		case <-c.ctx.Done():
			return errors.New("the node is stopping")
		}
	}
	if _, known := c.Get(name.String()); known {
		return nil
	}
	return fmt.Errorf("cannot resolve %s: %w", name, cmp.Or(err, errNotOnIPFS))
}
