package world

import "paranode/world/internal/geom"

// Overlook shows the scene from a camera of the host program's, such as an editor's, until
// it is given nil. The scene's own camera goes on meanwhile, unseen.
func (s *Scene) Overlook(camera *Camera) { s.overlook, s.unsettled = camera, true }

// Camera is the view as it is now.
func (s *Scene) Camera() Camera {
	if s.overlook != nil {
		return *s.overlook
	}
	return s.ownCamera()
}

// focus is where the view draws attention to.
func (s *Scene) focus() geom.Vec3 {
	if s.overlook != nil {
		return geom.From(s.overlook.Eye)
	}
	return s.camera.focus()
}
