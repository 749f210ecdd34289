package stage

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
	"paranode/world"
)

// sharedWorld is a hosted group and its players, joined by a loop.
type sharedWorld struct {
	t       testing.TB
	loop    presence.Loop
	assets  files
	host    *play
	members []*play
	now     time.Duration
	notices []string
}

// console lets a test run more code in a main neuron.
const console = ` get = ParaScene.GetObject
	_G.me, _G.put, _G.man, _G.block, _G.say = me, put, man, block, say
	function global(o) o:SetGlobal(true) return o end
	function why(...) return (tostring(select(2, pcall(...))):gsub("^[^:]*:%d+: ", "")) end
	NPL.this(function() if msg.reason and msg.reason ~= "" then assert(loadstring(msg.reason))() end end) `

func hostWorld(t testing.TB, main string) *sharedWorld {
	w := &sharedWorld{t: t, assets: files{"beep.wav": beep(2), "spark.png": heightMap([]uint16{9}), "deck.gltf": platform(1), "vast.gltf": platform(90)}}
	w.host = w.add(seat.ID{Node: "host", Group: "server"}, main)
	return w
}

func (w *sharedWorld) add(self seat.ID, main string, change ...func(*Config)) *play {
	w.t.Helper()
	cfg := Config{Player: !self.Hosted(), Owner: self.Node, Seed: uint64(len(w.members)), Presence: presence.Config{
		Self: self, World: "test", Groups: []string{"server"}, Host: func(string) string { return "host" }, Port: w.loop.Port(self),
		Log: func(line string) { w.notices = append(w.notices, line) },
	}}
	if cfg.Player {
		cfg.Nick = "nick-" + self.Node
	}
	for _, c := range change {
		c(&cfg)
	}
	f := files{"main.npl": prelude + console + main}
	for path, content := range w.assets {
		f[path] = content
	}
	p := startWith(w.t, f, cfg, npl.Limits{})
	w.members = append(w.members, p)
	return p
}

// join adds a player who stands at x, and waits until all is quiet.
func (w *sharedWorld) join(node string, x float64, main string, change ...func(*Config)) *play {
	w.t.Helper()
	p := w.add(seat.Player(node), fmt.Sprintf("me:SetPosition(%g, 0, 0) ", x)+main, change...)
	w.settle()
	return p
}

func (w *sharedWorld) leave(p *play) {
	p.Close()
	w.members = slices.DeleteFunc(w.members, func(other *play) bool { return other == p })
}

// tick gives all members one time, although each scene's clock starts at its joining.
func (w *sharedWorld) tick() {
	w.now += world.Tick
	for _, p := range w.members {
		w.tickOne(p)
	}
}

func (w *sharedWorld) tickOne(p *play) {
	p.now += world.Tick
	p.Stage.Tick(w.now, world.Input{})
	p.respond()
}

func (w *sharedWorld) run(seconds float64) {
	for range int(seconds * world.TickRate) {
		w.tick()
	}
}

// settle ticks until a run would end.
func (w *sharedWorld) settle() {
	w.t.Helper()
	for ticks := 0; ticks == 0 || slices.ContainsFunc(w.members, func(p *play) bool {
		_, wanted := p.group.Next()
		return wanted || p.Moving()
	}); ticks++ {
		if w.tick(); ticks > 120*world.TickRate {
			w.t.Fatal("the world never comes to rest")
		}
	}
}

// exec runs code in the main neuron.
func (p *play) exec(code string) *play {
	p.t.Helper()
	if err := p.group.Start("main.npl", code); err != nil {
		p.t.Fatal(err)
	}
	p.respond()
	return p
}

// do is exec, and then settle.
func (w *sharedWorld) do(p *play, code string) *play {
	w.t.Helper()
	p.exec(code)
	w.settle()
	return p
}

func (p *play) named(name string) *thing {
	p.t.Helper()
	if len(p.byName[name]) == 0 {
		p.t.Fatalf("%s has no %q, and has said %q", p.cfg.Owner, name, p.lines)
	}
	return p.byName[name][0]
}
