package stage

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/commons"
)

var keyCalls = api{
	"Set":   call.setKey,
	"Get":   call.getKey,
	"Clear": call.clearKeys,
	"List":  call.listKeys,
	"Watch": call.watchKeys,
	"Allow": call.allowKeys,
}

// keyPath reads the first argument, in which slashes at either end mean nothing.
func (c call) keyPath() string {
	path := strings.Trim(c.arg(1, "path").ownText(commons.MaxPath), "/")
	c.group.Charge(c.L, pathCost*int64(len(path)), 0)
	c.must(commons.CheckPath(path))
	return path
}

func (c call) getKey() int {
	path := c.keyPath()
	c.claimSetting(settingOf(keySetting, path))
	return c.results(c.group.Unpack(c.L, c.common().Get(path)))
}

func (c call) setKey() int {
	path := c.keyPath()
	value, err := c.group.Pack(c.L, c.L.Get(2))
	if err != nil {
		c.fail("value cannot be shared: %v", err)
	}
	return c.writeKey(path, value)
}

// writeKey has the writer pay for each watch that is given a copy.
func (c call) writeKey(path string, value []byte) int {
	copies := int64(1)
	for watches := range c.watchesOver(path) {
		copies += int64(len(watches))
	}
	c.group.Charge(c.L, copies*(requestCost+writeCost*int64(len(value))), 0)
	c.overwrite(settingOf(keySetting, path), func() []byte { return c.common().Get(path) }, func() { c.asked(c.common().Set(path, value)) })
	return 0
}

func (c call) keysUnder(path string) []commons.Key {
	keys := c.common().Keys(path)
	c.group.Charge(c.L, requestCost*int64(len(keys)), 0)
	return keys
}

func (c call) clearKeys() int {
	for _, key := range c.keysUnder(c.keyPath()) {
		c.writeKey(key.Path, nil)
	}
	return 0
}

func (c call) listKeys() int {
	path := ""
	if !c.arg(1, "path").absent() {
		path = c.keyPath()
	}
	names := c.common().List(path)
	c.group.Charge(c.L, resultCost*int64(len(names)), 0)
	return c.results(listOf(c, names, func(name string) lua.LValue {
		c.group.Charge(c.L, 0, int64(len(name)))
		return lua.LString(strings.Clone(name))
	}))
}

// allowKeys takes (path, who).
func (c call) allowKeys() int {
	path, who := c.keyPath(), ""
	c.group.Charge(c.L, requestCost, 0)
	if given := c.arg(2, "who"); !given.absent() {
		if given.value.Type() != lua.LTString && given.userdata() == nil {
			given.mustBe(`"all", "own", "hosts" or a player's nid`)
		}
		if who = given.playerNode(); who == "" {
			c.fail("who is neither a peer ID nor a player's avatar")
		}
	}
	c.set(settingOf(grantSetting, path), func() { c.asked(c.common().Allow(path, who)) })
	return 0
}
