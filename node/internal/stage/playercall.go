package stage

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage/valid"
)

var playerCalls = api{
	"GetPlayers": func(c call) int { return c.results(listOf(c, c.playersHere(), c.playerRecord)) },
	"GetPlayer":  call.findPlayer,
	"GetNick": func(c call) int {
		if nick := c.common().Nick(c.arg(1, "nid").playerNode()); nick != "" {
			return c.results(lua.LString(nick))
		}
		return c.results(lua.LNil)
	},
	"Time": func(c call) int { return c.numbers(c.worldTime().Seconds()) },
	"Say":  call.sayLine,

	"Teleport": call.teleportPlayer,
	"SetMovable": func(c call) int {
		return c.ordered(c.common().SetMovable(c.subject(), c.arg(2, "movable").boolean()))
	},
	"Kick":     func(c call) int { return c.asked(c.common().Kick(c.subject(), c.reason())) },
	"Ban":      func(c call) int { return c.asked(c.common().Ban(c.subject(), c.reason())) },
	"Unban":    func(c call) int { return c.asked(c.common().Unban(c.subject())) },
	"IsBanned": func(c call) int { return c.truth(c.Banned(c.subject())) },
	"Mute": func(c call) int {
		on := c.arg(2, "on")
		return c.asked(c.common().Mute(c.subject(), on.absent() || on.boolean()))
	},
}

// subject reads the player that a host's call is about.
func (c call) subject() string {
	if c.cfg.Player {
		c.must(commons.ErrNotHost)
	}
	c.group.Charge(c.L, requestCost, 0)
	node := c.arg(1, "nid").playerNode()
	if node == "" {
		c.fail("nid is neither a peer ID nor a player's avatar")
	}
	return node
}

func (c call) reason() string {
	if reason := c.arg(2, "reason"); !reason.absent() {
		return reason.text(commons.MaxText)
	}
	return ""
}

// asked ends a call that may have changed the commons.
func (c call) asked(err error) int {
	c.must(err)
	c.hearNews()
	return 0
}

// ordered gives false if the player is not there, which no script can rule out.
func (c call) ordered(err error) int {
	if !errors.Is(err, commons.ErrNoPlayer) {
		c.asked(err)
	}
	return c.truth(err == nil)
}

// teleportPlayer takes (nid, x, y, z, facing).
func (c call) teleportPlayer() int {
	node, to := c.subject(), c.point(2)
	var facing *float64
	if given := c.arg(5, "facing"); !given.absent() {
		facing = new(given.number(valid.Coordinates))
	}
	err := c.common().Teleport(node, to, facing)
	if err == nil {
		c.member.Entities.Warp(node, to)
	}
	return c.ordered(err)
}
