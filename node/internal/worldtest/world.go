package worldtest

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/solo"
	"paranode/npl"
)

var worldMethods = methods{
	"join":        ofWorld(call.join),
	"wait":        ofWorld(func(c call) int { c.pass(c.seconds(2, 0)); return 0 }),
	"waitUntil":   ofWorld(call.waitUntil),
	"time":        ofWorld(func(c call) int { return c.results(lua.LNumber(c.now().Seconds())) }),
	"globals":     ofWorld(func(c call) int { return c.globalsIn(c.hostOf()) }),
	"eval":        ofWorld(func(c call) int { return c.evalIn(c.hostOf()) }),
	"get":         ofWorld(call.getKey),
	"printed":     ofWorld(func(c call) int { return c.list(c.printed.kept) }),
	"expectError": ofWorld(call.expectError),
}

func ofWorld(method func(call) int) func(call) int {
	return func(c call) int {
		receiver[*trial](c, "world:wait(1)")
		return method(c)
	}
}

func (c call) waitUntil() int {
	condition, patience, value := c.function(2, "the condition"), c.seconds(3, usualPatience), lua.LNil
	if !c.await(patience, func() bool { value = c.script.Call(c.L, condition); return lua.LVAsBool(value) }) {
		c.raise("the condition was still %s after %v", c.spell(value), patience)
	}
	return c.results(value)
}

// neuron reads argument 2, and gives its stored path and its group.
func (c call) neuron() (path, group string) {
	path, err := c.cfg.Namespace.Script(c.ctx, strings.ReplaceAll(c.text(2, "the neuron's path"), `\`, "/"))
	c.must(err)
	return path, c.cfg.Namespace.Manifest.GroupOf(path)
}

func (c call) hostOf() (solo.Seat, string) {
	path, group := c.neuron()
	if group == npl.PlayerGroup {
		c.raise("%s runs on each player's node, not on a host: ask a player, as in ann:globals(%q)", path, path)
	}
	return c.party.Hosted(group), path
}

func (c call) evaluate(in solo.Seat, path, code string, args ...lua.LValue) []lua.LValue {
	values, err := in.Group().Evaluate(path, code, args...)
	c.checkTime()
	if err != nil {
		c.raise("the code failed in %s: %v", path, err)
	}
	return c.copyAll(values)
}

func (c call) globalsIn(in solo.Seat, path string) int {
	return c.results(c.evaluate(in, path, "_G")...)
}

func (c call) evalIn(in solo.Seat, path string) int {
	count := c.results(c.evaluate(in, path, c.text(3, "the code"))...)
	c.pass(answerTime)
	return count
}

func (c call) getKey() int {
	key := strings.Trim(c.text(2, "the key"), "/")
	return c.results(c.script.Unpack(c.L, c.party.Hosted("").Stage().Member().Commons.Get(key)))
}

func (c call) expectError() int {
	if len(c.expected) == maxCases {
		c.raise("a test may expect %d errors: one text covers all that contain it", maxCases)
	}
	c.expected = append(c.expected, &expectedError{text: c.text(2, "the text"), line: c.line()})
	// Hosts start before the case does.
	c.surprises = slices.DeleteFunc(c.surprises, c.excuse)
	return 0
}
