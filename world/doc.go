// Package world is the simulation: a Scene of objects, and a Step that
// advances it by one tick. Step is pure: it does no I/O, reads no clock and
// starts no goroutine, so the same calls always give the same scene. The
// package knows nothing of scripts, files, the network or how a Snapshot is
// drawn.
//
// Space is in metres, right-handed, with Y up and the ground at y = 0. An
// object's front is its own +X. A Scene belongs to one goroutine, and trusts
// its caller to pass finite numbers within the limits stated here.
package world
