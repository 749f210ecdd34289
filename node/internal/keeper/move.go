package keeper

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/pause"
	"paranode/node/internal/succession"
)

// ErrNotKept says that the node takes no part in hosting a group.
var ErrNotKept = errors.New("this node does not keep it: pin the world here first")

// Move has a roaming group's host, which may be another node, hand it to a standby. It
// returns when that has taken it.
func (k *Keeper) Move(ctx context.Context, namespace, group string, to peer.ID) error {
	key, place := groupKey{namespace, group}, k.cfg.Hosts.Charter(namespace).Placement(group)
	if !place.Roaming {
		return succession.ErrPinned
	}
	host, err := k.Find(ctx, namespace, group)
	if err != nil {
		return err
	}
	if p := k.post(key); p != nil && host == k.self {
		return p.move(ctx, to)
	}
	answer, err := k.ask(ctx, host, standbyProtocol, hello{Namespace: namespace, Group: group, Purpose: toOrder, Heir: to}, moveTime+callTime)
	if err != nil {
		return fmt.Errorf("its host %s does not answer: %w", host, err)
	}
	if answer.Error != "" {
		return fmt.Errorf("its host %s says: %.300q", host, answer.Error)
	}
	return nil
}

// Find gives a group's host, and looks for that of a roaming one if none is known.
func (k *Keeper) Find(ctx context.Context, namespace, group string) (peer.ID, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	for roaming := k.cfg.Hosts.Charter(namespace).Placement(group).Roaming; ; {
		if host, epoch := k.cfg.Hosts.Host(namespace, group); epoch != 0 || !roaming {
			return host, nil
		}
		if k.Seek(namespace, group); !pause.For(ctx, firstRetry) {
			return "", errors.New("no node is hosting it")
		}
	}
}

// obey takes an order from a node that the manifest trusts by name.
func (p *post) obey(s network.Stream, from, heir peer.ID) error {
	p.mu.Lock()
	trusted := p.place.Names(from) || from == p.place.Publisher
	p.mu.Unlock()
	err := errors.New("only the publisher, the host, and the nodes that the manifest names may move it")
	if trusted {
		err = p.move(p.ctx, heir)
	}
	var answer reply
	if err != nil {
		answer.Error = err.Error()
	}
	return writeFrame(s, answer)
}

func (p *post) move(ctx context.Context, to peer.ID) (err error) {
	if _, err := p.ledger.Synced(); err != nil {
		return err // it would stop, and wait for its last checkpoint
	}
	var asked uint64
	p.tell(func(m *succession.Machine) { err, asked = m.Move(to), p.asked+1 })
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, moveTime)
	defer cancel()
	var host peer.ID
	if p.await(ctx, func() bool {
		host = p.plan.Memory.Tenure.Host
		return p.planned >= asked && p.plan.Destination != to
	}) != nil {
		return fmt.Errorf("%s has not finished copying its state, and will take it when it has", to)
	}
	if host != to {
		return fmt.Errorf("%s went before it had taken it", to)
	}
	// Its claim comes when it has restored the state.
	for deadline := time.Now().Add(callTime); p.keeper.cfg.Hosts.Claim(p.namespace, p.group).Host != to; {
		if time.Now().After(deadline) || !pause.For(ctx, claimPoll) {
			return fmt.Errorf("%s has taken it but has not started it: see that node's log", to)
		}
	}
	return nil
}

// Seize starts a group here with the state that is here, whoever else may have it.
func (k *Keeper) Seize(ctx context.Context, namespace, group string) error {
	return k.seizeAfter(ctx, groupKey{namespace, group}, func(*post) error { return nil })
}

func (k *Keeper) seizeAfter(ctx context.Context, key groupKey, prepare func(*post) error) error {
	p := k.post(key)
	if p == nil {
		return ErrNotKept
	}
	if !k.cfg.Hosts.Charter(key.namespace).Placement(key.group).Allows(k.self) {
		return fmt.Errorf("the manifest does not allow this node to host it: add %s to its hosts and publish", k.self)
	}
	return p.alone(ctx, func() error { return prepare(p) }, (*succession.Machine).Seize)
}
