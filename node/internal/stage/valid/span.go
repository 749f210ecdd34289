// Package valid has the bounds on what an object may be. They are the same for a script's
// argument, a peer's description and a checkpoint's record, so that whatever one node can
// make, another accepts.
package valid

import "paranode/world"

// Span is the least and the greatest that a number may be.
type Span [2]float64

// The spans of the simulation's numbers.
var (
	Coordinates = Span{-world.MaxCoordinate, world.MaxCoordinate} // and whatever else need only be sane
	Distances   = Span{0, world.MaxCoordinate}
	Sizes       = Span{0, world.MaxSize}
	Speeds      = Span{0, world.MaxSpeed}
	Durations   = Span{0, world.MaxSeconds}
	Heights     = Span{-world.MaxHeight, world.MaxHeight}

	SeatOffsets     = Span{-4 * world.MaxCoordinate, 4 * world.MaxCoordinate}
	QuaternionParts = Span{-2, 2}
)

// Low is the least.
func (s Span) Low() float64 { return s[0] }

// High is the greatest.
func (s Span) High() float64 { return s[1] }

// Holds is false for NaN.
func (s Span) Holds(v float64) bool { return v >= s[0] && v <= s[1] }

// Clamp gives the nearest number that it holds.
func (s Span) Clamp(v float64) float64 { return min(max(v, s[0]), s[1]) }

// EitherWay clamps a number to so much on both sides of zero.
func EitherWay(v, most float64) float64 { return Span{-most, most}.Clamp(v) }
