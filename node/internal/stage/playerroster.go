package stage

import (
	"maps"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/commons"
	"paranode/npl"
	"paranode/world"
)

// newcomer is a player of whom scripts have yet to hear.
type newcomer struct {
	commons.Player
	since time.Duration
}

// playerFields name the player twice, since a handler that is an address gets a message,
// whose nid is always its sender's.
func playerFields(p commons.Player) []npl.Field {
	return []npl.Field{textField("nid", p.Node), textField("nick", p.Nick), textField("player", p.Node)}
}

func (s *Stage) playerJoined(p commons.Player) {
	c := &s.company
	c.begun = c.begun || s.cfg.Player && p.Node == s.cfg.Owner
	c.newcomers = append(c.newcomers, newcomer{p, s.now})
	s.holdMail(p.Node, s.now+avatarPatience+entryPatience) // greet ends it sooner
	s.member.Commons.KeepBusy(true)
}

func (s *Stage) playerLeft(p commons.Player) {
	c := &s.company
	// One who has only become an onlooker withdraws its own avatar.
	if !s.member.Commons.Admits(p.Node) {
		s.member.Entities.Forget(s.now, p.Node)
	}
	s.member.Entities.Recall(p.Node)
	s.greetNow(p.Node)
	c.returning = slices.DeleteFunc(c.returning, func(node string) bool { return node == p.Node })
	delete(c.mailDue, p.Node)
	c.newcomers = slices.DeleteFunc(c.newcomers, func(n newcomer) bool { return n.Node == p.Node })
	if at := slices.IndexFunc(c.joined, func(other commons.Player) bool { return other.Node == p.Node }); at >= 0 {
		c.joined = slices.Delete(c.joined, at, at+1)
		s.note(joinedNotes+p.Node, nil)
		s.proclaim("onleave", playerFields(p)...)
	}
}

// greetNewcomers tells scripts of those who are ready: on a player's node everyone,
// once the player itself has entered, and on a host each whose avatar has come.
func (s *Stage) greetNewcomers() {
	s.greet(func(n newcomer) bool {
		return s.cfg.Player || s.avatarOf(n.Node) != nil || s.now-n.since >= avatarPatience
	})
	s.member.Commons.KeepBusy(!s.cfg.Player && len(s.company.newcomers) > 0)
}

// greetNow keeps a player's talk or leaving from coming before its joining.
func (s *Stage) greetNow(node string) {
	s.greet(func(n newcomer) bool { return s.cfg.Player || n.Node == node })
}

func (s *Stage) greet(ready func(newcomer) bool) {
	c := &s.company
	if s.cfg.Player && !c.begun {
		return
	}
	s.greetSubscribers()
	c.newcomers = slices.DeleteFunc(c.newcomers, func(n newcomer) bool {
		if !ready(n) {
			return false
		}
		c.joined = append(c.joined, n.Player)
		s.note(joinedNotes+n.Node, []byte(n.Nick))
		s.proclaim("onjoin", s.joinFields(n.Player)...)
		s.holdMail(n.Node, 0)
		return true
	})
}

// greetSubscribers tells each neuron that has just assigned onjoin of those who came
// before it did.
func (s *Stage) greetSubscribers() {
	c, subscribers := &s.company, s.subscribers["onjoin"]
	for _, l := range subscribers {
		if c.greeted[l.neuron] {
			continue
		}
		c.greeted[l.neuron] = true
		s.note(greetedNotes+l.neuron, []byte{1})
		for _, p := range c.joined {
			s.group.Fire(l.handler, append(s.joinFields(p), textField("event", "onjoin"))...)
		}
	}
	if len(c.greeted) > len(subscribers) {
		maps.DeleteFunc(c.greeted, func(neuron string, _ bool) bool {
			gone := !slices.ContainsFunc(subscribers, func(l subscriber) bool { return l.neuron == neuron })
			if gone {
				s.note(greetedNotes+neuron, nil)
			}
			return gone
		})
	}
}

// greetingDue reports whether a neuron has assigned onjoin, and has yet to hear of someone.
func (s *Stage) greetingDue() bool {
	c := &s.company
	return len(c.joined) > 0 && slices.ContainsFunc(s.subscribers["onjoin"], func(l subscriber) bool { return !c.greeted[l.neuron] })
}

func (s *Stage) joinFields(p commons.Player) []npl.Field {
	if now, there := s.member.Commons.Player(p.Node); there {
		p = now // its nick may have changed
	}
	fields := playerFields(p)
	if avatar := s.avatarOf(p.Node); avatar != nil {
		fields = append(fields, npl.Field{Name: "avatar", Value: &avatar.handle, Local: true})
	}
	return fields
}

// entering gives this node's player if it is about to be on the roster, as while its
// main neuron first runs.
func (s *Stage) entering() (p commons.Player, about bool) {
	_, entered := s.member.Commons.Player(s.cfg.Owner)
	about = s.cfg.Player && !entered && (s.present || !s.ways.begun && !s.cfg.Journey.Onlooker)
	return commons.Player{Node: s.cfg.Owner, Nick: s.member.Commons.Nick(s.cfg.Owner)}, about
}

func (s *Stage) playersHere() []commons.Player {
	players := s.common().Players()
	if self, about := s.entering(); about {
		return append(players, self)
	}
	return players
}

func (c call) playerRecord(p commons.Player) lua.LValue {
	c.group.Charge(c.L, resultCost, int64(len(p.Node)+len(p.Nick)))
	fields := []npl.Field{textField("nid", p.Node), textField("nick", p.Nick)}
	if avatar := c.avatarOf(p.Node); avatar != nil {
		fields = append(fields, npl.Field{Name: "avatar", Value: &avatar.handle})
	}
	return c.record(fields...)
}

// playerNode reads a nid or an avatar. It gives "" for any other object.
func (a argument) playerNode() string {
	t, isObject := a.userdata().(*thing)
	switch {
	case !isObject && a.value.Type() != lua.LTString:
		a.mustBe("a player's nid or avatar")
	case !isObject:
		return a.ownText(commons.MaxNode)
	case !t.valid():
		return ""
	case t == a.player:
		return a.cfg.Owner
	}
	return a.playerOf(t)
}

// findPlayer takes an object's id too, which is what events give.
func (c call) findPlayer() int {
	given := c.arg(1, "nid")
	if id, isID := given.value.(lua.LNumber); isID {
		given.value = &c.nothing.handle
		if t := c.byID.get(world.ID(id)); id >= 1 && id < 1<<53 && t != nil {
			given.value = &t.handle
		}
	}
	if !given.absent() {
		node := given.playerNode()
		if p, there := c.common().Player(node); there {
			return c.results(c.playerRecord(p))
		} else if self, about := c.entering(); about && node == self.Node {
			return c.results(c.playerRecord(self))
		}
	}
	return c.results(lua.LNil)
}
