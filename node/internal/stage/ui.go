package stage

import (
	"paranode/world"
	"paranode/world/ui"
)

type panels struct{ display ui.Display }

// SetDisplay says what picture the interface is laid out on, until an Input
// says otherwise. It starts as 1280×720 at scale 1.
func (s *Stage) SetDisplay(d ui.Display) { s.panels.display = d }

func (s *Stage) installUI() {}

func (s *Stage) tickUI(in world.Input) world.Input { return in }

func (s *Stage) screen() *ui.Screen { return nil }
