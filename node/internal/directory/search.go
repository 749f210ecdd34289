package directory

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/pause"
	"paranode/npl"
)

// Why a search was not made.
var (
	ErrBusy  = errors.New("the node is making too many searches: try again in a moment")
	ErrAlone = errors.New("this node knows no peers: give --bootstrap, or join a mesh first")
)

// search is one call of Find.
type search struct {
	*Directory
	iri string
	// fetched counts the bytes of all providers.
	fetched atomic.Int64
	// ctx is the whole search's.
	ctx context.Context

	mu      sync.Mutex
	lookups map[dht.Name]*lookup
	worlds  map[dht.Name][]npl.Offer
	// leads has one for each provider that has named a world.
	leads []*lead
}

// lead is the worlds that one provider has named, and that have proved true.
type lead struct{ worlds []dht.Name }

// lookup is of one name, whoever named it.
type lookup struct {
	done   chan struct{}
	record dht.Record
	err    error
}

// Find gives up to npl.MaxFound hosted, public neurons that declare an interface in their
// worlds' newest releases. What it fetches counts against the quota of ctx, if any.
func (d *Directory) Find(ctx context.Context, iri string) ([]npl.Offer, error) {
	quota := assets.QuotaOf(ctx)
	if quota != nil && quota.Left() == 0 {
		return nil, assets.ErrQuota
	}
	select {
	case d.turns <- struct{}{}:
		defer func() { <-d.turns }()
	case <-time.After(turnTimeout):
		return nil, ErrBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	searching, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	s := &search{Directory: d, iri: iri, ctx: searching, lookups: map[dht.Name]*lookup{}, worlds: map[dht.Name][]npl.Offer{}}
	s.run(searching)
	quota.Correct(s.fetched.Load())
	offers := s.results()
	if len(offers) == 0 && ctx.Err() == nil && d.cfg.Transport.DHT.Size() == 0 {
		return nil, ErrAlone
	}
	return offers, ctx.Err()
}

func (s *search) run(ctx context.Context) {
	t := s.cfg.Transport
	t.AwaitRejoin(ctx)
	var asking sync.WaitGroup
	asking.Go(func() {
		for _, ns := range s.cfg.Catalog.All() {
			s.interfacesOf(ctx, ns) // which a quiet node has not read
		}
		s.lookInto(ctx, parseNames(sample(s.namesFor(s.iri))))
	})
	for provider := range t.DHT.FindProvidersAsync(ctx, keyOf(s.iri), maxAsked) {
		if provider.ID != t.Host.ID() {
			asking.Go(func() { s.lookInto(ctx, s.ask(ctx, provider.ID, s.iri)) })
		}
	}
	asking.Wait()
}

// lookInto verifies one provider's names, on its allowance.
func (s *search) lookInto(ctx context.Context, names []dht.Name) {
	if len(names) == 0 {
		return
	}
	l, bytes := &lead{}, int64(maxBytes)
	if prompt := s.enrol(l); !prompt {
		names, bytes = names[:min(len(names), maxNames/lateShare)], maxBytes/lateShare
	}
	allowance := assets.NewQuota(bytes, func() error { return assets.ErrQuota })
	ctx, stop := context.WithCancel(assets.WithQuota(ctx, allowance))
	var watching sync.WaitGroup
	// A quota lets through what has been asked for, and a folder's block may be far larger than was guessed.
	watching.Go(func() {
		for allowance.Left() > 0 && pause.For(ctx, allowancePoll) {
		}
		stop()
	})
	var checking errgroup.Group
	checking.SetLimit(maxChecking)
	for _, name := range names {
		checking.Go(func() error {
			if s.hasItsShare(l) {
				return nil
			}
			return s.verify(ctx, l, name)
		})
	}
	_ = checking.Wait() // a hint that leads nowhere is no failure of the search
	stop()
	watching.Wait()
	s.fetched.Add(bytes - allowance.Left())
}

func (s *search) enrol(l *lead) (prompt bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leads = append(s.leads, l)
	return len(s.leads) <= maxPrompt
}

// hasItsShare says that the results are full, and that more from this provider would not be among them.
func (s *search) hasItsShare(l *lead) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.worlds) >= npl.MaxFound && len(l.worlds)*len(s.leads) >= npl.MaxFound
}

// verify reads a world's newest release. A failure is not remembered, for it may
// only be that a liar has named an honest world after spending its own allowance.
func (s *search) verify(ctx context.Context, l *lead, name dht.Name) error {
	record, err := s.newest(ctx, name)
	if err != nil {
		return err
	}
	edition, err := s.cfg.Catalog.OpenRecord(ctx, record)
	if err != nil {
		return err
	}
	ns, err := edition.Namespace(ctx)
	if err != nil {
		return err
	}
	// All at once, to save round trips. Those that have come may do without the rest.
	_ = edition.Release.Fill(ctx, func(path string) bool { return ctx.Err() == nil && npl.IsScript(path) && ns.Manifest.IsPublic(path) }, nil)
	offers, err := ns.Offers(ctx)
	hosted := edition.Charter.Groups()
	s.take(l, name, slices.DeleteFunc(offers, func(o npl.Offer) bool {
		return !slices.Contains(o.Implements, s.iri) || !slices.Contains(hosted, o.Group)
	}))
	return err
}

func (s *search) newest(ctx context.Context, name dht.Name) (dht.Record, error) {
	if err := ctx.Err(); err != nil {
		return dht.Record{}, err
	}
	s.mu.Lock()
	l, begun := s.lookups[name]
	if !begun {
		l = &lookup{done: make(chan struct{})}
		s.lookups[name] = l
	}
	s.mu.Unlock()
	if !begun {
		l.record, l.err = s.cfg.Catalog.Glance(s.ctx, name)
		close(l.done)
	}
	<-l.done
	return l.record, l.err
}

func (s *search) take(l *lead, name dht.Name, offers []npl.Offer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(offers) > len(s.worlds[name]) {
		s.worlds[name] = slices.Clone(offers[:min(len(offers), maxOfWorld)])
	}
	if len(offers) > 0 {
		l.worlds = append(l.worlds, name)
	}
}

// inTurns has each provider's first world before any provider's second.
func (s *search) inTurns() (worlds [][]npl.Offer) {
	rand.Shuffle(len(s.leads), func(i, j int) { s.leads[i], s.leads[j] = s.leads[j], s.leads[i] })
	taken := map[dht.Name]bool{}
	for rank := range maxNames {
		for _, l := range s.leads {
			if rank < len(l.worlds) && !taken[l.worlds[rank]] {
				taken[l.worlds[rank]], worlds = true, append(worlds, s.worlds[l.worlds[rank]])
			}
		}
	}
	return worlds
}

// results has each world's first neuron before any world's second, and is in order of address.
func (s *search) results() (offers []npl.Offer) {
	worlds := s.inTurns()
	for rank := range maxOfWorld {
		for _, world := range worlds {
			if rank < len(world) && len(offers) < npl.MaxFound {
				offers = append(offers, world[rank])
			}
		}
	}
	slices.SortFunc(offers, func(a, b npl.Offer) int { return cmp.Compare(a.Address, b.Address) })
	return offers
}
