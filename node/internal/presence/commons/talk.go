package commons

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/seat"
)

// Manner is a way of talking, which decides who hears.
type Manner uint8

// The manners.
const (
	Say Manner = iota + 1
	Emote
	Whisper
	Shout
	Tell
	// Announce is a hosted group's word to everyone, or to one player.
	Announce
)

// Line is something said.
type Line struct {
	Manner Manner
	// From is zero for an announcement, and To unless it was meant for one player.
	From, To Player
	// Text is one line of valid UTF-8, with no control characters.
	Text string
	// Notice marks an announcement that is this node's own word to its player, such as
	// that a tell was not delivered.
	Notice bool
}

// talk is this player's speech.
type talk struct {
	unsaid []Line
	pace   ration.Bucket
}

func (m Manner) private() bool { return m == Whisper || m == Tell }

func (m Manner) cost() float64 {
	if m == Shout {
		return shoutCost
	}
	return 1
}

// Speak says something as this member. to is a node, for Whisper, Tell and
// perhaps Announce. The speaker hears its own line too.
func (c *Commons) Speak(manner Manner, to, text string) error {
	said := Line{Manner: manner, Text: Clean(text)}
	switch {
	case manner < Say || manner > Announce:
		return fmt.Errorf("there is no manner of talking numbered %d", manner)
	case len(text) > MaxText:
		return fmt.Errorf("the text is %d bytes long: the limit is %d", len(text), MaxText)
	case said.Text == "":
		return errors.New("there is nothing to say")
	case manner == Announce:
		return c.announce(to, said)
	case !c.playing():
		return errors.New("a hosted group has no voice but to announce")
	case c.refusal != "":
		return fmt.Errorf("you are not in the world: %s", c.refusal)
	case c.Muted(c.cfg.Self.Node):
		return errors.New("the world's host has muted you")
	case manner == Shout && c.ward == nil && !c.follow.welcomed:
		return errors.New(hostAway)
	case len(c.talk.unsaid) >= maxUnsaid:
		return errors.New("you are talking too fast: wait a little")
	}
	if manner.private() {
		var there bool
		if said.To, there = c.Player(to); !there {
			return fmt.Errorf("there is no player %.80q here", to)
		}
		if manner == Whisper && !c.isSelf(to) && !c.reaches(Whisper, c.where(to), 0) {
			return fmt.Errorf("%s is too far away for a whisper: come within %g m, or tell them", said.To.Nick, whisperReach)
		}
	}
	c.talk.unsaid = append(c.talk.unsaid, said)
	c.sayUnsaid()
	return nil
}

const hostAway = "a shout goes through the world's host, which cannot be reached"

func (c *Commons) announce(to string, said Line) error {
	if c.playing() {
		return ErrNotHost
	}
	spoken := line{Manner: Announce, Text: said.Text}
	if to == "" {
		c.spread(spoken, func(*link) bool { return true })
	} else if said.To = (Player{to, c.Nick(to)}); !c.expects(to) {
		return fmt.Errorf("%w: %.80q", ErrNoPlayer, to)
	} else if !c.send(seat.Player(to), parcel{line: spoken}) {
		return fmt.Errorf("%d announcements are still on their way to %s: make fewer", maxParcels, to)
	}
	c.news.add(Event{Kind: Heard, Line: said})
	return nil
}

// sayUnsaid keeps to a pace at which hearers drop nothing.
func (c *Commons) sayUnsaid() {
	t := &c.talk
	for c.entered && len(t.unsaid) > 0 && t.pace.Take(talkPace, c.now, t.unsaid[0].Manner.cost()) {
		said := t.unsaid[0]
		t.unsaid = t.unsaid[1:]
		said.From, _ = c.Player(c.cfg.Self.Node)
		c.news.add(Event{Kind: Heard, Line: said})
		c.utter(said)
	}
}

func (c *Commons) utter(said Line) {
	spoken := line{Manner: said.Manner, Text: said.Text}
	if said.Manner != Shout && said.Manner != Tell {
		spoken.At = c.where(c.cfg.Self.Node)
	}
	switch {
	case said.Manner.private():
		if !c.isSelf(said.To.Node) && !c.send(seat.Player(said.To.Node), parcel{line: spoken, nick: said.To.Nick}) {
			c.undelivered(said.To.Nick, spoken)
		}
	case said.Manner != Shout:
		c.spread(spoken, func(l *link) bool {
			at := c.where(l.peer.Node)
			return !l.peer.Hosted() && (at == nil || c.reaches(said.Manner, at, 2*slack))
		})
		for _, group := range c.hosts {
			c.send(seat.ID{Group: group}, parcel{line: spoken})
		}
	case c.ward == nil && !c.send(seat.ID{Group: c.cfg.Warden}, parcel{line: spoken}):
		c.notify(hostAway)
	}
}

// spread sends a line to the chosen among the linked hosts and players.
func (c *Commons) spread(spoken line, chosen func(*link) bool) {
	for _, l := range c.order {
		if _, in := c.Player(l.peer.Node); (in || l.peer.Hosted()) && len(l.out.Lines) < maxLines && chosen(l) && c.backlog(l) < deafBacklog {
			l.out.Lines = append(l.out.Lines, spoken)
		}
	}
}

func (c *Commons) where(node string) *mgl64.Vec3 {
	if c.cfg.Where != nil {
		if at, known := c.cfg.Where(node); known {
			return &at
		}
	}
	return nil
}

// reaches reports whether talk carries between this player and a point. It is false
// if either is unknown, or not a number.
func (c *Commons) reaches(manner Manner, there *mgl64.Vec3, extra float64) bool {
	here, reach := c.where(c.cfg.Self.Node), sayReach+extra
	if here == nil || there == nil {
		return false
	}
	if manner == Whisper {
		reach = whisperReach + extra
	}
	d := there.Sub(*here)
	return float64(d[0]*d[0])+float64(d[1]*d[1])+float64(d[2]*d[2]) <= reach*reach && (c.cfg.Adjoin == nil || c.cfg.Adjoin(*here, *there))
}

// notify is this node's word to its player.
func (c *Commons) notify(text string) {
	if node := c.cfg.Self.Node; c.playing() {
		c.news.add(Event{Kind: Heard, Line: Line{Manner: Announce, To: Player{node, c.Nick(node)}, Text: Clean(text), Notice: true}})
	}
}
