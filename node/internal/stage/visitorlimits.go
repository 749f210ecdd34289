package stage

import "paranode/world"

// Playing by text.
const (
	// A survey starts with firstSurveyRange, in metres, and goes out to surveyRange,
	// where a person is a speck, unless it has found maxSurveyed objects before.
	firstSurveyRange, surveyRange = 4.0, 256.0
	maxSurveyed                   = 8192
	// maxSights are each tested for what hides them.
	maxSights = 512

	// armsLength is how near to a body, in metres, counts as being at it.
	armsLength = 1.5
	// onTheSpot is the same for a place, and storey the height by which it may be missed.
	onTheSpot, storey = 0.5, 2.5
	// reaimTicks is how often a walk turns after something that moves.
	reaimTicks = world.TickRate / 4
	// A walk ends after walkPatience seconds plus detourShare times what the straight
	// way would take, so that one after a runner does end.
	walkPatience, detourShare = 30, 4
	// slowestWalk, in metres a second, stands in for a speed that would never arrive.
	slowestWalk = 0.5
)
