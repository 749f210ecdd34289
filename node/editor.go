package node

import (
	"paranode/node/internal/editor"
	"paranode/node/internal/runner"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
)

// Editing reports whether the editor of PlayOptions.Edit is open, and so has the input.
func (s *Session) Editing() bool { return s.editor != nil && s.editor.Open() }

// editorOf is nil for any world but the one that the session was begun in to edit.
func (s *Session) editorOf(l *leg) runner.Overseer {
	if s.editor == nil || l.id != s.first {
		return nil
	}
	return editedLeg{s.editor, l}
}

// editedLeg joins a session's editor to one stay in its world.
type editedLeg struct {
	*editor.Editor
	leg *leg
}

func (e editedLeg) Inhabited() bool         { return e.leg.inhabited.Load() }
func (e editedLeg) Manifest() *npl.Manifest { return e.leg.playable.Load().ns.Manifest }

func (e editedLeg) Before(s *stage.Stage, in world.Input) world.Input {
	return e.Editor.Before(e, s, in)
}
