package insight

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/hosting"
	"paranode/node/internal/transport"
	"paranode/npl"
)

// Config is what a Service needs of its node.
type Config struct {
	Transport *transport.Transport
	Catalog   *catalog.Catalog
	Exchange  *assets.Exchange
	Hosts     *hosting.Table
	// Key gives a world's key and its folder, if this node is its publisher, and else nil.
	Key func(world string) (key crypto.PrivKey, folder string)
	// Standbys are those of a group that is hosted here.
	Standbys func(world, group string) []peer.ID
	// Post sends a letter from outside any script, and waits until it has been taken or
	// if it asks answered. With a namespace it comes as from a host of that.
	Post func(ctx context.Context, namespace string, to npl.Endpoint, l npl.Letter) (Delivery, error)
}

// Service answers a node's owner, and the publishers of the worlds that it hosts. It is
// safe for concurrent use.
type Service struct {
	cfg  Config
	self string

	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup

	mu     sync.Mutex
	worlds map[string]*world
	traces map[uint64]*recording
	pinged time.Time
}

// world is what the node keeps of one namespace. Its fields are under the Service's mu.
type world struct {
	id      string
	journal *journal
	probes  map[string]*Probe
	layout  *layout
	polls   map[pollKey]*poll
	// players are those of its last network.
	players []player
	// requests counts its publisher's that are being served.
	requests int
	used     time.Time
}

// New starts to answer publishers.
func New(cfg Config) *Service {
	s := &Service{cfg: cfg, self: cfg.Transport.Host.ID().String(), worlds: map[string]*world{}, traces: map[uint64]*recording{}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	cfg.Transport.Host.SetStreamHandler(Protocol, s.accept)
	return s
}

// Close ends what is in progress, and waits for it.
func (s *Service) Close() {
	s.cfg.Transport.Host.RemoveStreamHandler(Protocol)
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.work.Wait()
}

// spawn starts work that Close waits for, unless that has begun. It needs mu.
func (s *Service) spawn(work func()) bool {
	if s.ctx.Err() != nil {
		return false
	}
	s.work.Go(work)
	return true
}

// world finds or makes a world's record. It needs mu.
func (s *Service) world(id string) *world {
	w := s.worlds[id]
	if w == nil {
		s.forgetIdle()
		w = &world{id: id, journal: newJournal(), probes: map[string]*Probe{}, polls: map[pollKey]*poll{}}
		s.worlds[id] = w
	}
	w.used = time.Now()
	return w
}

func (s *Service) forgetIdle() {
	idle := slices.DeleteFunc(slices.Collect(maps.Values(s.worlds)), func(w *world) bool { return len(w.probes) > 0 })
	if len(idle) >= maxIdleWorlds {
		delete(s.worlds, slices.MinFunc(idle, func(a, b *world) int { return a.used.Compare(b.used) }).id)
	}
}

// probes are those of a world's groups that run here.
func (s *Service) probes(w *world) map[string]*Probe {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(w.probes)
}

// nodeOf says where mail for a group goes, or "" if that is not known.
func (s *Service) nodeOf(to npl.Endpoint) string {
	switch {
	case to.Node != "" || to.Group == npl.PlayerGroup:
		return to.Node
	case npl.IsRelease(to.Namespace):
		return s.self
	}
	host, _ := s.cfg.Hosts.Host(to.Namespace, to.Group)
	return host.String()
}

// locate completes a place that a request names. A hosted group is wherever it runs now.
func (s *Service) locate(w *world, at Place) Place {
	if at.Group != npl.PlayerGroup {
		at.Node = s.nodeOf(npl.Endpoint{Namespace: w.id, Group: at.Group})
	} else if at.Node == "" {
		at.Node = s.self
	}
	return at
}

func (s *Service) publishes(w *world) bool {
	key, _ := s.cfg.Key(w.id)
	return key != nil
}

// Why a group cannot be seen.
var (
	errPlayer       = errors.New("a player's node keeps its group to itself")
	errNotPublisher = errors.New("only its host and the world's publisher may look into it")
	errNoHost       = errors.New("it has no known host")
	errNotRunning   = errors.New("it is not running")
	errBusy         = errors.New("it is busy with a long activation")
)

// hidden says why this node may not look into a group, if it may not.
func (s *Service) hidden(w *world, at Place) error {
	switch {
	case at.Node == s.self:
		return nil
	case at.Group == npl.PlayerGroup:
		return errPlayer
	case at.Node == "":
		return errNoHost
	case !s.publishes(w):
		return errNotPublisher
	}
	return nil
}

// otherHosts are the nodes that this one may ask about a world.
func (s *Service) otherHosts(w *world, l *layout) (nodes []string) {
	for _, group := range l.ns.Manifest.Groups {
		if at := s.locate(w, Place{Group: group.Name}); at.Node != s.self && s.hidden(w, at) == nil && !slices.Contains(nodes, at.Node) {
			nodes = append(nodes, at.Node)
		}
	}
	return nodes
}
