package stage

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/node/internal/gallery"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
	"paranode/world"
)

// gathering is a world whose members each have a stage.
type gathering struct {
	t      *testing.T
	loop   presence.Loop
	groups []string
	plays  []*play
}

// rollCall has a script report the comings, goings and talk that it hears of.
const rollCall = `local W = ParaWorld ` +
	`W.onjoin = function() say("+" .. msg.nick) end W.onleave = function() say("-" .. msg.nick) end ` +
	`W.onchat = function() say(msg.nick, msg.manner, msg.text) end `

func gather(t *testing.T, groups ...string) *gathering { return &gathering{t: t, groups: groups} }

func (g *gathering) seat(self seat.ID, cfg Config, main string) *play {
	g.t.Helper()
	cfg.Owner = self.Node
	cfg.Presence = presence.Config{Self: self, Groups: g.groups, Port: g.loop.Port(self), Host: func(string) string { return "H" }}
	p := start(g.t, files{"main.npl": prelude + main}, cfg)
	if len(g.plays) > 0 {
		p.now, p.Stage.now = g.plays[0].now, g.plays[0].now
	}
	g.plays = append(g.plays, p)
	return p
}

func (g *gathering) host(group, main string) *play {
	g.t.Helper()
	return g.seat(seat.ID{Node: "H", Group: group}, Config{}, main)
}

func (g *gathering) guest(nick, main string) *play {
	g.t.Helper()
	return g.seat(seat.Player("n"+nick), Config{Player: true, Nick: nick}, main)
}

func (g *gathering) run(seconds int) *gathering {
	for range seconds * world.TickRate {
		for _, p := range g.plays {
			p.tick(world.Input{})
		}
	}
	return g
}

func (g *gathering) leave(p *play) {
	p.Close()
	g.plays = slices.DeleteFunc(g.plays, func(other *play) bool { return other == p })
}

func TestEveryoneHearsOfJoinsAndLeaves(t *testing.T) {
	g := gather(t, "a")
	host, ann := g.host("a", rollCall), g.guest("ann", rollCall)
	bob := g.run(1).guest("bob", `NPL.after(2, function() `+rollCall+` end)`)
	g.run(2).leave(ann)
	g.run(1)
	host.want("+ann", "+bob", "-ann")
	ann.want("+ann", "+bob")
	bob.want("+bob", "+ann", "-ann")
	if host.Moving() || bob.Moving() {
		t.Error("a run would not end")
	}
}

func TestAHostsOnjoinFindsTheAvatar(t *testing.T) {
	g := gather(t, "a", "b")
	const main = `ParaWorld.onjoin = function(e)
		local p = ParaWorld.GetPlayer(e.nid)
		say(p.nick, p.avatar:GetPosition())
		say(ParaWorld.GetPlayer(p.avatar).nid, ParaWorld.GetPlayer(p.avatar.id).nid, ParaWorld.GetPlayers()[1].avatar == p.avatar)
		say(ParaWorld.GetPlayer(man("npc", 0, 0)), ParaWorld.GetPlayer("nobody"), ParaWorld.GetPlayer(), ParaWorld.GetPlayer(0/0))
	end`
	hosts := []*play{g.host("a", main), g.host("b", main)}
	g.guest("ann", `me:SetPosition(3, 0, 4)`)
	g.run(1)
	for _, host := range hosts {
		host.want("ann 3 0 4", "nann nann true", "nil nil nil nil")
	}
}

func TestAPlayerOutOfSightHasNoAvatar(t *testing.T) {
	g := gather(t, "a")
	g.host("a", "")
	ann := g.guest("ann", `NPL.after(2, function() for _, p in ipairs(ParaWorld.GetPlayers()) do say(p.nick, p.avatar ~= nil) end end)`)
	g.guest("bob", `me:SetPosition(5, 0, 0)`)
	g.guest("cyd", `me:SetPosition(1e5, 0, 0)`)
	g.run(3)
	ann.want("ann true", "bob true", "cyd false")
}

func TestAnAvatarShowsTheNickThatTheWardenGave(t *testing.T) {
	g := gather(t, "a")
	g.host("a", "")
	g.guest("ann", "")
	twin := g.run(1).guest("ANN", `NPL.after(2, function() say(me:GetHeadOnText(), ParaWorld.GetNick(me)) end)`)
	g.run(2)
	twin.want("ANN-nANN ANN-nANN")
}

