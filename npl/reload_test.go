package npl

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWhatActivationsChangedStays(t *testing.T) {
	runEdits(t, []edit{
		{"a changed global", `a, b = $V, $V`, `a = a + 10`, `print(a, b)`, "11 2"},
		{"one that is changed back", `a = $V`, `a = 7 a = 1`, `print(a)`, "1"},
		{"one set to nil", `a = $V if edited == 2 then b = 5 end`, `a = nil b = 1 b = nil`, `print(a, b)`, "nil nil"},
		{"a new global", ``, `a = {x = {1, 2}}`, `print(a.x[2])`, "2"},
		{"one that the new code lacks", `if edited == 1 then a, b = 1, 1 end`, `a = 5`, `print(a, b)`, "5 nil"},
		{"at any depth", `a = {v = $V, b = {c = {n = 0}, v = $V}, d = {v = $V}} e = {f = {v = $V}}`, `a.b.c.n = 1`,
			`print(a.v, a.b.v, a.b.c.n, a.d.v, e.f.v)`, "1 1 1 1 2"},
		{"or", `count = count or 0 speed = speed or $V`, `count = count + 1`, `print(count, speed)`, "1 2"},
		{"rawset", `a = {v = $V}`, `rawset(a, "x", 1)`, `print(a.v, a.x)`, "1 1"},
		{"table.insert", `a = {$V, 5}`, `table.insert(a, 1, 9)`, `print(unpack(a))`, "9 1 5"},
		{"table.remove", `a = {$V, 5}`, `table.remove(a)`, `print(unpack(a))`, "1"},
		{"table.sort", `a = {5, $V}`, `table.sort(a)`, `print(unpack(a))`, "1 5"},
		{"setmetatable", `a = {v = $V}`, `setmetatable(a, {__index = {x = 3}})`, `print(a.v, a.x)`, "1 3"},
		{"shared references and cycles", `a = {}`, `a.me = a b = {a, a} c = b a[b] = c`,
			`print(a.me == a, b[1] == a, b[2] == a, c == b, a[b] == b)`, "true true true true true"},
		{"a table in two globals", `a = {n = 0} b = {a = a, v = $V}`, `a.n = 1`, `print(b.a == a, a.n, b.v)`, "true 1 1"},
		{"an unchanged table in the state", `modes = {idle = {v = $V}}`, `mode = modes.idle`, `print(mode == modes.idle, mode.v)`, "true 2"},
		{"locals do not", `local n, t = 0, {} function add() n = n + 1 t[#t + 1] = n return n, #t end`, `add()`, `print(add())`, "1 1"},
		{"input", `input.limit = $V`, `input.own = 4`, `print(input.own, input.limit)`, "4 2"},
		{"random top levels", `local r = math.random() function same() return r == first end`,
			`first = nil for i = 1, 3 do math.random() end math.randomseed(0) first = math.random()`, `print(same())`, "true"},
		{"built-ins", ``, `f = {math.floor, print}`, `f[2](f[1](2.5))`, "2"},
	})
}

