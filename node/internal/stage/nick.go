package stage

// NameAvatar shows a nickname above the player's avatar, if there is one.
func (s *Stage) NameAvatar(nick string) {
	if s.cfg.Player {
		s.player.object.SetText(nick)
	}
}
