package node

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/keeper"
	"paranode/node/internal/ledger"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/runner"
	"paranode/npl"
)

// GroupStatus is how a hosted group stands, as one node sees it.
type GroupStatus struct {
	Group   string `json:"group"`
	Roaming bool   `json:"roaming"`
	// Host is where the group is believed to run, and empty if that is not known.
	Host string `json:"host"`
	// Silent says that the host does not answer. Only a node with no role asks it.
	Silent bool `json:"silent,omitempty"`
	// Role is this node's: "host", "standby", "waiting" (it may host, but neither runs
	// nor copies the group) or "none".
	Role string `json:"role"`
	// Standbys have its state. Only the host knows them.
	Standbys []string `json:"standbys"`
	// Checkpoint counts those in this node's state of the group.
	Checkpoint uint64 `json:"checkpoint"`
	// Error is why it cannot start here, or be saved.
	Error string `json:"error,omitempty"`
	Forks []Fork `json:"forks"`
}

// Fork is a state of a group that has given way to another, and is kept on this node.
type Fork struct {
	ID   string    `json:"id"`
	Kept time.Time `json:"kept"`
	// Checkpoint is its last, and Use the seconds for which it had been in use in all.
	Checkpoint uint64 `json:"checkpoint"`
	Use        uint64 `json:"use"`
	Bytes      int64  `json:"bytes"`
}

// MoveOptions adjust Move.
type MoveOptions struct {
	// Force starts the group on this node with the state that it has, without waiting
	// for the host. If that is only out of reach, the group then runs twice.
	Force bool
}

var errNeedsNode = errors.New("a group needs a running node: start one in this home with `paranode join`, and try again")

// nameOf gives the name behind a link, and looks it up unless the node keeps it.
func (n *Node) nameOf(ctx context.Context, link string) (string, error) {
	parsed, err := npl.ParseLink(link)
	if err != nil {
		return "", err
	}
	if npl.IsRelease(parsed.Namespace) {
		return "", errors.New("a link to a release has no hosts and no saved state: use the world's name")
	}
	if !n.keeps(parsed.Namespace) {
		_, err = n.catalog.OpenToRun(ctx, parsed)
	} else if n.cfg.Transient {
		_, _ = n.transport.Join(ctx, parsed.Peers) // what the home has may be all that is wanted
	}
	return parsed.Namespace, err
}

func (n *Node) groupsOf(id string) []string {
	return slices.DeleteFunc(n.hosts.Charter(id).Groups(), func(name string) bool { return name == seat.Steward })
}

// withGroup does work that Close waits for on one group of a link's name.
func (n *Node) withGroup(ctx context.Context, link, group, verb string, work func(ctx context.Context, id string) error) error {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return err
	}
	defer done()
	id, err := n.nameOf(ctx, link)
	if err != nil {
		return err
	}
	if err = work(ctx, id); err == nil {
		return nil
	}
	if groups := n.groupsOf(id); !slices.Contains(groups, group) {
		err = fmt.Errorf("the world has no such group: it has %q", groups)
	}
	return fmt.Errorf("cannot %s group %q of %s: %w", verb, group, id, err)
}

// onceKept gives an order, and tries again to take up a group whose state could not be
// opened, since its owner may have mended that.
func (n *Node) onceKept(ctx context.Context, id string, order func() error) error {
	err := order()
	if !errors.Is(err, keeper.ErrNotKept) || !n.keeps(id) {
		return err
	}
	why := n.hostNewest(ctx, id)
	if err = order(); errors.Is(err, keeper.ErrNotKept) && why != nil {
		return why
	}
	return err
}

// Groups reports on the hosted groups of a name.
func (n *Node) Groups(ctx context.Context, link string) ([]GroupStatus, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	id, err := n.nameOf(ctx, link)
	if err != nil {
		return nil, err
	}
	groups := n.groupsOf(id)
	all := make([]GroupStatus, len(groups))
	search, cancel := context.WithTimeout(ctx, hostSearch)
	defer cancel()
	var asking sync.WaitGroup
	for i, group := range groups {
		asking.Go(func() {
			_, _ = n.keeper.Find(search, id, group) // that it has no host is a result
			silent := n.keeper.Report(id, group).Role == keeper.None && n.keeper.Silent(search, id, group)
			var err error
			if all[i], err = n.groupStatus(id, group); err != nil {
				all[i].Error = err.Error()
			}
			all[i].Silent = silent
		})
	}
	asking.Wait()
	return all, nil
}

