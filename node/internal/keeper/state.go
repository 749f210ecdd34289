package keeper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/ledger"
	"paranode/node/internal/succession"
)

// Role is a node's part in a group.
type Role string

// The roles.
const (
	Host    Role = "host"
	Standby Role = "standby"
	// Waiting may host the group, but neither runs nor copies it.
	Waiting Role = "waiting"
	None    Role = "none"
)

// Report is how a group stands at this node.
type Report struct {
	Role Role
	// Standbys are a host's.
	Standbys []peer.ID
	// Failure is why it cannot start, or be saved.
	Failure error
}

// Report never waits for the disk.
func (k *Keeper) Report(namespace, group string) Report {
	p := k.post(groupKey{namespace, group})
	if p == nil {
		return Report{Role: None}
	}
	_, diskErr := p.ledger.Synced()
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.running != nil:
		return Report{Role: Host, Standbys: slices.Clone(p.plan.Standbys), Failure: diskErr}
	case p.plan.Source != "":
		return Report{Role: Standby, Failure: diskErr}
	case p.place.Allows(k.self):
		return Report{Role: Waiting, Failure: cmp.Or(p.failure, diskErr)}
	}
	return Report{Role: None, Failure: diskErr}
}

// Inspect lends a group's ledger for reading, whether or not the group is kept.
func (k *Keeper) Inspect(namespace, group string, read func(*ledger.Ledger) error) error {
	k.opening.Lock()
	defer k.opening.Unlock()
	if p := k.post(groupKey{namespace, group}); p != nil {
		return read(p.ledger)
	}
	l, err := ledger.Open(k.cfg.Folder(namespace, group), ledger.Options{})
	if err != nil {
		return err
	}
	return errors.Join(read(l), l.Close())
}

// Import makes a state a group's. If it has one, that stays, and the new one's ID as a
// fork is given.
func (k *Keeper) Import(ctx context.Context, namespace, group string, mark ledger.Mark, records ledger.Records) (fork string, err error) {
	adopt := func(l *ledger.Ledger) (err error) {
		if l.Head() == (ledger.Mark{}) {
			err, fork = l.Adopt(fork), ""
		}
		return err
	}
	var p *post
	err = k.Inspect(namespace, group, func(l *ledger.Ledger) error {
		if l.Head() == mark {
			return nil
		}
		added, err := l.AddFork(mark, records)
		if fork = added.ID; err != nil || l.Head() != (ledger.Mark{}) {
			return err
		}
		if p = k.post(groupKey{namespace, group}); p == nil {
			return adopt(l)
		}
		return nil
	})
	if p != nil {
		err = p.alone(ctx, func() error { return adopt(p.ledger) }, func(*succession.Machine) error { return nil })
	}
	return fork, err
}

// Restore runs a group here from one of its forks. The state that it replaces is kept
// as another, on each node that has it.
func (k *Keeper) Restore(ctx context.Context, namespace, group, fork string) error {
	key := groupKey{namespace, group}
	if err := k.Inspect(namespace, group, func(l *ledger.Ledger) error {
		_, err := l.ReadFork(fork)
		return err
	}); err != nil {
		return err
	}
	if k.post(key) == nil {
		return ErrNotKept
	}
	if place := k.cfg.Hosts.Charter(namespace).Placement(group); !place.Roaming && place.Allows(k.self) && !k.holds(key) {
		return fmt.Errorf("it is pinned, and its former host may be running it: if that is gone for good, run `paranode move %s %q %s --force` first", namespace, group, k.self)
	}
	return k.seizeAfter(ctx, key, func(p *post) error { return p.ledger.Adopt(fork) })
}

func (k *Keeper) holds(key groupKey) bool {
	p := k.post(key)
	return p != nil && p.status().Tenure.Host == k.self
}
