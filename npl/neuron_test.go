package npl

import (
	"testing"
	"time"
)

func TestNeurons(t *testing.T) {
	runScripts(t, []script{
		{name: "main is loaded, then activated once with an empty msg", source: `
print("top", msg)
NPL.this(function() print("activated", next(msg)) end)`,
			want: "top nil | activated nil"},

		{name: "a global activate serves unless NPL.this is called", source: `
NPL.activate("a.npl", {n = 1})
NPL.activate("b.lua", {n = 2})
-- a.npl --
function activate() print("global", msg.n) end
-- b.lua --
function activate() print("never") end
NPL.this(function(m) print("set", m.n, m == msg) end)`,
			want: "global 1 | set 2 true"},

		{name: "globals are one neuron's state", source: `
count = 100
for i = 1, 3 do NPL.activate("a.npl") end
-- a.npl --
count = (count or 0)
NPL.this(function() count = count + 1; print(count) end)`,
			want: "1 | 2 | 3"},

		{name: "a message is a copy taken when it is sent", source: `
local inner = {x = 1}
local m = {inner = inner, [60000000] = "far"}
NPL.activate("a.npl", m)
NPL.activate("a.npl", {inner = inner, [60000000] = "far"})
inner.x, m.late = 2, true
NPL.after(0, function() print(inner.x, m.nid) end)
-- a.npl --
NPL.this(function() print(msg.inner.x, msg.late, msg[60000000]); msg.inner.x = 9 end)`,
			want: "1 nil far | 1 nil far | 2 nil"},

		{name: "a wrapped activate copies a literal too", source: `
local real, kept = NPL.activate
NPL.activate = function(to, m) kept = m; return real(to, m) end
NPL.activate("a.npl", {x = 1})
kept.x = 2
-- a.npl --
NPL.this(function() print(msg.x) end)`,
			want: "1"},

		{name: "what a slice sends waits for the next", source: `
NPL.activate("a.npl", {say = "a1", forward = true})
NPL.activate("b.npl", {say = "b1"})
NPL.activate("a.npl", {say = "a2"})
-- a.npl --
NPL.this(function() if msg.forward then NPL.activate("b.npl", {say = "b2"}) end print(msg.say) end)
-- b.npl --
NPL.this(function() print(msg.say) end)`,
			want: "a1 | b1 | a2 | b2"},

		{name: "all of a slice's messages reach input before any is handled", source: `
NPL.activate("a.npl", {x = 1})
NPL.activate("a.npl", {y = 2})
NPL.activate("a.npl", {x = 3})
-- a.npl --
NPL.this(function() print(msg.x, input.x, input.y) end)`,
			want: "1 3 2 | nil 3 2 | 3 3 2"},

		{name: "input has the last of a stream of like messages", source: `
for i = 1, 3 do NPL.activate("a.npl", {x = i, y = -i}) end
NPL.activate("a.npl", {x = 4, z = 5})
NPL.activate("b.npl", {x = 6, z = 7})
-- a.npl --
NPL.this(function() if msg.z then print(input.x, input.y, input.z) end end)
-- b.npl --`,
			want: "4 -3 5"},

		{name: "a blank file keeps its input", source: `
print(NPL.activate("blank.npl", {x = 1}))
NPL.ask("blank.npl", {y = 2}, print, 1)
-- blank.npl --`,
			want: "0 | nil timeout"},

		{name: "a condition runs once every field has arrived since it last ran", source: `
for i, m in ipairs{{a = 1}, {a = 2}, {b = false}, {b = 4}, {a = 5, b = 6}, {c = 7}} do NPL.after(i, "gate.npl", m) end
-- gate.npl --
NPL.when({"a", "b"}, function() print("ab", input.a, input.b) end)
NPL.when("c", function(fields) print("c", fields.c, msg.c) end)`,
			want: "ab 2 false | ab 5 6 | c 7 7"},

		{name: "a condition can reply", source: `
NPL.activate("sum.npl", {a = 1})
NPL.ask("sum.npl", {b = 2}, function(reply) print(reply.sum) end)
-- sum.npl --
NPL.when({"a", "b"}, function() NPL.reply({sum = input.a + input.b}) end)`,
			want: "3"},

		{name: "a script cannot forge its sender", source: `
NPL.activate("a.npl", {nid = "me", namespace = "mine"})
-- a.npl --
NPL.this(function() print(msg.nid == NPL.nid(), msg.namespace == NPL.namespace(), input.nid) end)`,
			want: "true true nil"},

		{name: "a failed activation leaves the rest running", source: `
for i = 1, 3 do NPL.activate("a.npl", {i = i}) end
NPL.activate("broken.npl")
-- a.npl --
NPL.this(function()
  if msg.i == 2 then error("two") end
  print(msg.i)
end)
-- broken.npl --

x = = 1`,
			want: "1 | 3", faults: []string{"a.npl:2: two", "broken.npl:2: "},
			log: []string{"main.npl: the message to broken.npl failed: the neuron failed to load"}},

		{name: "a coroutine lasts across activations", source: `
for i = 1, 3 do NPL.activate("a.npl", {i = i}) end
-- a.npl --
local step = coroutine.wrap(function()
  local sum = 0
  while true do sum = sum + msg.i; NPL.activate("./say.npl", {sum}); coroutine.yield() end
end)
NPL.this(function() step() end)
-- say.npl --
NPL.this(function() print(msg[1]) end)`,
			want: "1 | 3 | 6"},

		{name: "only data can be sent", source: `
local loop = {}
loop.again = loop
print(NPL.activate("main.npl", {deep = {f = print}}), NPL.activate("main.npl", loop), NPL.activate("main.npl", 5))
print(NPL.activate("main.npl", {("x"):rep(5 * 2 ^ 20)}))`,
			want: "1 1 1 | 1", log: []string{"msg.deep.f is a function", "contains itself", "must be a table", "limit of 4 MiB"}},

		{name: "a drained queue is sent without its empty slots", source: `
local queue = {}
for i = 1, 1e5 do queue[i] = true end
for i = 1, 1e5 - 1 do queue[i] = nil end
local before = collectgarbage("count")
for i = 1, 100 do NPL.activate("a.npl", {queue = queue}) end
print(collectgarbage("count") - before < 1000)
-- a.npl --
NPL.this(function() assert(next(msg.queue) == 1e5) end)`,
			want: "true"},

		{name: "a full mailbox refuses its own mail alone", source: `
local sent = 0
while NPL.activate("a.npl") == 0 do sent = sent + 1 end
print(sent, NPL.activate("a.npl"), NPL.activate("b.npl"))
NPL.ask("a.npl", {}, print)
-- a.npl --
-- b.npl --`,
			want: "65536 3 0 | nil full"},
	})
}