func (n *Node) groupStatus(id, group string) (GroupStatus, error) {
	report := n.keeper.Report(id, group)
	status := GroupStatus{Group: group, Roaming: n.hosts.Charter(id).Placement(group).Roaming, Role: string(report.Role), Standbys: []string{}, Forks: []Fork{}}
	if host, epoch := n.hosts.Host(id, group); epoch != 0 || !status.Roaming {
		status.Host = host.String()
	}
	// It has no part in a group that it does not keep, or whose state it cannot open.
	if report.Role == keeper.None && status.Host == n.ID() {
		status.Error = "it is not running here: pin the world, and keep `paranode join` running in this home"
	}
	for _, standby := range report.Standbys {
		status.Standbys = append(status.Standbys, standby.String())
	}
	if report.Failure != nil {
		status.Error = report.Failure.Error()
	}
	err := n.keeper.Inspect(id, group, func(l *ledger.Ledger) error {
		status.Checkpoint = l.Head().Index
		forks, err := l.Forks()
		for _, f := range forks {
			status.Forks = append(status.Forks, Fork{ID: f.ID, Kept: f.Kept, Checkpoint: f.Mark.Index, Use: f.Mark.Use, Bytes: f.Bytes})
		}
		return err
	})
	return status, err
}

// State gives a group's globals by neuron, as this node has them: those of a fork, or with
// an empty one the present. It runs no script.
func (n *Node) State(ctx context.Context, link, group, fork string) (state json.RawMessage, err error) {
	err = n.withGroup(ctx, link, group, "show", func(_ context.Context, id string) (err error) {
		var have groupState
		if fork == "" {
			have, err = n.groupState(id, group)
		} else {
			err = n.keeper.Inspect(id, group, func(l *ledger.Ledger) (err error) {
				have.Records, err = l.ReadFork(fork)
				return err
			})
		}
		if err == nil && len(have.Records) == 0 {
			err = errors.New("this node has none of its state: ask on its host, or on a standby")
		}
		if err == nil {
			state, err = npl.StateToJSON(have.Records.Under(runner.NeuronRecords))
		}
		return err
	})
	return state, err
}

// Move hands a running roaming group to the node with a peer ID, which must be standing by,
// and returns when it runs there. The host, the publisher and named hosts may do so.
func (n *Node) Move(ctx context.Context, link, group, to string, options MoveOptions) (status GroupStatus, err error) {
	heir, err := peer.Decode(to)
	if err != nil {
		return status, fmt.Errorf("%.80q is not a peer ID: `paranode status` prints a node's", to)
	}
	err = n.withGroup(ctx, link, group, "move", func(ctx context.Context, id string) (err error) {
		switch {
		case !options.Force:
			err = n.keeper.Move(ctx, id, group, heir)
		case heir != n.transport.Host.ID():
			err = fmt.Errorf("a move by force is made on the node that is to host: run it on %s", heir)
		case n.cfg.Transient:
			err = errNeedsNode
		default:
			err = n.onceKept(ctx, id, func() error { return n.keeper.Seize(ctx, id, group) })
		}
		if err == nil {
			status, err = n.groupStatus(id, group)
			status.Host = heir.String() // its claim may still be on its way here
		}
		return err
	})
	return status, err
}

// Restore runs a group on this node from one of the forks that are here. The state that
// it replaces is kept as a fork in turn.
func (n *Node) Restore(ctx context.Context, link, group, fork string) (status GroupStatus, err error) {
	err = n.withGroup(ctx, link, group, "restore", func(ctx context.Context, id string) error {
		if n.cfg.Transient {
			return errNeedsNode
		}
		err := n.onceKept(ctx, id, func() error { return n.keeper.Restore(ctx, id, group, fork) })
		if err == nil {
			status, err = n.groupStatus(id, group)
		}
		return err
	})
	return status, err
}