func TestAnyHostTeleportsAndHoldsAPlayerFromOnjoin(t *testing.T) {
	g := gather(t, "a", "b")
	g.host("a", "")
	host := g.host("b", `ParaWorld.onjoin = function(e)
		say(ParaWorld.Teleport(e.nid, 50, 0, 7, 1), ParaWorld.SetMovable(e.nid, false), ParaWorld.Teleport("gone", 0, 0, 0))
		NPL.after(3, function() ParaWorld.SetMovable(e.nid, true) end)
	end`)
	ann := g.guest("ann", `NPL.after(1, function() me:MoveTo(0, 0, 9) end)
		NPL.after(3, function() say(me:GetFacing(), me:GetPosition()) end)
		NPL.after(4, function() me:MoveTo(1, 0, 0) end)
		NPL.after(5, function() say(me:GetPosition()) end)`)
	g.run(2)
	for range 10 {
		ann.tick(world.Input{Forward: 1, Up: 1})
	}
	g.run(4)
	host.want("true true false")
	ann.want("1 50 0 7", "51 0 7")
}

func TestScriptsHearTalkThatThePlayerHeeds(t *testing.T) {
	g := gather(t, "a")
	host := g.host("a", rollCall+`NPL.after(3, function() W.Say("round 1") W.Say("you are red", "tell", "nbob") end)`)
	ann := g.guest("ann", `NPL.after(1, function() local W = ParaWorld
		W.Say("hi") W.Say("spam") W.Say("waves", "emote") W.Say("psst", "whisper", "nbob") say(W.Say("x", "tell", "gone")) end)`)
	var shown []string
	bob := g.seat(seat.Player("nbob"), Config{Player: true, Nick: "bob", Hear: func(l commons.Line) bool {
		shown = append(shown, l.Text)
		return l.Text != "spam"
	}}, rollCall)
	g.run(2)
	if bubble := bob.avatarOf("nann").object.Effects().Bubble; bubble != "hi" || len(shown) != 4 {
		t.Errorf("the bubble says %q, of %q", bubble, shown)
	}
	g.run(2)
	ann.want(`false there is no player "gone" here`)
	host.want("+ann", "+bob", "ann say hi", "ann say spam", "ann emote waves")
	bob.want("+bob", "+ann", "ann say hi", "ann emote waves", "ann whisper psst", "nil announce round 1", "nil announce you are red")
}

