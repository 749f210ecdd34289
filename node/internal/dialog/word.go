package dialog

import "paranode/node/internal/presence/commons"

// Word gives a line of talk as a player reads it.
func Word(heard commons.Line) string {
	line := Line{Kind: mannerKinds[heard.Manner], From: asPlayer(heard.From), To: asPlayer(heard.To), Text: heard.Text}
	if heard.Notice {
		line.Kind = ErrorLine
	}
	return line.String()
}
