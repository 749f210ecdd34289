// Package tour plays the demo world where there is no window and so no player.
// It has what a player has, snapshots to look at and input to give, and knows
// nothing of nodes or scripts.
package tour
