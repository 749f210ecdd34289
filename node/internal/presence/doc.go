// Package presence makes a group a member of its world. It decides whom to link
// with, and joins three state machines to those links: commons (players, keys and
// talk), atlas (places and rules) and replica (entities and their ghosts).
// A hosted group checkpoints its part as records, from which its next host goes on.
//
// It has no I/O, clock or goroutine, and knows nothing of scripts or scenes.
package presence