func TestAddresses(t *testing.T) {
	runScripts(t, []script{
		{name: "every spelling reaches one instance", source: `
for _, to in ipairs{"dir/a.npl", "dir\\a.npl", "./dir/a.npl", "/dir//a.npl", "DIR/A.NPL", "(gl)dir/a.npl",
    "(main)" .. NPL.nid() .. ":dir/a.npl", "dir/a.npl@" .. NPL.namespace(), "x/../dir/a.npl",
    "para://" .. NPL.namespace() .. "/dir/a.npl?peer=/ip4/127.0.0.1/tcp/1/p2p/$OTHER"} do
  assert(NPL.activate(to) == 0, to)
end
-- dir/a.npl --
count = 0
NPL.this(function() count = count + 1; if count == 10 then print("ten") end end)`,
			want: "ten"},

		{name: "a dot is the folder of the file that wrote it", source: `
NPL.load("lib/helper.lua").poke()
print(NPL.activate("./near.npl"))
-- lib/helper.lua --
NPL.export({poke = function() NPL.activate("./near.npl"); return NPL.activate("../up.npl") end})
-- lib/near.npl --
print("near")
-- up.npl --
print("up")`,
			want: "6 | near | up", log: []string{`no file "near.npl"`}},

		{name: "file names may hold spaces, an at sign and other scripts", source: `
NPL.activate("мир/a b@2.npl")
-- мир/a b@2.npl --
print("here")`,
			want: "here"},

		{name: "the code says what is wrong", source: `
for _, to in ipairs{"nope.npl", "../out.npl", "model.glb", "server/private.npl", "x.npl@nowhere", "nobody:a.npl", "para://k51/a.npl", "server/open.npl"} do
  print(NPL.activate(to, {}))
end
-- model.glb --
-- server/private.npl --
-- server/open.npl --
-- paranode.toml --
public = ["server/open.npl"]
groups.server.files = ["server/**"]`,
			want: "6 | 6 | 6 | 8 | 10 | 10 | 10 | 0",
			log:  []string{"main.npl: the message to nope.npl failed", "leaves the namespace", "no neuron", "not public", "imports", "not a peer ID", "bad link"}},
	})
}

