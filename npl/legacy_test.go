package npl

import "testing"

func TestNamesOfExistingScripts(t *testing.T) {
	runScripts(t, []script{
		{name: "SetTimer runs code, or activates a file", source: `
n = 0
function tick() n = n + 1; print("code", os.clock()); if n == 2 then NPL.KillTimer(1) end end
NPL.SetTimer(1, 0.5, ";tick();")
NPL.SetTimer(2, 9, "never.npl")
NPL.SetTimer(2, 3, "(gl)a.npl")
-- never.npl --
print("never")
-- a.npl --
NPL.this(function() print("file", os.clock(), NPL.KillTimer(2), NPL.KillTimer(2)) end)`,
			want: "code 0.5 | code 1 | file 3 true false"},

		{name: "ChangeTimer takes milliseconds", source: `
NPL.SetTimer(7, 1, ";print(os.clock())")
print(NPL.ChangeTimer(7, 5000, 250), NPL.ChangeTimer(8, 1, 1))
NPL.after(5.3, function() NPL.ChangeTimer(7, 700, 0) end)`,
			want: "true false | 5 | 5.25 | 6"},

		{name: "bad timer code is an error where it is set", source: `NPL.SetTimer(1, 1, ";x = = 1")`,
			faults: []string{"main.npl:1: bad argument #3"}},

		{name: "call activates at once, and never re-enters", source: `
NPL.this(function()
  local mine = msg
  print(NPL.call("a.npl", {n = 1}), msg == mine)
end)
-- a.npl --
NPL.this(function() print("a", msg.n, input.n, NPL.call("main.npl", {})) end)`,
			want: "a 1 1 1 | 0 true", log: []string{"running already"}},

		{name: "call leaves the msg of a library's handler as it was", source: `
NPL.load("lib.lua").install()
-- inner.npl --
NPL.load("lib.lua").install()
-- lib.lua --
NPL.export({install = function()
  NPL.this(function() if not msg.inner then NPL.call("inner.npl", {inner = true}); print(msg.inner) end end)
end})`,
			want: "nil"},

		{name: "gettable is shared within the group", source: `
commonlib.gettable("Game.Rules").limit = 3
print(Game.Rules.limit)
local root = {}
commonlib.gettable("a.b", root).c = 1
print(root.a.b.c, (pcall(commonlib.gettable, "Game.Rules.limit")))
NPL.activate("a.npl")
-- a.npl --
print(Game, commonlib.gettable("Game.Rules").limit)`,
			want: "3 | 1 false | nil 3"},

		{name: "gettable shares no file's built-ins", source: `
commonlib.gettable("string").upper = "mine"
assert(commonlib.gettable("commonlib.Timer").new and commonlib.gettable("math", _G).floor)
commonlib.gettable("commonlib.Queue").size = 3
commonlib.gettable("math.pi2")
NPL.activate("a.npl")
-- a.npl --
commonlib.gettable("string")
print(string.upper("a"), math.pi2, commonlib.gettable("commonlib.Queue").size)`,
			want: "A nil 3"},

		{name: "inherit runs constructors from the base down", source: `
local Animal = commonlib.inherit(nil, commonlib.gettable("Zoo.Animal"))
function Animal:ctor() self.made = "animal" end
function Animal:speak() return self.name .. " " .. self:sound() end
function Animal:sound() return "hums" end
local Dog = commonlib.inherit(Animal, {legs = 4}, function(self) self.made = self.made .. " dog" end)
function Dog:sound() return "barks and " .. Dog._super.sound(self) end
local rex = Dog:new({name = "Rex"})
print(rex.made, rex.legs, rex:speak())
print(rex:isa(Dog), rex:isa(Animal), Animal:new():isa(Dog), rex:class() == Dog, rex:superClass() == Zoo.Animal)`,
			want: "animal dog 4 Rex barks and hums | true true false true true"},

		{name: "inherit cannot take the protection off a table", source: `
local sealed = setmetatable({}, {__metatable = false})
print((pcall(commonlib.inherit, {}, sealed)), getmetatable(sealed))`,
			want: "false false"},

		{name: "Timer calls back with itself", source: `
local t = commonlib.Timer:new({callbackFunc = function(timer)
  print(os.clock(), timer:GetDelta(), timer:GetDelta(100), timer:IsEnabled())
  if os.clock() >= 1 then timer:Change() end
end})
print(t:IsEnabled())
t:Change(200, 400)
commonlib.Timer:new({callbackFunc = function(timer) print("once", t:IsEnabled()) end}):Change(2000, nil)`,
			want: "false | 0.2 200 100 true | 0.6 400 100 true | 1 400 100 true | once false"},

		{name: "logs name their neuron", source: `
log("plain 100%\n")
log("%d of %s", 3, "many")
LOG.std(nil, "warn", "shop", "sold %d", 2)
LOG.std("", "debug", "shop", {1, name = "x"})
local loop = {1.5, "a\n", [10] = true, ["two words"] = {}}
loop.self = loop
echo(loop)`,
			log: []string{"main.npl: plain 100%", "main.npl: 3 of many", "main.npl: warn: shop: sold 2", `debug: shop: {1, name = "x"}`,
				`main.npl: {1.5, "a\n", [10] = true, ["two words"] = {}, self = {…}}`}},
	})
}
