package npl

import (
	"testing"
	"time"
)

func TestGuests(t *testing.T) {
	runScripts(t, []script{
		{name: "a guest runs in step with its host, and keeps its state", source: `
local moves = {}
local droid = assert(NPL.guest("droid.lua", {move = function(to) moves[#moves + 1] = to.x; return #moves end, arena = {size = 8}}))
print(droid:call("think", {x = 3}, nil, "!"))
print(droid:call("think", {x = 4}))
print(table.concat(moves, ","))
-- droid.lua --
turns = 0
function think(seen, _, mark) turns = turns + 1; return turns, move({x = seen.x + arena.size}), mark end`,
			want: "true 1 1 ! | true 2 2 nil | 11,12"},

		{name: "it has only Lua and what it is handed", source: `
secret = 1
function string.mine() end
print(NPL.guest("spy.lua"):call("look"))
-- spy.lua --
print("not shown")
string.upper = nil
function look() return NPL, ParaScene, commonlib, log, secret, string.mine, io, os.time() end`,
			want: "true nil nil nil nil nil nil nil 0"},

		{name: "only copies of data pass between the two", source: `
local kept = {n = 1}
local g = NPL.guest("g.lua", {get = function() return kept end, leak = function() return print end})
print(g:call("change", kept), kept.n)
print((g:call("give")), (g:call("take")), (pcall(g.call, g, "change", print)))
-- g.lua --
function change(t) t.n = 2; get().n = 3 end
function give() return function() end end
function take() leak() end`,
			want: "true 1 | false false false"},

		{name: "its errors and runaways cost its host a result", source: `
local g = NPL.guest("g.lua", {fail = function() error("host says no") end}, {instructions = 50000, memory = 2 ^ 20})
for _, name in ipairs{"boom", "spin", "hoard", "relay", "absent", "fine"} do
  local ok, result = g:call(name)
  print(ok, (tostring(result):match("^[%w.]+:?%d*:? ?%a*")))
end
-- g.lua --
function boom() error("boom") end
function spin() while true do pcall(spin) end end
function hoard() local s = ("x"):rep(2 ^ 21) end
function relay() fail() end
function fine() return 1 end`,
			want: "false g.lua:1: boom | false g.lua:2: instruction | false g.lua:3: memory | false g.lua:4: main | false g.lua has | true 1"},

		{name: "one that cannot start is nil and the reason", source: `
print(NPL.guest("nope.lua"))
print(NPL.guest("syntax.lua"))
print((NPL.guest("spin.lua")))
-- syntax.lua --
x = = 1
-- spin.lua --
while true do end`,
			want: `nil cannot load nope.lua: there is no file "nope.lua" | nil syntax.lua:1: unexpected symbol near '=' | nil`},

		{name: "it cannot be entered twice, or after it is closed", source: `
local g
g = NPL.guest("g.lua", {back = function() return select(2, g:call("f")), (pcall(g.close, g)) end})
print(g:call("f"))
g:close()
print(g:call("f"))
-- g.lua --
function f() return back() end`,
			want: "true the guest is running already false | false the guest is closed"},

		{name: "the same seed gives the same guest", source: `
local function roll(seed) return select(2, NPL.guest("g.lua", {}, {seed = seed, memory = 2 ^ 20}):call("roll")) end
print(roll(1) == roll(1), roll(1) == roll(2))
-- g.lua --
function roll() return math.random() end`,
			want: "true false"},

		{name: "guests are no way round the host's instructions", source: `
local g = NPL.guest("g.lua")
while true do g:call("spin") end
-- g.lua --
function spin() while true do end end`,
			faults: []string{"main.npl:2: instruction"}},

		{name: "nor are guests within guests", source: `
local function enter() NPL.guest("g.lua", {enter = enter}, {instructions = 2e6, memory = 2 ^ 18}):call("work") end
enter()
-- g.lua --
function work() for i = 1, 5e5 do end enter() end`,
			faults: []string{"instruction"}},

		{name: "which nest only so deep", source: `
local function enter() local g, err = NPL.guest("g.lua", {enter = enter}, {memory = 2 ^ 18}); if err then print(err) end end
enter()
-- g.lua --
enter()`,
			want: "limit of 4 guests within each other reached"},

		{name: "they are no way round its memory", source: `
local all = {}
for i = 1, 100 do all[i] = NPL.guest("g.lua") end
-- g.lua --`,
			faults: []string{"main.npl:2: memory"}},
	}, tight)
}

func TestAGuestThatGrowsSlowlyIsClosed(t *testing.T) {
	newRig(t, parseFiles(`
local g, t = NPL.guest("g.lua", {}, {memory = 2 ^ 20})
t = NPL.every(0.01, function()
  local ok, err = g:call("grow")
  if not ok then print(err:match("memory limit")); t:cancel() end
end)
-- g.lua --
hoard = {}
function grow() hoard[#hoard + 1] = ("x"):rep(5000) .. #hoard end`)).start().run(time.Minute).expect("memory limit").expectFaults()
}

func TestAGuestFromAnotherNamespace(t *testing.T) {
	r := newRig(t, parseFiles(`print(NPL.guest("para://$SHOP/droid.lua"):call("boom"))`))
	r.others[otherName] = files{"droid.lua": `function boom() error("x") end`}.open(t, otherName)
	r.start().expect("false droid.lua@" + otherName + ":1: x")
}