func TestAsk(t *testing.T) {
	runScripts(t, []script{
		{name: "the callback is an activation of its own", source: `
NPL.ask("a.npl", {n = 2}, function(reply, err) print(reply.n, err) end)
print("asked")
-- a.npl --
NPL.this(function() print(NPL.asked(), NPL.reply({n = msg.n * 2}), NPL.asked(), NPL.reply({n = 0})) end)`,
			want: "asked | true 0 false 1 | 4 nil"},

		{name: "a reply that nobody asked for is harmless", source: `print(NPL.reply({}))`, want: "1"},

		{name: "each failure has its word", source: `
for _, to in ipairs{"nope.npl", "server/private.npl", "x.npl@nowhere", "fails.npl", "broken.npl", "broken.npl", "silent.npl"} do
  NPL.ask(to, {}, function(reply, err) print(reply, err, os.clock()) end)
end
-- server/private.npl --
-- fails.npl --
NPL.this(function() error("no") end)
-- broken.npl --
error("top")
-- silent.npl --
-- paranode.toml --
groups.server.files = ["server/**"]`,
			want:   "nil missing 0 | nil denied 0 | nil unreachable 0 | nil failed 0 | nil failed 0 | nil failed 0 | nil timeout 10",
			faults: []string{"fails.npl:1: no", "broken.npl:1: top"}, log: []string{"nope.npl", "private.npl", "nowhere"}},

		{name: "a late reply does not run the callback again", source: `
NPL.ask("slow.npl", {}, print, 1)
-- slow.npl --
NPL.this(function() NPL.after(2, function() NPL.reply({}) end) end)`,
			want: "nil timeout"},

		{name: "callbacks see the msg and answer the ask that led to them", source: `
for i = 1, 2 do NPL.ask("relay.npl", {i = i}, function(reply) print(reply.i, reply.twice) end) end
-- relay.npl --
NPL.this(function()
  NPL.ask("twice.npl", msg, function(reply) NPL.after(1, function() NPL.reply({i = msg.i, twice = reply[1]}) end) end)
end)
-- twice.npl --
NPL.this(function() NPL.reply({msg.i * 2}) end)`,
			want: "1 2 | 2 4"},

		{name: "a reply that is not data fails the ask", source: `
NPL.ask("a.npl", {}, print)
-- a.npl --
NPL.this(function() NPL.reply({f = print}) end)`,
			want: "nil failed", faults: []string{"a.npl:1: bad argument #1"}},
	})
}

