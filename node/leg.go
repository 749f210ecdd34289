package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"paranode/node/internal/home"
	"paranode/node/internal/mail"
	"paranode/node/internal/pause"
	"paranode/node/internal/phrase"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// leg is one world of a journey, from its lookup until its group has stopped.
type leg struct {
	id     string
	serial uint64
	// forgiven says that the player chose this world as it is, so no fault bars the way back to it.
	forgiven bool
	// ctx ends when the leg is no longer wanted, and gone is closed when it has stopped.
	ctx  context.Context
	drop context.CancelFunc
	gone chan struct{}

	// started is closed when the next are set: err, or else the rest.
	started chan struct{}
	err     error
	scope   *scope
	player  *running
	store   *home.Store
	// label is what this home calls the world, if it is the publisher's.
	label string
	// playable is the release that runs.
	playable atomic.Pointer[playable]

	// lead is where the player is, while this world is seen from across a border.
	lead atomic.Pointer[world.Bearing]
	// inhabited says that the player is here, and parting that it has just left.
	inhabited, parting atomic.Bool
	// mirroring belongs to conduct.
	mirroring mirroring

	mu sync.Mutex
	// news is the last tick's, if ticked. Its Departure waits to be taken.
	news   stage.Whereabouts
	ticked bool
	// broken is a fault from before the first tick, when only the main neuron has run.
	broken error
	// opening says that the main neuron is having its first activation, and unopened
	// that this failed, so that the next release may have another try.
	opening, unopened bool

	// epoch is the journey's tick at which the scene began. It belongs to the view.
	epoch int64
}

func (s *Session) newLeg(id string) *leg {
	s.serial++
	l := &leg{id: id, serial: s.serial, forgiven: id == s.first, gone: make(chan struct{}), started: make(chan struct{})}
	l.ctx, l.drop = context.WithCancel(s.ctx)
	s.legs[id] = l
	return l
}

// launch gives the leg of a world, and starts it as an onlooker unless it runs. A node
// has one player's group for each world, so it waits for the last to have stopped.
func (s *Session) launch(link npl.Link, scriptLimit int64) *leg {
	former := s.legs[link.Namespace]
	if former != nil && former.ctx.Err() == nil {
		return former
	}
	l, found := s.newLeg(link.Namespace), s.prefetcher.take(link.Namespace)
	s.work.Go(func() {
		if former != nil {
			<-former.gone
		}
		l.err = s.fetchAndStart(l, link, found, scriptLimit)
		close(l.started)
		s.poke()
		s.outlive(l)
	})
	return l
}

func (s *Session) fetchAndStart(l *leg, link npl.Link, found *playable, scriptLimit int64) error {
	ctx, done, err := s.node.begin(l.ctx)
	if err != nil {
		return err
	}
	defer done()
	if found == nil {
		if found, err = s.node.findPlayable(ctx, link, scriptLimit); err != nil {
			return err
		}
	}
	return s.start(l, found, true, s.currentDisplay(), scriptLimit)
}

// start runs a world's main neuron, and follows its releases.
func (s *Session) start(l *leg, p *playable, onlooker bool, display ui.Display, scriptLimit int64) (err error) {
	l.label = s.node.ownLabel(l.id)
	l.playable.Store(p)
	l.scope = s.node.newScope(s.print)
	l.scope.onFault = func(text string) {
		if l.inhabited.Load() {
			s.notify(text)
		}
	}
	l.limitDownloads()
	l.scope.openGallery(p.edition)
	l.store = s.node.home.Store(l.id, func(err error) { s.node.log.Warn(err.Error(), "world", l.id) })
	if err = l.scope.keepRelease(p.edition, p.ns); err == nil {
		l.player, err = l.scope.start(groupPlan{ns: p.ns, main: p.main, display: display, offline: p.edition.Offline, fault: l.fault, overseer: s.editorOf(l), stage: stage.Config{
			Player: true, Nick: s.nick, Sight: s.sight, Store: l.store,
			Hear: func(line commons.Line) bool { return l.inhabited.Load() && s.dialog.Hear(line) },
			Offered: func(offer stage.Offer) {
				if l.inhabited.Load() {
					s.dialog.Offered(offer)
				}
			},
			Journey: stage.Journey{
				Onlooker: onlooker, Lead: l.leading, Inform: s.warn,
				Report: func(news stage.Whereabouts) { l.report(news); s.poke() },
			},
		}})
	}
	if err != nil {
		l.scope.close()
		l.store.Close()
		if errors.Is(err, mail.ErrRunning) {
			err = errors.New("this node is playing it already: a second player needs a node of its own")
		}
		return err
	}
	l.scope.spawn(func() { s.follow(l, scriptLimit) })
	l.scope.spawn(func() { s.keepInTouch(l, p.edition) })
	s.node.mu.Lock()
	defer s.node.mu.Unlock()
	s.node.sessions[l.id] = s
	return nil
}

// outlive stops a leg when it is no longer wanted.
func (s *Session) outlive(l *leg) {
	defer close(l.gone)
	if l.err != nil {
		return
	}
	if <-l.ctx.Done(); l.parting.Load() {
		ctx, cancel := context.WithTimeout(s.ctx, farewellTime)
		for last := l.player.Snapshot().Tick + farewellTicks; l.player.Snapshot().Tick <= last && pause.For(ctx, world.Tick); {
		}
		cancel()
	}
	l.scope.close()
	l.store.Close()
	s.node.mu.Lock()
	defer s.node.mu.Unlock()
	if s.node.sessions[l.id] == s {
		delete(s.node.sessions, l.id)
	}
}

func (l *leg) leading() (world.Bearing, bool) {
	if b := l.lead.Load(); b != nil {
		return *b, true
	}
	return world.Bearing{}, false
}

func (l *leg) fault(f *npl.Fault) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unopened = l.unopened || l.opening || !l.ticked
	if !l.ticked && !l.forgiven && l.broken == nil {
		l.broken = fmt.Errorf("its main neuron fails: %s", phrase.Quote(f.Error(), maxReason))
	}
}

func (l *leg) report(news stage.Whereabouts) {
	l.mu.Lock()
	defer l.mu.Unlock()
	news.Departure = cmp.Or(news.Departure, l.news.Departure)
	l.news, l.ticked = news, true
}

// takeNews gives each departure once.
func (l *leg) takeNews() stage.Whereabouts {
	l.mu.Lock()
	defer l.mu.Unlock()
	news := l.news
	l.news.Departure = nil
	return news
}

// urging reports whether the world has a departure that has yet to be taken.
func (l *leg) urging() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.news.Departure != nil
}

// running reports whether the world has started and been seen.
func (l *leg) running() bool { return closed(l.started) && l.err == nil && l.player.Snapshot() != nil }

// failure is why the player cannot enter, or nil.
func (l *leg) failure() error {
	if !closed(l.started) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.news.Refusal != "" {
		return fmt.Errorf("it has turned you away: %s", phrase.Quote(l.news.Refusal, maxReason))
	}
	return cmp.Or(l.err, l.broken)
}

// name is for messages.
func (l *leg) name() string {
	if closed(l.started) && l.playable.Load() != nil {
		return fmt.Sprintf("%.80q", l.title())
	}
	return l.id
}

func (l *leg) title() string { return cmp.Or(l.playable.Load().ns.Manifest.Name, l.label, l.id) }

// busy reports whether the scene has yet to start, or waits for tiles or assets.
func (l *leg) busy() bool {
	latest := l.player.Snapshot()
	return latest == nil || latest.Filling || l.scope.gallery.Pending() > 0
}

func closed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
