package viewer

import "strings"

// editing reports whether the game's editor is open, and so has Escape.
func (w *window) editing() bool { return w.cfg.Editing != nil && w.cfg.Editing() }

func (w *window) hint() string {
	if w.cfg.Editing == nil {
		return hint
	}
	return strings.Replace(hint, "Esc: quit", "F4: edit    Esc: quit", 1)
}