func TestCodeIsNew(t *testing.T) {
	const method = ` function Player:level() return $V end`
	runEdits(t, []edit{
		{"beside data", `Game = {score = 0} function Game.tick() Game.score = Game.score + $V end`, `Game.tick()`,
			`Game.tick() print(Game.score)`, "3"},
		{"added and removed", `Game = {n = 0} Game["f$V"] = function() end if edited == 2 then Game.ui = {draw = print} end`, `Game.n = 1`,
			`print(Game.f1, type(Game.f2), type(Game.ui))`, "nil function table"},
		{"unless an activation removed it", `Game = {} function Game.start() end`, `Game.start = nil`, `print(Game.start)`, "nil"},
		{"a function that an activation chose", `local function a() return "a$V" end local function b() return "b$V" end
			Game = {step = a} function play() Game.step = b steps = {[a] = b} end function first() return steps[a]() end`,
			`play()`, `print(Game.step(), first())`, "b2 b2"},
		{"an alias", `state = {n = 0, inner = {}} local t, u = state, state.inner function show() print(t.n, u.x, t == state) end`,
			`state.n = 4 state.inner.x = 5`, `show()`, "4 5 true"},
		{"an alias of what an activation made", `if edited == 2 then state = state or {} local t = state function show() print(t.n) end end`,
			`state = {n = 4}`, `show()`, "4"},
		{"a global class", `Player = {hp = $V} Player.__index = Player` + method, `p = setmetatable({}, Player)`,
			`print(p:level(), p.hp, getmetatable(p) == Player)`, "2 2 true"},
		{"a local class", `local Player = {} Player.__index = Player function new() return setmetatable({}, Player) end` + method,
			`p = new()`, `print(p:level(), getmetatable(p) == getmetatable(new()))`, "2 true"},
		{"a class that counts", `local Player = {made = 0} local mt = {__index = Player}
			function new() Player.made = Player.made + 1 return setmetatable({}, mt) end` + method, `p = new()`, `print(p:level(), p.made)`, "2 1"},
		{"a class that becomes global", `local Player = {} Player.__index = Player if edited == 2 then Class = Player end
			function new() return setmetatable({}, Player) end` + method, `p = new()`, `print(p:level())`, "2"},
		{"commonlib.inherit", `local Base = commonlib.inherit() function Base:base() return $V end
			local Player = commonlib.inherit(Base, commonlib.gettable("game.Player"))` + method, `p = game.Player:new{n = 3}`,
			`print(p:level(), p:base(), p.n, p:isa(game.Player))`, "2 2 3 true"},
		{"a library's class", `Player = NPL.load("player.lua")
-- player.lua --
local Player = {} Player.__index = Player` + method + ` return Player`, `p = setmetatable({}, Player)`, `print(p:level())`, "2"},
		{"a timer's handle", `Game = {n = 0, timer = NPL.every(1, function() print("tick") end)}`, `Game.n = 1 copy = Game.timer`,
			`print(copy == Game.timer)`, "true"},
	})
}

func TestSharedTablesAndLibrariesGoFieldByField(t *testing.T) {
	runEdits(t, []edit{
		{"gettable", `local M = commonlib.gettable("a.b") M.n, M.speed, M.gone, M.list = 0, $V, 1, {}
			function show() print(M.n, M.speed, M.gone, #M.list, M.extra, M == a.b) end`,
			`a.b.n, a.b.gone, a.b.extra = 5, nil, 6 table.insert(a.b.list, 1)`, `show()`, "5 2 nil 1 6 true"},
		{"one that an activation made", ``, `commonlib.gettable("x.y").n = 3`, `print(commonlib.gettable("x.y").n, x.y.n)`, "3 3"},
		{"one that the new code does not name", `if edited == 1 then commonlib.gettable("x.y").v = 1 end`, `x.y.n = 3`,
			`local y = commonlib.gettable("x.y") print(y.n, y.v)`, "3 nil"},
		{"a library's globals", `local lib = NPL.load("lib.lua") function add() return lib.add() end
-- lib.lua --
total, step = 0, $V
NPL.export({add = function() total = total + step return total end})`, `add()`, `print(add())`, "3"},
		{"its export", `
-- lib.lua --
local M = {n = 0, step = $V} function M.add() M.n = M.n + M.step return M.n end return M`,
			`lib = NPL.load("lib.lua") lib.add()`, `print(lib.add(), lib == NPL.load("lib.lua"))`, "3 true"},
		{"a library that loads late", `commonlib.gettable("s").n = 0
-- lib.lua --
local s = commonlib.gettable("s") s.n = s.n or 0 function s.f() return $V end`, `s.n = 8 NPL.load("lib.lua")`, `print(s.n, s.f())`, "8 2"},
	})
}

func TestReloadReplacesHandlersConditionsAndTimers(t *testing.T) {
	const source = `
NPL.this(function() print("handler $V") end)
NPL.when({"a", "b"}, function() print("when $V") end)
NPL.every(10, function() print("every $V") end)
local function chain() print("chain $V") NPL.after(10, chain) end
NPL.after(10, chain)
NPL.SetTimer(1, 10, ";print('numbered $V')")
clock = commonlib.Timer:new{callbackFunc = function() print("object $V") end}
clock:Change(10000, 10000)`
	w := newLasting(t, strings.ReplaceAll(source, "$V", "1")).post("main.npl", `{"a": 1}`).wait(15 * time.Second)
	w.printed = nil
	w.reload(strings.ReplaceAll(source, "$V", "2")).post("main.npl", `{"b": 1}`).wait(10 * time.Second)
	w.expect("handler 2", "when 2", "numbered 2", "every 2", "chain 2", "object 2").expectFaults()
}

