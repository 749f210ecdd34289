// Package stage gives one group of neurons its scene and the Host API that
// works on it: ParaAsset, ParaScene, ParaCamera, ParaTerrain and their objects.
// It checks all that scripts pass, so that the simulation need not, turns the
// simulation's events into activations, and holds the assets that are in use.
// It knows nothing of the network, the window or the clock: its owner says when
// a tick is due. A Stage belongs to its group's goroutine.
//
// An error leaves a call by a panic, so each call reads and pays for all its
// arguments before it takes or changes anything.
package stage
