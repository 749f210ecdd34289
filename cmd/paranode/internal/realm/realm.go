// Package realm runs Parallel World on a mesh in one process: its three worlds under three
// keys, each hosted on a node of its own, a standby for the village, and players. It knows
// nothing of flags or windows.
package realm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"paranode/examples/parallel"
	"paranode/node"
	"paranode/npl"
	"paranode/testnet"
)

// standby is the name of the node that can take the village over. The other hosts have
// their worlds' names.
const standby = "standby"

// Worlds lists them, the one in which players start first.
var Worlds = []string{parallel.Village, parallel.Wilds, parallel.Dungeon}

var hostNames = []string{parallel.Village, standby, parallel.Wilds, parallel.Dungeon}

// Config describes a Realm.
type Config struct {
	// Dir keeps the nodes' homes from one run to the next. If it is empty nothing is kept.
	Dir string
	// Link and LAN are as for a testnet, and Node is what every node starts from.
	Link *testnet.Link
	LAN  bool
	Node node.Config
}

// Realm is safe for concurrent use.
type Realm struct {
	cfg  Config
	mesh *testnet.Mesh
	// names are the worlds'.
	names map[string]string
	// ctx ends when Close begins, and work is what Close then waits for.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup

	mu    sync.Mutex
	hosts map[string]*node.Node
	// players are by their homes' names, and order lists those as they came.
	players map[string]*player
	order   []string
	power   power
}

// Open returns when the village can be played. The standby follows in the background.
func Open(ctx context.Context, cfg Config) (*Realm, error) {
	// The mesh's first node hosts nothing, and is how the others meet.
	mesh, err := testnet.New(ctx, testnet.Config{Nodes: 1, Link: cfg.Link, LAN: cfg.LAN, Node: cfg.Node})
	if err != nil {
		return nil, err
	}
	r := &Realm{cfg: cfg, mesh: mesh, names: map[string]string{}, hosts: map[string]*node.Node{}, players: map[string]*player{}}
	r.ctx, r.stop = context.WithCancel(context.Background())
	if err = all(ctx, hostNames, r.startHost); err == nil {
		err = all(ctx, Worlds, r.publish)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.spawn(func(ctx context.Context) error {
		_, err := r.host(standby).Pin(ctx, r.names[parallel.Village], nil)
		return err
	})
	return r, nil
}

func all(ctx context.Context, names []string, work func(context.Context, string) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, name := range names {
		group.Go(func() error { return work(ctx, name) })
	}
	return group.Wait()
}

func (r *Realm) addNode(ctx context.Context, name string) (*node.Node, error) {
	cfg := r.cfg.Node
	if r.cfg.Dir != "" {
		cfg.Home = filepath.Join(r.cfg.Dir, name)
	}
	return r.mesh.Add(ctx, cfg)
}

func (r *Realm) startHost(ctx context.Context, name string) error {
	n, err := r.addNode(ctx, name)
	var key node.Key
	if err == nil && name != standby {
		key, err = n.MakeKey(name)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hosts[name] = n; key.Name != "" {
		r.names[name] = key.Name
	}
	return err
}

func (r *Realm) host(name string) *node.Node {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.hosts[name]
}

func (r *Realm) publish(ctx context.Context, world string) error {
	dir, err := os.MkdirTemp("", "paranode-"+world+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	at := parallel.Placement{Names: r.names}
	if world == parallel.Village {
		at.Hosts = []string{r.host(world).ID(), r.host(standby).ID()}
	}
	if err := parallel.Write(dir, world, at); err != nil {
		return err
	}
	published, err := r.host(world).Publish(ctx, dir, node.PublishOptions{Replace: true})
	if err == nil && published.Name != r.names[world] {
		err = fmt.Errorf("the manifest of the %s does not have the name %q", world, world)
	}
	return err
}

// Link leads to one of the worlds, through a node that is never switched off.
func (r *Realm) Link(world string) string {
	return npl.Link{Namespace: r.names[world], Peers: []string{r.mesh.Bootstrap()}}.String()
}

// Report has the scripts' errors, among the rest.
func (r *Realm) Report() testnet.Report { return r.mesh.Report() }

// spawn does work that Close cancels and waits for, and logs its failure.
func (r *Realm) spawn(work func(context.Context) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() == nil {
		r.work.Go(func() {
			if err := work(r.ctx); err != nil && r.ctx.Err() == nil && r.cfg.Node.Log != nil {
				r.cfg.Node.Log.Warn(err.Error())
			}
		})
	}
}

// Close stops all the nodes, with their state saved.
func (r *Realm) Close() error {
	r.mu.Lock()
	r.stop()
	r.mu.Unlock()
	r.work.Wait()
	// The players' last mail must find hosts. The standby goes before the village's own
	// host, so that the group is there again at the next start.
	err := all(context.Background(), r.order, func(_ context.Context, home string) error { return r.players[home].node.Close() })
	if n := r.host(standby); n != nil {
		err = errors.Join(err, n.Close())
	}
	return errors.Join(err, r.mesh.Close())
}
