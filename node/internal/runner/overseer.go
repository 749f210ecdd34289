package runner

import (
	"paranode/node/internal/stage"
	"paranode/world"
)

// Overseer stands between the player and each tick, on the group's goroutine.
type Overseer interface {
	// Before gives what the scene is to have of the input.
	Before(*stage.Stage, world.Input) world.Input
	// After gives the snapshot to show.
	After(*world.Snapshot) *world.Snapshot
}
