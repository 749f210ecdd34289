package stage

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/commons"
	"paranode/npl"
)

// mannerWords are what scripts call the manners.
var mannerWords = [...]string{
	commons.Say: "say", commons.Emote: "emote", commons.Whisper: "whisper",
	commons.Shout: "shout", commons.Tell: "tell", commons.Announce: "announce",
}

// Speak says something as the player. to is a node, for a whisper or a tell.
func (s *Stage) Speak(manner commons.Manner, to, text string) error {
	return s.common().Speak(manner, to, text)
}

func (s *Stage) hearLine(said commons.Line) {
	announced := said.Manner == commons.Announce
	if s.cfg.Player && s.cfg.Hear != nil && !s.cfg.Hear(said) || said.Notice {
		return
	}
	if s.cfg.Overhear != nil {
		s.cfg.Overhear(mannerWords[said.Manner], said.From.Nick, said.Text)
	}
	switch {
	case announced && !s.cfg.Player: // a host that answers talk would answer itself
		return
	case said.Manner == commons.Say:
		s.bubble(said.From.Node, said.Text)
	}
	fields := []npl.Field{textField("manner", mannerWords[said.Manner]), textField("text", said.Text)}
	if !announced {
		fields = append(fields, playerFields(said.From)...)
		s.greetNow(said.From.Node)
	}
	if said.To.Node != "" {
		fields = append(fields, textField("to", said.To.Node))
	}
	s.proclaim("onchat", fields...)
}

// sayLine takes (text, manner, nid). All that a host says is an announcement.
func (c call) sayLine() int {
	text, manner, to := c.arg(1, "text").text(commons.MaxText), commons.Say, ""
	c.group.Charge(c.L, requestCost+writeCost*int64(len(text)), 0)
	if given := c.arg(2, "manner"); !given.absent() {
		manner += commons.Manner(given.choice(mannerWords[commons.Say:]...))
	}
	private, given := manner == commons.Whisper || manner == commons.Tell, c.arg(3, "nid")
	if private || !given.absent() {
		if to = given.playerNode(); to == "" {
			c.fail("nid is neither a peer ID nor a player's avatar")
		}
	}
	switch {
	case !c.cfg.Player:
		manner = commons.Announce
	case manner == commons.Announce:
		c.must(commons.ErrNotHost)
	case to != "" && !private:
		c.fail(`nid is only for "whisper" and "tell"`)
	}
	if err := c.Speak(manner, to, text); err != nil {
		return c.truth(false) + c.results(lua.LString(err.Error()))
	}
	c.hearNews()
	return c.truth(true)
}
