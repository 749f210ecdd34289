// Package stage gives one group of neurons its scene and the Host API that
// works on it: ParaAsset, ParaScene, ParaCamera and their objects. It checks
// all that scripts pass, so that the simulation need not, and turns the
// simulation's events into activations. It knows nothing of the network, the
// window or the clock: its owner says when a tick is due. A Stage belongs to
// its group's goroutine.
package stage
