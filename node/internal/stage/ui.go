package stage

import (
	"paranode/world"
	"paranode/world/ui"
)

type panels struct{}

func (s *Stage) installUI() {}

func (s *Stage) tickUI(in world.Input) world.Input { return in }

func (s *Stage) screen() *ui.Screen { return nil }
