package worldtest

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/dialog"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/solo"
	"paranode/npl"
	"paranode/world/ui"
)

// player is a node that plays the world, or has.
type player struct {
	nick, node string
	seat       solo.Seat
	present    bool
	handle     *lua.LUserData
	store      store
	held       []ui.Key

	printed, heard record
}

// store is a player's ParaStore, which lasts between its visits.
type store map[string][]byte

func (s store) Load() (map[string][]byte, error) { return maps.Clone(s), nil }

func (s store) Put(key string, value []byte, _, _ int64) error {
	if s[key] = value; value == nil {
		delete(s, key)
	}
	return nil
}

func playerMethods() methods {
	all := methods{
		"printed": func(c call) int { return c.list(c.self().printed.kept) },
		"heard":   func(c call) int { return c.list(c.self().heard.kept) },
	}
	for name, method := range map[string]func(call, *player) int{
		"walkTo": call.walkTo, "click": call.click, "key": call.key, "hold": call.hold, "say": call.say, "leave": call.leave,
		"press": call.press, "type": call.fill, "send": call.send, "ask": call.ask,
		"position": call.position, "sees": call.sees, "sights": call.sights, "screen": call.screen, "screenshot": call.screenshot,
		"globals": func(c call, p *player) int { return c.globalsIn(p.seat, c.playersNeuron()) },
		"eval":    func(c call, p *player) int { return c.evalIn(p.seat, c.playersNeuron()) },
	} {
		all[name] = func(c call) int {
			p := c.self()
			if !p.present {
				c.raise("%s has left: world:join(%q) brings them back", p.nick, p.nick)
			}
			return method(c, p)
		}
	}
	return all
}

func (c call) self() *player { return receiver[*player](c, `ann:click("bell")`) }

func (c call) playerField() int {
	switch p := c.self(); c.L.Get(2) {
	case lua.LString("nid"):
		return c.results(lua.LString(p.node))
	case lua.LString("nick"):
		return c.results(lua.LString(p.nick))
	}
	return noSuch("a player", playerMethods())(c)
}

func (c call) playerText() int { return c.results(lua.LString("player " + c.self().nick)) }

func (c call) playersNeuron() string {
	path, group := c.neuron()
	if group != npl.PlayerGroup {
		c.raise("%s runs on a host, in group %q: ask the world, as in world:globals(%q)", path, group, path)
	}
	return path
}

func (c call) join() int {
	nick := c.text(2, "the nick")
	p := c.players[nick]
	switch {
	case nick == "":
		c.mustBe(2, "the nick", "a name")
	case p != nil && p.present:
		c.raise("%s has joined already: give each player a nick of their own", nick)
	case p == nil && len(c.players) == maxPlayers:
		c.raise("a test may have %d players", maxPlayers)
	case p == nil:
		p = &player{nick: nick, store: store{}}
		p.handle = &lua.LUserData{Value: p, Metatable: c.playerType}
		c.players[nick] = p
	}
	t := c.trial
	write := func(line string) { p.printed.add(line); t.note(nick, line) }
	seat, err := c.party.Join(solo.Guest{
		Nick: nick, Store: p.store, Print: write, Log: write, Fault: t.faultIn(nick),
		Hear: func(said commons.Line) bool {
			line := dialog.Word(said)
			p.heard.add(line)
			t.note(nick+" hears", line)
			return true
		},
	})
	c.must(err)
	p.seat, p.node, p.present = seat, seat.Node(), true
	// The first is for the players to find each other, and the second for their scripts.
	c.pass(2 * answerTime)
	return c.results(p.handle)
}

func (c call) leave(p *player) int {
	c.party.Leave(p.seat)
	p.seat, p.present, p.held = solo.Seat{}, false, nil
	c.pass(answerTime)
	return 0
}
