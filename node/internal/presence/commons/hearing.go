package commons

import (
	"cmp"
	"time"
)

// waitingLine has come before its speaker, or its hearer, is known to have entered.
type waitingLine struct {
	line
	until time.Duration
}

// listen takes the lines that are within a member's rate.
func (c *Commons) listen(l *link, lines []line) {
	for _, spoken := range lines {
		limit, cost := talkLimit, spoken.Manner.cost()
		if l.peer.Hosted() {
			limit, cost = hostTalkLimit, 1
		}
		if len(l.waiting) >= maxWaiting || !l.talk.Take(limit, c.now, cost) {
			continue
		}
		if spoken.Text = Clean(spoken.Text); spoken.Text != "" {
			l.waiting = append(l.waiting, waitingLine{spoken, c.now + waitTime})
			c.hearWaiting(l)
		}
	}
}

func (c *Commons) hearWaiting(l *link) {
	for ; len(l.waiting) > 0; l.waiting = l.waiting[1:] {
		speaker, in := c.Player(l.peer.Node)
		switch ready := c.entered || !c.playing(); {
		case ready && l.peer.Hosted():
			c.hearHost(l, l.waiting[0].line)
		case ready && in:
			c.hearPlayer(l, speaker, l.waiting[0].line)
		case c.now < l.waiting[0].until:
			return
		}
	}
}

func (c *Commons) hearHost(l *link, spoken line) {
	heard := Line{Manner: spoken.Manner, Text: spoken.Text}
	switch {
	case spoken.Manner == Shout && c.isWarden(l.peer) && validNode(spoken.Node):
		heard.From = Player{spoken.Node, cmp.Or(c.Nick(spoken.Node), shownNick(spoken.Nick))}
	case spoken.Manner != Announce:
		return
	case spoken.ID != 0:
		if !c.playing() || !c.accept(l, spoken.ID) {
			return
		}
		heard.To, _ = c.Player(c.cfg.Self.Node)
	}
	c.news.add(Event{Kind: Heard, Line: heard})
}

func (c *Commons) hearPlayer(l *link, speaker Player, spoken line) {
	heard := Line{Manner: spoken.Manner, From: speaker, Text: spoken.Text}
	if !c.playing() && spoken.ID != 0 && !c.accept(l, spoken.ID) || c.Muted(speaker.Node) {
		return
	}
	switch spoken.Manner {
	case Say, Emote, Whisper:
		// Where the speaker is seen to be counts for more than where it says it is.
		if c.playing() && !c.reaches(spoken.Manner, cmp.Or(c.where(speaker.Node), spoken.At), slack) {
			return
		}
	case Tell:
	case Shout:
		if c.ward == nil || !c.relay(l, speaker, spoken.Text) {
			return
		}
	default:
		return
	}
	if spoken.Manner.private() {
		if !c.playing() || !c.accept(l, spoken.ID) {
			return
		}
		heard.To, _ = c.Player(c.cfg.Self.Node)
	}
	c.news.add(Event{Kind: Heard, Line: heard})
}

// relay passes a shout on to everyone else.
func (c *Commons) relay(from *link, speaker Player, text string) bool {
	if !c.ward.shouts.Take(shoutLimit, c.now, 1) {
		from.refuse(0, "your shout was not heard: too many are shouting")
		return false
	}
	c.spread(line{Manner: Shout, Text: text, Node: speaker.Node, Nick: speaker.Nick}, func(l *link) bool { return l != from })
	return true
}
