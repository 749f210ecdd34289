// Package commons keeps what a world's members have in common: who is there and
// by what name, the clock, the tree of keys, and talk. One member, the warden,
// decides; the rest hold copies.
//
// It is a pure state machine: links, messages and times go in, and messages and
// events come out. It knows nothing of scripts, scenes, streams or clocks.
package commons
