package ui

// Screen is the interface as it is at one tick. It is never changed, and
// snapshots share it until the interface is. A nil Screen is empty.
type Screen struct {
	typing bool
	solid  [][2]Point
}

// Covers reports whether the pointer is the interface's at a point, and not the scene's.
func (s *Screen) Covers(p Point) bool {
	for i := 0; s != nil && i < len(s.solid); i++ {
		if low, high := s.solid[i][0], s.solid[i][1]; p.X >= low.X && p.X < high.X && p.Y >= low.Y && p.Y < high.Y {
			return true
		}
	}
	return false
}

// Typing reports whether the keyboard is the interface's, and not the avatar's.
func (s *Screen) Typing() bool { return s != nil && s.typing }
