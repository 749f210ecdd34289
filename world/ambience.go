package world

import (
	"cmp"

	"paranode/world/ui"
)

// Show puts an interface in the snapshots.
func (s *Scene) Show(screen *ui.Screen) { s.sight.screen = screen }

// Sound puts voices in the snapshots, which keep the list.
func (s *Scene) Sound(voices []Voice) { s.sight.voices = voices }

// Sky is DefaultSky until it is set.
func (s *Scene) Sky() Sky {
	if s.sight.sky == nil {
		return DefaultSky()
	}
	return *s.sight.sky
}

// SetSky changes the light and the air.
func (s *Scene) SetSky(sky Sky) {
	if sky != s.Sky() {
		s.sight.sky = &sky
	}
}

// Sight is where fog hides everything, in metres: no further than tiles are paged.
func (s *Scene) Sight() float64 {
	return min(cmp.Or(s.sight.distance, MaxSight), cmp.Or(s.land.sight, MaxSight), s.horizon())
}

func (s *Scene) horizon() float64 {
	if s.options.Sight > 0 {
		return min(s.options.Sight, MaxSight)
	}
	return MaxSight
}

// SetSight brings the fog in. Zero takes it back out.
func (s *Scene) SetSight(distance float64) { s.sight.distance, s.land.stale = distance, true }

// HideGround stops the plane being drawn, and hiding things from clicks.
// Characters still stand on it.
func (s *Scene) HideGround(hidden bool) { s.sight.groundHidden = hidden }
