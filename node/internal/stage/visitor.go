package stage

// guide walks the player for someone who plays by text.
type guide struct{}

// tendGuide looks, after the step, at how the walk is going.
func (s *Stage) tendGuide() {}
