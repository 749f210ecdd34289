package commons

import (
	"maps"
	"slices"
	"time"
)

// Player is one who has entered the world.
type Player struct {
	Node string
	// Nick is no other player's.
	Nick string
}

// member is a player or an onlooker.
type member struct {
	Player
	in    bool
	visit uint64
	// doubted says that a new warden has yet to name it.
	doubted bool
	// lost says that the direct link to it has ended. It goes at lostBy, unless a warden
	// vouches for it.
	lost   bool
	lostBy time.Duration
	// used is its last link's, so that linking again gives it no more.
	used allowance
}

type roster struct {
	members map[string]*member
	players []*member
	// unsure lists, among others, those who are doubted or lost. The doubted go at settledAt.
	unsure    map[string]bool
	settledAt time.Duration
}

// Admits reports whether the warden has let a player in, to play or to look on.
func (c *Commons) Admits(node string) bool { return c.roster.members[node] != nil }

// Standing reports whether a player is admitted, and whether it has entered.
func (c *Commons) Standing(node string) (admitted, in bool) {
	m := c.roster.members[node]
	return m != nil, m != nil && m.in
}

// Players lists those who have entered, in the order of their coming.
func (c *Commons) Players() []Player {
	players := make([]Player, len(c.roster.players))
	for i, m := range c.roster.players {
		players[i] = m.Player
	}
	return players
}

// Player finds one who has entered.
func (c *Commons) Player(node string) (Player, bool) {
	if m := c.roster.members[node]; m != nil && m.in {
		return m.Player, true
	}
	return Player{}, false
}

// Nick is that of a player or an onlooker, or "".
func (c *Commons) Nick(node string) string {
	if m := c.roster.members[node]; m != nil {
		return m.Nick
	}
	return ""
}

func (c *Commons) seatMember(m *member, in bool) {
	if m.in == in {
		return
	}
	if m.in = in; in {
		c.roster.players = append(c.roster.players, m)
		c.news.add(Event{Kind: Joined, Player: m.Player})
	} else {
		c.roster.players = slices.DeleteFunc(c.roster.players, func(other *member) bool { return other == m })
		c.news.add(Event{Kind: Left, Player: m.Player})
		c.free(m.Node)
	}
}

func (c *Commons) dropMember(node string) {
	if m := c.roster.members[node]; m != nil && !c.isSelf(node) {
		c.seatMember(m, false)
		c.free(node)
		c.book.Touch(memberRecords, node)
		delete(c.roster.members, node)
		delete(c.roster.unsure, node)
	}
}

// showMember takes the warden's word. Whether this player has entered is its own affair.
func (c *Commons) showMember(ch change) {
	if ch.removes() {
		c.dropMember(ch.Name)
		return
	}
	c.book.Touch(memberRecords, ch.Name)
	m, self := c.roster.members[ch.Name], c.isSelf(ch.Name)
	if m == nil {
		m = &member{Player: Player{Node: ch.Name}}
		c.roster.members[ch.Name] = m
	}
	// One warden's two visits have a leave between them, even if it was coalesced away.
	if !self && (ch.Serial == 0 || ch.Serial != m.visit && !m.doubted) {
		c.seatMember(m, false)
	}
	if nick := string(ch.Value); nick != m.Nick {
		if m.Nick = nick; m.in || self {
			c.news.add(Event{Kind: Renamed, Player: m.Player})
		}
	}
	if m.visit, m.doubted, m.lost = ch.Serial, false, false; !self {
		c.seatMember(m, ch.Serial != 0)
	}
}

func (r *roster) mistrust(node string) {
	if r.unsure == nil {
		r.unsure = map[string]bool{}
	}
	r.unsure[node] = true
}

// suspect notes that a player's direct link has ended.
func (c *Commons) suspect(node string, by time.Duration) {
	if m := c.roster.members[node]; m != nil && !m.lost && !c.isSelf(node) {
		m.lost, m.lostBy = true, by
		c.roster.mistrust(node)
	}
}

// doubtAll starts the roster's reconciling with a warden's whole copy.
func (c *Commons) doubtAll(until time.Duration) {
	c.roster.settledAt = until
	for node, m := range c.roster.members {
		if !c.isSelf(node) {
			m.doubted = true
			c.roster.mistrust(node)
		}
	}
}

// tendRoster drops those for whom neither a warden nor a link speaks.
func (c *Commons) tendRoster() {
	if len(c.roster.unsure) == 0 {
		return
	}
	f := c.follow
	for _, node := range slices.Sorted(maps.Keys(c.roster.unsure)) {
		m := c.roster.members[node]
		vouched := f.current && !m.doubted
		switch {
		case m.doubted && f.current && c.now >= c.roster.settledAt, m.lost && !vouched && c.now >= m.lostBy:
			c.dropMember(node)
		case vouched && (!m.lost || f.link.heardAt > m.lostBy):
			// The warden has outlived the link, so the two players merely walked apart.
			m.lost = false
			delete(c.roster.unsure, node)
		}
	}
}
