package stage

import (
	"maps"
	"testing"
	"time"

	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
	"paranode/world"
)

// troupe is a host and its players, who all have the same behaviours.
type troupe struct {
	t       *testing.T
	loop    presence.Loop
	files   files
	members []*play
}

func (w *troupe) join(self seat.ID, main string, limits npl.Limits) *play {
	w.t.Helper()
	f := maps.Clone(w.files)
	f["main.npl"] = prelude + main
	p := startWith(w.t, f, Config{Player: !self.Hosted(), Owner: self.Node, Presence: presence.Config{
		Self: self, World: "test", Groups: []string{"server"}, Port: w.loop.Port(self), Host: func(string) string { return "host" },
	}}, limits)
	if len(w.members) > 0 {
		p.now, p.Stage.now = w.members[0].now, w.members[0].Stage.now
	}
	w.members = append(w.members, p)
	return p
}

func (w *troupe) host(main string) *play {
	return w.join(seat.ID{Node: "host", Group: "server"}, main, roomy)
}

func (w *troupe) player(node, main string) *play { return w.join(seat.Player(node), main, roomy) }

func (w *troupe) run(d time.Duration) {
	for range d / world.Tick {
		for _, p := range w.members {
			p.tick(world.Input{})
		}
	}
}

const sharedCrate = `local o = block("o", 5, 0, 1, 1, 1)  o:SetGlobal(true)  o:SetBehavior("b.lua")  `

func TestABehaviourRunsOnEveryMemberThatHoldsItsObject(t *testing.T) {
	w := &troupe{t: t, files: files{"c.lua": `print("second")  NPL.every(4, function() print("beat") end)`, "b.lua": `
		function onstart() print("start", self:IsMaker(), self:IsGhost(), self.owner, self:GetField("n")) end
		function onfield(msg) print(msg.field, msg.value and msg.value[1]) end`}}
	host := w.host(sharedCrate + `o:SetField("n", 1)
		NPL.after(1, function() o:SetField("n", {2}) end)
		NPL.after(3, function() o:SetField("n", nil) end)
		NPL.after(4, function() o:SetBehavior("c.lua") end)
		NPL.after(5, function() ParaScene.Delete(o) end)`)
	early := w.player("ann", "")
	w.run(2 * time.Second)
	host.want("start true false host 1", "n 2")
	early.want("start false true host 1", "n 2")
	w.files["b.lua"] += ` function onstart() print(self:GetField("n")[1]) end`
	late := w.player("bob", "")
	w.run(10 * time.Second)
	host.want("n nil", "second")
	early.want("n nil", "second")
	late.want("2", "n nil", "second")
}

func TestAGhostsBehaviourReadsAndWritesOnlyOpenFields(t *testing.T) {
	w := &troupe{t: t, files: files{"b.lua": `
		function onstart()
			if self:IsMaker() then return self:OpenField("bell") end
			print(self:GetPosition())
			print(pcall(self.SetPosition, self, 0, 0, 0))
			print((pcall(self.SetColor, self, 0, 0, 0)), (pcall(self.OpenField, self, "lock")), (pcall(self.Reclaim, self)))
			pcall(self.SetField, self, "lock", 1)
			self:SetField("bell", 1)
		end
		function onfield(msg) print(msg.field) end`}}
	host, ann := w.host(sharedCrate), w.player("ann", "")
	w.run(2 * time.Second)
	host.want("bell")
	ann.want("5 0 0", `false b.lua:5: SetPosition: object "o" is a ghost, owned by `+host.member.Self().String()+": only its owner can change it",
		"false false false", "bell")
}

func TestTheBorrowersCopyTakesOverFromTheFields(t *testing.T) {
	w := &troupe{t: t, files: files{"b.lua": `
		function onowner(msg)
			print(msg.owner, self:IsGhost(), self:GetField("legs"), (self:GetPosition()))
			if self:IsGhost() or self:IsMaker() then return end
			self:SetField("legs", self:GetField("legs") + 1)
			self:SetPosition(self:GetPosition() + 1, 0, 0)
			NPL.after(1, function() self:Return() end)
		end`}}
	host := w.host(sharedCrate + `o:SetField("legs", 0)
		NPL.after(1, function() o:Lend("ann") end)
		NPL.after(4, function() o:Lend("bob") end)`)
	ann := w.player("ann", `NPL.after(1.5, function() ParaScene.GetObject("o"):SetBehavior(nil) end)`)
	bob := w.player("bob", "")
	w.run(7 * time.Second)
	host.want("ann true 0 5", "host false 1 6", "bob true 1 6", "host false 2 7")
	ann.want("ann false 0 5", `main.npl:1: SetBehavior: object "o" is only borrowed: its maker alone can change its behaviour`,
		"host true 1 6", "bob true 1 6", "host true 2 7")
	bob.want("ann true 0 5", "host true 1 6", "bob false 1 6", "host true 2 7")
}

func TestABehaviourKnowsWhichPlayerIsLocalAndTheWorldsTime(t *testing.T) {
	w := &troupe{t: t, files: files{"b.lua": `
		function onperceived(msg) print(msg.nid, msg.player, msg.otherx, math.floor(ParaWorld.Time())) end`}}
	host := w.host(sharedCrate)
	w.run(5 * time.Second)
	ann, bob := w.player("ann", `me:SetPosition(-20, 0, 0)`), w.player("bob", `me:SetPosition(-20, 0, 9)`)
	w.run(2250 * time.Millisecond)
	ann.player.object.SetPosition([3]float64{3, 0, 0})
	w.run(time.Second)
	host.want("ann false 3 7")
	ann.want("ann true 3 7")
	bob.want("ann false 3 7")
}

func TestAnAvatarBringsNoBehaviour(t *testing.T) {
	w := &troupe{t: t, files: files{"b.lua": `print("ran")`}}
	host, ann := w.host(""), w.player("ann", "")
	// As a changed program might.
	ann.behaviors.of = map[*thing]*behavior{ann.player: {thing: ann.player, address: "b.lua"}}
	w.run(time.Second)
	host.setBehavior(host.avatarOf("ann"), "b.lua")
	w.run(time.Second)
	if host.want(); len(host.behaviors.of) > 0 {
		t.Error("the host took the avatar's behaviour")
	}
}

func TestAMemberWithLessRoomRunsAGhostsBehaviourWhenAnotherGoes(t *testing.T) {
	w := &troupe{t: t, files: files{"b.lua": `print(self.name)`}}
	w.host(sharedCrate + `
		NPL.after(1, function() local p = block("p", 9, 0, 1, 1, 1)  p:SetGlobal(true)  p:SetBehavior("b.lua") end)
		NPL.after(3, function() ParaScene.Delete(o) end)`)
	ann := w.join(seat.Player("ann"), "", tight)
	w.run(2 * time.Second)
	if ann.want("o"); len(ann.byName["p"]) != 1 {
		t.Fatal("the second object has not appeared")
	}
	w.run(2 * time.Second)
	ann.want("p")
}

func TestALoopThatAHostsBehaviourStartedEndsWithIt(t *testing.T) {
	w := &troupe{t: t, files: files{"a.wav": silence, "b.lua": `if self:IsMaker() then self:PlaySound("a.wav", {loop = true}) end`}}
	w.host(sharedCrate + `NPL.after(2, function() o:SetBehavior(nil) end)`)
	ann := w.player("ann", "")
	for _, want := range []int{1, 0} {
		if w.run(1500 * time.Millisecond); len(ann.voices.list) != want {
			t.Errorf("the player hears %d sounds, want %d", len(ann.voices.list), want)
		}
	}
}