func TestAHostKicksBansAndMutes(t *testing.T) {
	g := gather(t, "a")
	host := g.host("a", rollCall+`W.onchat = function(e) W[e.text](e.nid, e.text ~= "Mute" and "asked for it" or nil) say(W.IsBanned(e.nid)) end`)
	var guests []*play
	for i, verb := range []string{"Kick", "Ban", "Mute"} {
		guests = append(guests, g.guest(verb, fmt.Sprintf(`NPL.after(%d, function() ParaWorld.Say(%q) end)`, i+1, verb)))
	}
	g.run(4)
	host.want("+Kick", "+Ban", "+Mute", "false", "-Kick", "true", "-Ban", "false")
	for i, want := range []string{"kicked from the world: asked for it", "banned from the world: asked for it", "muted you"} {
		if err := guests[i].Speak(commons.Say, "", "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if !host.Banned("nBan") || host.Banned("nKick") || guests[2].avatarOf("nKick") != nil || host.avatarOf("nBan") != nil {
		t.Error("the wrong one is banned, or an avatar has stayed")
	}
}

func TestKeysAreSharedAndWatched(t *testing.T) {
	g := gather(t, "a")
	const watch = `local W = ParaWorld local function show(value, path) say(path, type(value) == "table" and value.x or value, msg.nid) end `
	host := g.host("a", watch+`W.Set("score/red", 1) W.Set("/score/blue/", {x = 2}) W.Set("scores", false) W.Allow("votes", "own")
		W.Watch("votes", show)
		NPL.after(2, function() W.Set("score/red", 2) W.Clear("score") end)`)
	ann := g.guest("ann", watch+`NPL.after(1, function()
		W.Watch("score", show)
		W.Get("score/blue").x = 9
		say(table.concat(W.List(), ","), table.concat(W.List("score"), ","), W.Get("score/blue").x, W.Get("scores"), W.Get("none"))
		W.Set("votes/nann", "red")
		say(W.Get("votes/nann"), pcall(W.Set, "score/red", 99))
	end)`)
	g.run(3)
	host.want("votes/nann red nann")
	ann.want("score,scores blue,red 2 false nil",
		`red false main.npl:6: Set: this player may not write "score/red": a hosted group can open it with ParaWorld.Allow`,
		"score/blue 2 H", "score/red 1 H", "score/red 2 H", "score/blue nil H", "score/red nil H")
}

func TestAWatchHearsEachValueOnceUntilItIsCancelled(t *testing.T) {
	player(t, `local W = ParaWorld
		W.Set("a", 1)
		local w = W.Watch("a", function() say(msg.event, msg.value) end)
		W.Watch("", "other.npl")
		W.Set("a", 2) W.Set("a", 2)
		w:cancel() w:cancel()
		W.Set("a", 3)`,
		"other.npl", `NPL.this(function() print("other", msg.value, msg.writer) end)`,
	).finish().want("onchange 1", "other 1 here", "onchange 2", "other 2 here", "other 3 here")
}

func TestAHandlerThatIsAnAddressIsToldThePlayer(t *testing.T) {
	g := gather(t, "a")
	self := seat.ID{Node: "H", Group: "a"}
	host := start(t, files{"main.npl": `ParaWorld.onjoin = "door.npl"`, "door.npl": `NPL.this(function() print(msg.player, msg.nick) end)`},
		Config{Owner: "H", Presence: presence.Config{Self: self, Groups: g.groups, Port: g.loop.Port(self)}})
	g.plays = append(g.plays, host)
	g.guest("ann", "")
	g.run(1)
	host.want("nann ann")
}

func TestBadCallsOnParaWorldNameTheirFault(t *testing.T) {
	for source, want := range map[string]string{
		`Teleport("here", 0, 0, 0)`:  "Teleport: only a hosted group",
		`Kick("here")`:               "Kick: only a hosted group",
		`Allow("a", "all")`:          "Allow: only a hosted group",
		`Say("x", "announce")`:       "Say: only a hosted group",
		`Say("x", "sing")`:           "manner must be one of say, emote",
		`Say("x", "tell")`:           "nid must be a player's nid or avatar, not nil",
		`Say("x", "say", "here")`:    "nid is only for",
		`Say(("x"):rep(513))`:        "the limit is 512",
		`Set("a", print)`:            "value cannot be shared",
		`Set("a", ("x"):rep(2e4))`:   "the limit is 16384",
		`Set("", 1)`:                 "the path is empty",
		`Get("a//b")`:                "has an empty part",
		`Get({})`:                    "path must be a string",
		`Watch("a")`:                 "handler must be a function",
		`Watch("a", print).cancel()`: "call it with a colon",
		`GetPlayer(true)`:            "nid must be a player's nid or avatar",
		`Allow("a", true)`:           `who must be "all", "own"`,
		`Time() while true do W.Set("a", math.random()) end`: "instruction limit",
	} {
		player(t, `local W = ParaWorld W.`+source).wantFault(want)
	}
}

func TestWatchesCountAsMemoryAndGoWithASuspendedNeuron(t *testing.T) {
	p := player(t, `NPL.activate("greedy.npl") NPL.after(1, function() ParaWorld.Set("a", 1) end)`,
		"greedy.npl", `for i = 1, 100 do ParaWorld.Watch("a/" .. i, print) end hoard = {} while true do hoard[#hoard + 1] = {} end`).finish()
	for range watchSweepTicks {
		p.tick(world.Input{})
	}
	if faults := strings.Join(p.lines, "\n"); !strings.Contains(faults, "neuron suspended") || len(p.company.watches) > 0 {
		t.Errorf("%d watches are left after %s", len(p.company.watches), faults)
	}
}

func TestOthersWritesCannotBeCopiedBeyondAGroupsMemory(t *testing.T) {
	w := hostWorld(t, "")
	ann := w.join("ann", 0, `for i = 1, 1024 do ParaWorld.Watch("a", function() end) end say(why(ParaWorld.Watch, "a", print))`)
	ann.want(`Watch: "a" has 1024 watches, which is the limit: cancel those that are done with`)
	w.host.exec(`local t = {} for i = 1, 15000 do t[i] = {} end for i = 1, 20 do ParaWorld.Set("a/" .. i, t) end`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	w.run(0.2)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4*npl.DefaultMemory {
		t.Errorf("%d MiB were allocated", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func TestTheClockIsTheCalendarUntilTheWardenAnswersAndNeverGoesBack(t *testing.T) {
	var loop presence.Loop
	const start = 1_000_000_000
	seated := func(self seat.ID, at int64) *Stage {
		ns, _ := npl.OpenNamespace(t.Context(), "test", files{})
		g := npl.NewGroup(t.Context(), npl.Config{Namespace: ns})
		t.Cleanup(g.Close)
		models := gallery.New(gallery.Config{Files: files{}})
		t.Cleanup(models.Close)
		s, err := New(g, Config{Player: !self.Hosted(), Owner: self.Node, Gallery: models, Presence: presence.Config{
			Self: self, Groups: []string{"a"}, Host: func(string) string { return "H" }, Port: loop.Port(self), Start: time.Unix(at, 0),
		}})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	host, ann := seated(seat.ID{Node: "H", Group: "a"}, start), seated(seat.Player("ann"), start+2)
	last := ann.worldTime()
	if last != (start+2)*time.Second {
		t.Errorf("at first it is %v", last)
	}
	for now := world.Tick; now < 6*time.Second; now += world.Tick {
		host.Sync(now)
		if ann.Sync(now); ann.worldTime() < last {
			t.Fatalf("it went back at %v", now)
		}
		last = ann.worldTime()
	}
	if apart := (last - host.worldTime()).Abs(); apart > 2*world.Tick {
		t.Errorf("they end %v apart", apart)
	}
}
