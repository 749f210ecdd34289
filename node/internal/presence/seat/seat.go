// Package seat names the members of a world: its players and its hosted groups.
package seat

import (
	"cmp"
	"fmt"
)

// Steward is the group, with no scripts, that the publisher runs for a world
// that has no hosted group, so that its players find each other. No manifest
// can spell it.
const Steward = "\tsteward"

// ID is one group on one node. A player's Group is empty.
type ID struct{ Node, Group string }

// Player is the seat of the player on a node.
func Player(node string) ID { return ID{Node: node} }

// Hosted reports whether the seat is a hosted group's.
func (id ID) Hosted() bool { return id.Group != "" }

// Name is the seat as it outlasts a change of host: a hosted group's has no Node.
func (id ID) Name() ID {
	if id.Hosted() {
		id.Node = ""
	}
	return id
}

func (id ID) String() string {
	switch id.Group {
	case "":
		return "the player " + id.Node
	case Steward:
		return "the publisher " + id.Node
	}
	return fmt.Sprintf("group %q on %s", id.Group, id.Node)
}

// Compare orders seats, players first, so that runs are repeatable.
func Compare(a, b ID) int { return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Node, b.Node)) }

// MaxMessage bounds what one member hands another in one piece.
const MaxMessage = 256 << 10

// Send hands a message to a linked member. It does not keep the slice.
type Send func(to ID, message []byte)
