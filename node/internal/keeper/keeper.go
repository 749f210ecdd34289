package keeper

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"slices"
	"sync"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
	"paranode/node/internal/pause"
	"paranode/node/internal/runner"
)

// Config describes a Keeper.
type Config struct {
	Key   crypto.PrivKey
	Host  host.Host
	Hosts *hosting.Table
	// Connect finds a peer and connects to it.
	Connect func(context.Context, peer.ID) error
	// Holders finds at most that many nodes that serve a namespace.
	Holders func(ctx context.Context, namespace string, most int) iter.Seq[peer.ID]
	// Folder is where a group's ledger is.
	Folder func(namespace, group string) string
	// Start returns when a group is running, with its state restored.
	Start func(context.Context, Launch) (Group, error)
	Log   *slog.Logger
}

// Launch is what a group starts with.
type Launch struct {
	Namespace, Group string
	Claim            []byte
	Epoch            uint64
	// Reason is "start", "restart" or "takeover".
	Reason  string
	Saved   ledger.Records
	Journal runner.Journal
	// KeepState keeps the last checkpoint as a fork, and waits for the disk.
	KeepState func() error
}

// Group is one that is running.
type Group interface {
	SetClaim(claim []byte, epoch uint64)
	// Wake says that the Journal has news.
	Wake()
	Durable() bool
	// Stop returns after the last checkpoint. handing says that the group goes on elsewhere.
	Stop(handing bool)
}

// Keeper is safe for concurrent use.
type Keeper struct {
	cfg  Config
	self peer.ID
	ctx  context.Context
	stop context.CancelFunc
	wg   sync.WaitGroup

	// opening is held while a ledger is opened or closed, so that none is open twice.
	opening pause.Turn

	mu       sync.Mutex
	posts    map[groupKey]*post
	searches map[groupKey]search
	rumours  map[groupKey]*rumour
}

type groupKey struct{ namespace, group string }

// New starts to answer other nodes.
func New(cfg Config) *Keeper {
	k := &Keeper{cfg: cfg, self: cfg.Host.ID(), posts: map[groupKey]*post{}, searches: map[groupKey]search{}, rumours: map[groupKey]*rumour{}}
	k.ctx, k.stop = context.WithCancel(context.Background())
	cfg.Host.SetStreamHandler(standbyProtocol, k.handler(k.answer))
	cfg.Host.SetStreamHandler(claimProtocol, k.handler(k.serveClaim))
	cfg.Hosts.Watch(func(namespace, group string) {
		if p := k.post(groupKey{namespace, group}); p != nil {
			p.wake()
		}
	})
	return k
}

// Close hands over what can be, and stops every group.
func (k *Keeper) Close() error {
	err := k.drop(func(groupKey) bool { return true })
	k.cfg.Host.RemoveStreamHandler(standbyProtocol)
	k.cfg.Host.RemoveStreamHandler(claimProtocol)
	k.mu.Lock()
	k.stop()
	k.mu.Unlock()
	k.wg.Wait()
	return err
}

// enter starts work that Close will wait for, unless it has begun.
func (k *Keeper) enter() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.ctx.Err() != nil {
		return false
	}
	k.wg.Add(1)
	return true
}

func (k *Keeper) background(work func()) {
	if k.enter() {
		go func() {
			defer k.wg.Done()
			work()
		}()
	}
}

func (k *Keeper) post(key groupKey) *post {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.posts[key]
}

func (k *Keeper) postsWhere(match func(groupKey) bool) (posts []*post) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for key, p := range k.posts {
		if match(key) {
			posts = append(posts, p)
		}
	}
	return posts
}

func of(namespace string) func(groupKey) bool {
	return func(key groupKey) bool { return key.namespace == namespace }
}

// Keep takes part in hosting the groups of a name's newest charter. ready are those
// whose scripts are here. It returns when the ones that can start at once have, or with
// why they have not.
func (k *Keeper) Keep(ctx context.Context, namespace string, ready []string) error {
	var failures []error
	k.opening.Lock()
	for _, group := range k.cfg.Hosts.Charter(namespace).Groups() {
		if key := (groupKey{namespace, group}); k.post(key) == nil {
			failures = append(failures, k.openPost(key))
		}
	}
	k.opening.Unlock()
	posts := k.postsWhere(of(namespace))
	for _, p := range posts {
		p.setReady(slices.Contains(ready, p.group))
	}
	for _, p := range posts {
		failures = append(failures, p.settle(ctx))
	}
	return errors.Join(failures...)
}

// Drop hands over a name's groups if it can, and stops them. Their state stays.
func (k *Keeper) Drop(namespace string) error { return k.drop(of(namespace)) }

func (k *Keeper) drop(match func(groupKey) bool) error {
	k.opening.Lock()
	defer k.opening.Unlock()
	posts := k.postsWhere(match)
	failures := make([]error, len(posts))
	var closing sync.WaitGroup
	for i, p := range posts {
		closing.Go(func() {
			failures[i] = p.close()
			k.mu.Lock()
			defer k.mu.Unlock()
			delete(k.posts, p.groupKey)
		})
	}
	closing.Wait()
	return errors.Join(failures...)
}
