// Package dis is one simulation's part in a DIS exercise: it predicts the others'
// entities from their PDUs, and says when its own need one.
//
// It is a pure state machine, in a world's coordinates on one side and geocentric ones
// on the other. It knows nothing of sockets, clocks, scenes or scripts.
package dis
