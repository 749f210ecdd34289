package commons

import (
	"errors"
	"fmt"
	"strings"

	"paranode/node/internal/presence/seat"
)

// Who may write under a path, besides hosts. Any other word is one player's node.
const (
	AllPlayers = "all"
	// EachPlayer lets each write under the path followed by its own node.
	EachPlayer = "own"
	HostsOnly  = "hosts"
)

// ErrNotHost is a player's asking for what only a hosted group may do.
var ErrNotHost = errors.New("only a hosted group may do that: call it from a file in one of the manifest's groups")

// Allow says who may write at and under a path, or with "" leaves that to the paths above.
func (c *Commons) Allow(path, who string) error {
	return c.ask(change{Kind: grantKind, Name: path, Value: []byte(who)})
}

// Kick turns a player out, and tells it why.
func (c *Commons) Kick(node, reason string) error {
	return c.ask(change{Kind: kickKind, Name: node, Value: verdict("kicked", reason)})
}

// Ban turns a player out for good, whether it is there or not.
func (c *Commons) Ban(node, reason string) error {
	return c.ask(change{Kind: banKind, Name: node, Value: verdict("banned", reason)})
}

// Unban lifts a ban.
func (c *Commons) Unban(node string) error { return c.ask(change{Kind: banKind, Name: node}) }

// Mute keeps everyone from hearing a player, or lets them again.
func (c *Commons) Mute(node string, on bool) error {
	ch := change{Kind: muteKind, Name: node}
	if on {
		ch.Value = []byte("muted")
	}
	return c.ask(ch)
}

// Banned is known only to hosted groups.
func (c *Commons) Banned(node string) bool { return !c.rules[slot{banKind, node}].removes() }

// Muted reports whether a host has muted a player.
func (c *Commons) Muted(node string) bool { return !c.rules[slot{muteKind, node}].removes() }

func verdict(done, reason string) []byte {
	if done += " from the world"; Clean(reason) != "" {
		done += ": " + Clean(reason)
	}
	return []byte(Clean(done))
}

// hostless reports whether the world has no script that could open keys to players.
func (c *Commons) hostless() bool { return c.cfg.Warden == "" || c.cfg.Warden == seat.Steward }

// judge says why a member may not make a change, as far as this copy shows.
func (c *Commons) judge(by seat.ID, ch change) error {
	if ch.Kind == memberKind || ch.Kind != keyKind && !by.Hosted() {
		return ErrNotHost
	}
	if err := ch.check(); err != nil {
		return err
	}
	old := c.shown(ch.slot())
	switch {
	case ch.Kind != keyKind:
		if old.removes() && !ch.removes() && c.counts[ch.Kind] >= maxRules {
			return fmt.Errorf("the world has %d of those, which is the limit: lift some first", maxRules)
		}
		return nil
	case !by.Hosted() && c.Welcomed() && !c.mayWrite(by.Node, ch.Name):
		return fmt.Errorf("this player may not write %q: a hosted group can open it with ParaWorld.Allow", ch.Name)
	case ch.removes():
		return nil
	}
	return c.roomFor(old, ch)
}

// mayWrite goes by the grant that is nearest above a path.
func (c *Commons) mayWrite(node, path string) bool {
	for at := path; !c.hostless(); at = Parent(at) {
		switch who := string(c.rules[slot{grantKind, at}].Value); {
		case who == EachPlayer:
			owner, _, _ := strings.Cut(strings.TrimPrefix(path[len(at):], "/"), "/")
			return owner == node
		case who != "" || at == "":
			return who == AllPlayers || who == node
		}
	}
	return true
}

func (c *Commons) roomFor(old, ch change) error {
	t := &c.tree
	all, players, share := t.weight+ch.weight(), t.players+ch.weight(), t.shares[ch.By]+ch.weight()
	if !old.removes() {
		if all -= old.weight(); !old.Hosted {
			if players -= old.weight(); old.By == ch.By {
				share -= old.weight()
			}
		}
	}
	whose, limit := "", 0
	switch {
	case all > maxTree:
		whose, limit = "the world's", maxTree
	case ch.Hosted:
		return nil
	case share > maxShare:
		whose, limit = "this player's", maxShare
	case players > maxTree/2 && !c.hostless():
		whose, limit = "all players'", maxTree/2
	default:
		return nil
	}
	return fmt.Errorf("there is no room for %q: %s keys may take %d KiB: remove some first", ch.Name, whose, limit>>10)
}
