package mixer

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// stereo is a sample or a gain for the left and for the right.
type stereo [2]float32

type listener struct{ position, right mgl64.Vec3 }

// listenerOf faces as the camera does. A camera that may be following something
// hears from there, so that zooming out makes nothing fainter.
func listenerOf(s *world.Snapshot) listener {
	l := listener{position: s.Camera.Eye, right: mgl64.Vec3{1, 0, 0}}
	gaze := s.Camera.LookAt.Sub(s.Camera.Eye)
	if s.Hidden == 0 && gaze.Len() <= maxBoom {
		l.position = s.Camera.LookAt
	}
	if right := gaze.Cross(mgl64.Vec3{0, 1, 0}); right.Len() > 0 {
		l.right = right.Normalize()
	}
	return l
}

// gains keep a voice's power the same in every direction.
func (l listener) gains(v *world.Voice) stereo {
	gain, pan := min(v.Volume, maxVolume), 0.0
	if v.Range > 0 {
		way := v.Position.Sub(l.position)
		nearness := max(0, 1-way.Len()/v.Range)
		gain *= nearness * nearness
		pan = maxPan * way.Dot(l.right) / math.Hypot(way.Len(), headRoom)
	}
	if gain > faintest && !math.IsNaN(pan) {
		return stereo{float32(gain * math.Sqrt(1-pan)), float32(gain * math.Sqrt(1+pan))}
	}
	return stereo{}
}