func TestTimers(t *testing.T) {
	runScripts(t, []script{
		{name: "they fire in order of time, then of setting", source: `
NPL.after(2, function() print("c", os.clock()) end)
NPL.after(0.5, function() print("a", os.clock()) end)
NPL.after(0.5, function() print("b") end)
NPL.after(-1, function() print("now", os.clock()) end)
NPL.after(math.huge, function() print("never") end)`,
			want: "now 0 | a 0.5 | b | c 2"},

		{name: "every repeats until it is cancelled", source: `
local n, t = 0
t = NPL.every(0.25, function() n = n + 1; print(os.clock()); if n == 3 then t:cancel(); t:cancel() end end)`,
			want: "0.25 | 0.5 | 0.75"},

		{name: "a timer cancelled in the slice that it is due does not run", source: `
local second
NPL.after(1, function() second:cancel(); print("first") end)
second = NPL.after(1, function() print("second") end)`,
			want: "first"},

		{name: "a timer can be data", source: `
local m = {n = 1}
local t = NPL.every(1, "a.npl", m)
m.n = 2
NPL.after(2.5, function() t:cancel() end)
-- a.npl --
NPL.this(function() print(msg.n, os.clock()); msg.n = 3 end)`,
			want: "1 1 | 1 2"},

		{name: "bad arguments are errors", source: `
print((pcall(NPL.after, 0 / 0, print)), (pcall(NPL.after, 1, 5)), (pcall(NPL.every, 1, "nope.npl")))`,
			want: "false false false"},
	})
}

func TestTimersStopAtTheEndOfTime(t *testing.T) {
	r := newRig(t, parseFiles(`NPL.every(1e9, function() print(os.clock()) end)`)).start()
	r.run(never-1).expect("1000000000", "2000000000", "3000000000")
	if _, wanted := r.Next(); wanted {
		t.Error("a timer is still due")
	}
}

func TestALateTimerSkipsTheTurnsItMissed(t *testing.T) {
	r := newRig(t, parseFiles(`NPL.every(1, function() print(os.clock()) end)`)).start()
	r.Slice(5500 * time.Millisecond)
	r.run(time.Second).expect("5.5", "6")
}

func TestLibraries(t *testing.T) {
	runScripts(t, []script{
		{name: "a library runs once for its group", source: `
local lib = NPL.load("lib.lua")
lib.n = lib.n + 1
print(private)
NPL.activate("a.npl")
-- a.npl --
print(NPL.load("(gl)LIB.lua").n)
-- lib.lua --
print("loading")
private = 1
NPL.export({n = 1})`,
			want: "loading | nil | 2"},

		{name: "a module may return its table, or export nothing", source: `
print(NPL.load("a.lua").x, NPL.load("b.lua"))
-- a.lua --
return {x = 1}
-- b.lua --`,
			want: "1 nil"},

		{name: "libraries may load each other", source: `
print(NPL.load("a.lua").other().name)
-- a.lua --
local a = NPL.export()
a.name = "a"
local b = NPL.load("b.lua")
function a.other() return b.other() end
-- b.lua --
local a = NPL.load("a.lua")
NPL.export({other = function() return a end})`,
			want: "a"},

		{name: "any group's file can be loaded, and then takes no mail here", source: `
print(NPL.load("server/rules.lua").limit, NPL.activate("server/rules.lua"))
-- server/rules.lua --
NPL.export({limit = 3})
-- paranode.toml --
groups.server.files = ["server/**"]`,
			want: "3 8", log: []string{"not public"}},

		{name: "errors point into the library", source: `
print(pcall(NPL.load, "nope.lua"))
print(pcall(NPL.load, "syntax.lua"))
print(pcall(NPL.load, "syntax.lua"))
NPL.load("fails.lua")
-- syntax.lua --
x =
-- fails.lua --

error("inside")`,
			want: `false main.npl:1: cannot load nope.lua: there is no file "nope.lua" | false syntax.lua:2: unexpected symbol near '<eof>'` +
				" | false main.npl:3: cannot load syntax.lua: it failed when it was first loaded",
			faults: []string{"fails.lua:2: inside"}},

		{name: "a library's NPL.this is its own, and a helper's is its caller's", source: `
NPL.load("lib.lua").install()
NPL.activate("lib.lua")
-- lib.lua --
NPL.this(function() print("library") end)
NPL.export({install = function() NPL.this(function() print("main", next(msg)) end) end})`,
			want: "main nil | library"},
	})
}