func TestClosuresAndCoroutinesRunOnWithOldCode(t *testing.T) {
	const source = `
n = 0
local function named() print("named $V") end
function begin()
  NPL.after(1, function() n = n + 1 print("closure $V", n) end)
  NPL.after(2, named)
  co = coroutine.wrap(function() while true do coroutine.yield("coroutine $V " .. n) end end)
  co()
end` + obey
	w := newLasting(t, strings.ReplaceAll(source, "$V", "1")).do(`begin()`).reload(strings.ReplaceAll(source, "$V", "2"))
	w.wait(2*time.Second).do(`print(co(), n)`).expect("closure 1 1", "named 2", "coroutine 1 1 1").expectFaults()
}

func TestReloadKeepsMailAsksAndAskers(t *testing.T) {
	const source = `NPL.ask("slow.npl", {}, function() end)` + obey + `
-- slow.npl --
NPL.this(function() if msg.n then print("got $V", msg.n) end NPL.after(1, function() NPL.reply({v = $V}) end) end)`
	w := newLasting(t, strings.ReplaceAll(source, "$V", "1")).do(`NPL.ask("slow.npl", {}, function(r) print("reply", r.v) end)`)
	w.post("slow.npl", `{"n": 1}`).post("slow.npl", `{"n": 2}`).reload(strings.ReplaceAll(source, "$V", "2"))
	w.wait(time.Second).expect("got 2 1", "got 2 2", "reply 1").expectFaults()
}

func TestATimerOfAReloadCountsFromTheNextSlice(t *testing.T) {
	w := newLasting(t, ``).reload(`NPL.after(5, function() print("now") end)`)
	w.Slice(time.Hour)
	w.wait(4 * time.Second).expect()
	w.wait(time.Second).expect("now")
}

func TestUnchangedScriptsDoNotRunAgain(t *testing.T) {
	const source = `print("top")` + obey
	w := newLasting(t, source+"-- other.npl --\nprint(1)").reload(source + "-- other.npl --\nprint(2)")
	w.post("other.npl", `{}`).run(0).expect("top", "2")
}

