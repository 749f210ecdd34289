// Package world is the simulation: a Scene of objects, and a Step that
// advances it by one tick. Step is pure: it does no I/O, reads no clock and
// starts no goroutine, so the same calls give the same scene, bit for bit, on
// every processor. The package knows nothing of scripts, files, the network or
// how a Snapshot is drawn.
//
// Space is in metres, right-handed, with Y up. An object's front is its own +X.
// An object at rest is only an entry in a quadtree: working state is lent to
// those that something is happening to, and a step looks at no others.
//
// A Scene belongs to one goroutine, and trusts its caller to pass finite
// numbers within the limits stated here.
package world
