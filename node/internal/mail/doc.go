// Package mail carries letters between groups, on this node or on others.
//
// An Office has a Box for each group that runs here. What a box sends to one
// other group is a route; at the far end the same channel is an inlet. All the
// channels between two nodes share a line: one long-lived libp2p stream, or a
// pipe from a node to itself. docs/protocols.md describes the frames.
//
// Letters are numbered and kept until they are acknowledged, so they arrive at
// most once and in order across a broken stream or a change of host, or else
// come back to their sender. The package never reads a letter's body.
//
// A hosted group's box is checkpointed with the group, so that a successor can
// resume its channels. It knows nothing of disks: it is told which are safe.
//
// One mutex guards an Office and all that belongs to it, and nothing blocks
// while holding it. Unexported methods expect it held unless they say otherwise.
package mail