func TestFailingCodeLeavesTheOldRunning(t *testing.T) {
	const old = `n = {0} NPL.load("lib.lua") NPL.every(1, function() n[1] = n[1] + 1 end) function v() return "old" end` + obey + "-- lib.lua --\n"
	const effects = `n = {50} function v() return "new" end commonlib.gettable("s").x = 1 NPL.every(1, print)
NPL.activate("$OTHER:main.npl", {}) NPL.ask("main.npl", {code = "print(1)"}, print)
`
	const manifest = "-- paranode.toml --\npublic = ['main.npl']\n"
	for source, want := range map[string]string{
		effects + "x = = 1\n-- lib.lua --\n":                                                "main.npl:3: ",
		effects + "error('no')\n-- lib.lua --\n":                                            "main.npl:3: no",
		effects + "while true do end\n-- lib.lua --\n":                                      "main.npl:3: instruction limit",
		effects + "pcall(NPL.load, 'lib.lua')\n-- lib.lua --\n\nerror('deep')\n":            "lib.lua:2: deep",
		effects + "NPL.migrate(function() n[1] = 9 t:cancel() t = nil error('hook') end)\n": "main.npl:3: hook",
	} {
		w := newLasting(t, old+manifest, tight).do(`t = NPL.after(2, function() print("kept") end)`).wait(time.Second)
		w.save()
		err := w.tryReload(source + manifest)
		if fault, ok := errors.AsType[*Fault](err); !ok || !strings.HasPrefix(fault.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		const show = `print(n[1], v(), commonlib.gettable("s").x, type(t))`
		if w.wait(time.Second).do(show).expect("kept", "2 old nil userdata").expectFaults(); len(w.sent) > 0 {
			t.Errorf("%s: sent %v", want, w.sent)
		}
		w.restart().do(show).expect("2 old nil userdata")
	}
}

func TestANeuronThatWasBrokenDoesNotBlockAReload(t *testing.T) {
	const broken = "-- bad.npl --\nerror('bad')"
	w := newLasting(t, obey+broken).post("bad.npl", `{}`)
	w.run(0).expectFaults("bad")
	w.reload("x = 1"+obey+broken).restart().reload(obey+"-- bad.npl --"+obey).tell("bad.npl", `print("mended")`).expect("mended")
}

func TestManifestChangesApply(t *testing.T) {
	const files = obey + "-- a.npl --" + obey + "-- paranode.toml --\n"
	stranger := Sender{Endpoint: Endpoint{Node: otherNode}}
	letter := Letter{To: "a.npl", Ask: 1, Body: body(t, `{"code": "print(n)"}`)}
	w := newLasting(t, files).tell("a.npl", `n = 1`).do(`NPL.every(1, "a.npl", {code = "n = n + 1"})`)
	if w.deliver(stranger, letter).lastSent().Failure() != Denied {
		t.Error("a private neuron took a stranger's mail")
	}
	w.reload(files+`public = ["a.npl"]`).deliver(stranger, letter).expect("1")
	w.reload(files + "public = ['a.npl']\n[groups.server]\nfiles = ['a.npl']").wait(time.Second)
	if to := w.lastSent().to; to.Group != "server" {
		t.Errorf("the timer's message went to %v", to)
	}
	w.reload(files+`public = ["a.npl"]`).wait(time.Second).deliver(stranger, letter).expect("2")
}

func TestAMigrationRunsOnceForEachVersion(t *testing.T) {
	const v1 = `gold = 0 NPL.migrate(1, function() print("one") end)` + obey
	const v3 = v1 + `NPL.migrate(3, function() print("three", purse.gold) end)
NPL.migrate(2, function(from) purse, gold = {gold = gold}, nil print("two", from) end)`
	w := newLasting(t, v1).do(`gold = 5`).reload(v3)
	w.expect("two 1", "three 5")
	w.reload(v3 + " x = 1").restart().reload(v1).reload(v3).do(`print(gold, purse.gold)`).expect("nil 5").expectFaults()
}

func TestAMigrationWithNoVersionRunsWhenItsFileChanges(t *testing.T) {
	const source = `NPL.load("lib.lua") NPL.migrate(function() print("migrated") end)`
	w := newLasting(t, source+"\n-- lib.lua --").restart().reload(source + "\n-- lib.lua --\nx = 1")
	w.expect()
	w.reload(source + " y = 1\n-- lib.lua --").expect("migrated")
}

func TestALateTopLevelMayReadTheState(t *testing.T) {
	runEdits(t, []edit{{"a library", `commonlib.gettable("game").maps = {}
-- late.lua --
NPL.after(0, "main.npl", {})
local Tile = {} Tile.__index = Tile
local width = commonlib.gettable("game").maps.first.width
function Tile:size() return width * $V end
made = 0
return {new = function() made = made + 1 return setmetatable({n = made}, Tile) end}`,
		`game.maps.first = {width = 4} late = NPL.load("late.lua") tile = late.new() make = late.new`, `print(tile:size(), make().n)`, "8 2"}})
}

func TestALateTopLevelThatFailsSendsNothingAndChangesNothing(t *testing.T) {
	const late = obey + "-- late.npl --\nlocal s = commonlib.gettable('s') NPL.activate('main.npl', {code = 'print(s.t.n)'}) s.t.x = "
	w := newLasting(t, late+"1").do(`commonlib.gettable("s").t = {n = 1}`).post("late.npl", `{}`)
	w.run(0).expect("1")
	if err := w.tryReload(late + "2 s.t.n = 2\nerror('no')"); err == nil || err.Error() != "late.npl:2: no" {
		t.Errorf("got %v", err)
	}
	w.do(`print(s.t.x)`).reload(late+"3").run(0).expect("1", "1")
}

func TestOldCodeSurvivesSleep(t *testing.T) {
	const source = `function make() f = function() return "$V" end end` + obey
	w := newLasting(t, strings.ReplaceAll(source, "$V", "old")).do(`make()`).reload(strings.ReplaceAll(source, "$V", "new"))
	if w.freeze(w.idleNeurons()); !w.asleep("main.npl") {
		t.Fatal("it is awake")
	}
	w.do(`print(f())`).expect("old").expectFaults()
}

func TestASuspendedNeuronKeepsItsSavedState(t *testing.T) {
	for _, revive := range []func(*lasting){
		func(w *lasting) { w.restart() },
		func(w *lasting) { w.reload("x = 1" + obey) },
	} {
		w := newLasting(t, obey, func(c *Config) { c.Limits.Instructions = 10_000 }).do(`n = 5 NPL.after(1, "main.npl", {code = "print(n)"})`)
		w.save()
		for range maxOverruns {
			w.do(`while true do end`)
		}
		w.wait(time.Minute).expect().expectFaults("limit", "limit", "limit", "suspended")
		revive(w)
		w.wait(time.Second).expect("5")
	}
}

func TestACrowdOfSleepersReloadsAndRestarts(t *testing.T) {
	// They could not all be awake in that memory.
	const count, counter = 400, `n = 0 NPL.this(function() n = n + 1 if msg.show then print(n) end end)`
	w := newLasting(t, obey, func(c *Config) { c.Limits.Memory = count * 2500 })
	for _, edition := range []string{"", "x = 1"} {
		w.source = crowd(edition+obey, counter, count)
		if err := w.Reload(w.source.open(t, thisName)); err != nil {
			t.Fatal(err)
		}
		for i := 1; i <= count; i++ {
			if w.post(fmt.Sprintf("c%d.npl", i), `{}`).run(0); i%minSleepBatch == 0 {
				w.save()
				w.sleepAll()
			}
		}
	}
	w.restart().post("c7.npl", `{"show": true}`).run(0).expect("3").expectFaults()
}

func TestNewCodeCannotCrowdOutTheState(t *testing.T) {
	w := newLasting(t, obey, tight).do(`kept = string.rep("x", 10e6)`)
	if err := w.tryReload(`more = string.rep("y", 10e6)` + obey); err == nil || !strings.Contains(err.Error(), "memory limit") {
		t.Errorf("got %v", err)
	}
	w.reload(`more = string.rep("y", 4e6)` + obey).reload(`more = string.rep("z", 4e6)` + obey)
	w.do(`print(#kept)`).expect("10000000").expectFaults()
}

func TestATopLevelDataTimerKeepsItsTimeThroughAReload(t *testing.T) {
	const source = `NPL.after(10, "main.npl", {code = "print('$V')"})` + obey
	edition := func(v string) string { return strings.ReplaceAll(source, "$V", v) }
	w := newLasting(t, edition("1")).wait(6 * time.Second).reload(edition("2"))
	w.wait(4 * time.Second).expect("2")
	w.reload(edition("3")).wait(10 * time.Second).expect("3")
}

func TestATimerObjectStaysOneTimer(t *testing.T) {
	const source = `clock = commonlib.Timer:new{callbackFunc = function() print("tick") end} clock:Change(1000, 1000)` + obey
	w := newLasting(t, source).do(`clock:Change(2000, 2000)`).reload("x = 1 " + source)
	w.save()
	w.do(`clock:Change(2000, 2000)`).restart().wait(time.Second).expect("tick")
	w.do(`clock:Change()`).wait(time.Minute).expect().expectLog().expectFaults()
}

func TestGuestsFollowAnEditOfTheirFile(t *testing.T) {
	const source = `print(select(2, NPL.guest("g.lua"):call("f")))
-- g.lua --
function f() return $V end
-- b.lua --
NPL.every(1, function() print("beat $V") end)`
	w := newLasting(t, strings.ReplaceAll(source, "$V", "1"))
	w.lodge("b.lua", 1)
	w.wait(time.Second).reload(strings.ReplaceAll(source, "$V", "2")).wait(time.Second).expect("1", "beat 1", "2", "beat 2")
	w.reload(strings.ReplaceAll(source, "$V", "2") + " = ").wait(time.Second).expect("beat 2").expectFaults("b.lua:1")
}

func TestAnotherNamespacesLibraryKeepsItsState(t *testing.T) {
	w := newLasting(t, obey)
	w.others[otherName] = parseFiles("-- lib.lua --\nn = 0 return function() n = n + 1 return n end").open(t, otherName)
	const count = `print(NPL.load("lib.lua@` + otherName + `")(), type(NPL.load("builtin:patterns")))`
	w.do(count).reload("x = 1"+obey).do(count).expect("1 table", "2 table")
	w.restart().do(count).expect("3 table").expectFaults().expectLog()
}
