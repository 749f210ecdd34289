package keeper

import (
	"context"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
)

// KeptBy asks a node whether it would host a name's groups if the charter said so.
func (k *Keeper) KeptBy(ctx context.Context, namespace string, id peer.ID) (bool, error) {
	if id == k.self {
		return len(k.postsWhere(of(namespace))) > 0, nil
	}
	answer, err := k.ask(ctx, id, standbyProtocol, hello{Namespace: namespace, Purpose: toPoll}, callTime)
	return err == nil && answer.Error == "", err
}

// RunsOn asks a node whether it has become a group's host. Otherwise a pinned group's claim
// is learnt only with its mail.
func (k *Keeper) RunsOn(ctx context.Context, namespace, group string, id peer.ID) bool {
	if k.cfg.Hosts.Claim(namespace, group).Host != id && id != k.self {
		k.swapClaims(ctx, id, groupKey{namespace, group}, nil)
	}
	return k.cfg.Hosts.Claim(namespace, group).Host == id
}

// answerPoll gives away nothing that the node's provider records do not.
func (k *Keeper) answerPoll(s network.Stream, namespace string) error {
	if len(k.postsWhere(of(namespace))) == 0 {
		return writeFrame(s, reply{Error: ErrNotKept.Error()})
	}
	return writeFrame(s, reply{})
}
