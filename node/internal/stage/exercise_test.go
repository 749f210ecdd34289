package stage

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/node/internal/presence/seat"
	"paranode/world"
)

// At this origin, geocentric X is up, Y is east and Z is north.
const equator = 6378137

var (
	ownSettings = dis.Settings{Version: 7, Exercise: 1, Site: 9, Application: 9, Heartbeat: dis.DefaultHeartbeat, Timeout: dis.DefaultTimeout}
	inExercise  = pdu.Header{Version: 7, Exercise: 1}
	tankID      = pdu.ID{Site: 1, Application: 2, Number: 3}
)

func bridgeTo(t testing.TB, p *play) *dis.Line {
	line := dis.NewLine(ownSettings, true)
	if err := p.Bridge(line); err != nil {
		t.Fatal(err)
	}
	return line
}

// tank heads east.
func tank(east float64, speed float32, appearance pdu.Appearance) *pdu.PDU {
	return &pdu.PDU{Header: inExercise, State: &pdu.EntityState{
		ID: tankID, Force: 2, Type: pdu.Type{Kind: 1, Domain: 1}, Marking: pdu.NewMarking("T1"), Appearance: appearance, Algorithm: pdu.FPW,
		Location: pdu.Location{equator, east, 0}, Velocity: pdu.Vector{0, speed, 0}, Orientation: pdu.Vector{1.5707964, 0, -1.5707964},
	}}
}

func sentOn(t *testing.T, line *dis.Line, kind pdu.Kind) (all []*pdu.PDU) {
	for len(line.Out) > 0 {
		for _, data := range <-line.Out {
			if p, err := pdu.Decode(data); err != nil {
				t.Fatal(err)
			} else if kind == 0 || p.Kind == kind {
				all = append(all, p)
			}
		}
	}
	return all
}

const watchComings = `
	ParaWorld.onappear = function()
		local o = get(msg.object)
		local f = o:GetField("dis")
		if f and f.id then print(msg.name, f.type, f.force, f.marking, o:GetHeadOnText()) if dress then dress(o) end end
	end
	ParaWorld.ondisappear = function() print("gone", msg.name) end `

func TestAnOutsiderIsAnObjectForHostsAndAGhostForPlayers(t *testing.T) {
	w := hostWorld(t, watchComings+`function dress(o) ParaDIS.SetModel(o, "builtin:cone", 2, 2, 2) end`)
	ann, line := w.join("ann", -20, watchComings), bridgeTo(t, w.host)
	line.In <- tank(10, 5, 0)
	w.run(2)
	if got := ann.outfitOf(ann.named("dis:1:2:3")).model; got != "builtin:cone" {
		t.Errorf("the player sees %s", got)
	}
	ann.exec(`local o = get("dis:1:2:3") local x, y, z = o:GetPosition() print(math.floor(x + 0.5), math.abs(y) + math.abs(z) + math.abs(o:GetFacing()) < 0.01)`)
	line.In <- tank(20, 0, pdu.Damaged(3))
	w.run(1)
	ann.exec(`print(get("dis:1:2:3"):GetField("dis").damage)`)
	w.run(12)
	ann.want("dis:1:2:3 1.1.0.0.0.0.0 2 T1 T1", "20 true", "3", "gone dis:1:2:3")
	w.host.want("dis:1:2:3 1.1.0.0.0.0.0 2 T1 T1", "gone dis:1:2:3")
}

func TestOutsidersGoWithTheirGatewayAndADeletedOneStaysAway(t *testing.T) {
	w := hostWorld(t, watchComings)
	line := bridgeTo(t, w.host)
	if w.host.Bridge(dis.NewLine(ownSettings, true)) == nil {
		t.Error("a second gateway would bring each entity again")
	}
	line.In <- tank(10, 0, 0)
	w.run(1)
	w.host.exec(`ParaScene.Delete(get("dis:1:2:3"))`)
	other := tank(10, 0, 0)
	other.State.ID.Number = 4
	line.In <- tank(10, 0, 0)
	line.In <- other
	w.run(1)
	w.host.Unbridge(line)
	w.run(1)
	w.host.want("dis:1:2:3 1.1.0.0.0.0.0 2 T1 T1", "dis:1:2:4 1.1.0.0.0.0.0 2 T1 T1", "gone dis:1:2:4")
	if _, open := <-line.Out; open {
		t.Error("the line is open, or an outsider was sent back")
	}
}

func TestAvatarsAndGlobalObjectsAreSentAsTheirFieldsSay(t *testing.T) {
	w := hostWorld(t, `
		local function make(name, field)
			local o = global(ParaScene.CreateMeshPhysicsObject(name, "")) o:SetField("dis", field) ParaScene.Attach(o)
		end
		make("hut") make("secret", {hidden = true}) make("odd", {kind = 1})
		make("jet", {type = "1.2.225.1", force = 1, marking = "Blue 1", damage = 2})
		ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("not global", ""))`)
	w.join("ann", 30, "")
	line := bridgeTo(t, w.host)
	w.run(1)
	var got []string
	for _, p := range sentOn(t, line, 0) {
		s := p.State
		got = append(got, strings.Join([]string{s.Marking.Text(), s.Type.String(), decimal(uint32(s.Force)), decimal(uint32(s.Appearance.Damage())), decimal(uint32(s.Location[1] + 0.5))}, " "))
	}
	slices.Sort(got)
	if want := []string{"Blue 1 1.2.225.1.0.0.0 1 2 0", "hut 5.1.0.0.0.0.0 0 0 0", "nick-ann 3.1.0.0.0.0.0 0 0 30", "odd 5.1.0.0.0.0.0 0 0 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if len(w.notices) != 1 || !strings.Contains(w.notices[0], `object "odd"`) || !strings.Contains(w.notices[0], `"kind"`) {
		t.Errorf("notices: %q", w.notices)
	}
}

func TestShotsAndCollisionsGoBothWays(t *testing.T) {
	w := hostWorld(t, `
		gun = ParaScene.CreateCharacter("gun", "", "", true) ParaScene.Attach(gun)
		local function show() print(msg.event, msg.from, get(msg.object).name, get(msg.other).name, msg.shot, msg.result, msg.mass, math.floor(msg.x + 0.5)) end
		ParaDIS.onfire, ParaDIS.ondetonation, ParaDIS.oncollision = show, show, show`)
	line := bridgeTo(t, w.host)
	line.In <- tank(10, 0, 0)
	w.run(1)
	gun := sentOn(t, line, pdu.KindEntityState)[0].State.ID
	shot, at := pdu.Shot{Shooter: tankID, Target: gun, Event: pdu.ID{Site: 1, Application: 2, Number: 7}}, pdu.Location{equator, 4, 0}
	for _, p := range []*pdu.PDU{
		{Fire: &pdu.Fire{Shot: shot, Location: at}}, {Detonation: &pdu.Detonation{Shot: shot, Location: at, Result: 1}},
		{Collision: &pdu.Collision{Issuer: tankID, Other: gun, Mass: 500}},
	} {
		p.Header = inExercise
		p, _ = pdu.Decode(p.Encode())
		line.In <- p
	}
	w.run(1)
	w.host.exec(`local tank = get("dis:1:2:3")
		local shot = ParaDIS.Fire(gun, {target = tank, munition = "2.2", velocity = {300, 0, 0}})
		ParaDIS.Detonate(gun, {target = tank, shot = shot})
		gun:SetPathfinding(false) gun:WalkTo(10, 0, 0)
		print(ParaDIS.IsConnected(), why(ParaDIS.Fire, tank))`)
	w.run(3)
	w.host.want("onfire 1:2:3 dis:1:2:3 gun 1:2:7 nil nil 4", "ondetonation 1:2:3 dis:1:2:3 gun 1:2:7 hit nil 4", "oncollision 1:2:3 dis:1:2:3 gun nil nil 500 10",
		`true Fire: object "dis:1:2:3" is another simulation's, which alone speaks for it`)
	events := slices.DeleteFunc(sentOn(t, line, 0), func(p *pdu.PDU) bool { return p.State != nil })
	if len(events) != 3 {
		t.Fatalf("sent %d events", len(events))
	}
	fire, hit, bump := events[0].Fire, events[1].Detonation, events[2].Collision
	if fire.Shooter != gun || fire.Target != tankID || fire.Velocity[1] != 300 || hit.Shot != fire.Shot || hit.Result != 1 || int(hit.Location[1]+0.5) != 10 ||
		bump.Issuer != gun || bump.Other != tankID {
		t.Errorf("sent %+v\n%+v\n%+v", fire, hit, bump)
	}
}

func TestOutsidersAreNotPartOfAGroupsState(t *testing.T) {
	w := lasting(t, `ParaWorld.onappear = function()
		kept = get(msg.object)
		kept:SetColor(1, 1, 1)
		flag = global(ParaScene.CreateMeshPhysicsObject("flag", "")) flag:AttachTo(kept, 0, 3, 0)
		guard = man("guard", 50, 0) guard:SetController("follow", {target = kept})
	end`)
	bridgeTo(t, w.host).In <- tank(10, 5, 0)
	w.run(1)
	w.checkpoint()
	w.restart()
	w.host.exec(`print(kept:IsValid(), get("dis:1:2:3"):IsValid(), flag:IsValid(), flag:GetMount(), guard:IsValid())`).want("false false true nil true")
}

func TestAnOutsiderShowsANewMarkingAndForceUnlessAScriptHasChosen(t *testing.T) {
	w := hostWorld(t, "")
	ann, line := w.join("ann", -20, ""), bridgeTo(t, w.host)
	become := func(marking string, force uint8) {
		p := tank(10, 0, 0)
		p.State.Marking, p.State.Force = pdu.NewMarking(marking), force
		line.In <- p
		w.run(1)
		ann.exec(`local o = get("dis:1:2:3") local r, _, b = o:GetColor() print(o:GetHeadOnText(), r > b)`)
	}
	become("", 2)
	become("T2", 1)
	w.host.exec(`local o = get("dis:1:2:3") o:SetHeadOnText("ours") o:SetColor(0, 0, 1)`)
	become("T3", 2)
	ann.want(" true", "T2 false", "ours false")
}

func TestTheWildestStateThatIsAcceptedHarmsNoOtherEntity(t *testing.T) {
	w := hostWorld(t, "")
	ann, line := w.join("ann", -20, ""), bridgeTo(t, w.host)
	for model := pdu.Static; model <= pdu.FVB; model++ {
		p, most := tank(10, 0, 0), pdu.Vector{1e7, -1e7, 1e7}
		s := p.State
		s.ID.Number, s.Algorithm, s.Velocity, s.Acceleration, s.AngularVelocity, s.Orientation = 10+uint16(model), model, most, most, most, most
		if model%2 == 0 {
			s.Location = pdu.Location{-1e10, 1e10, 1e10}
		}
		p, err := pdu.Decode(p.Encode())
		if err != nil {
			t.Fatal(err)
		}
		line.In <- p
	}
	w.run(10)
	line.In <- tank(10, 0, 0)
	w.run(1)
	ann.exec(`print(math.floor(get("dis:1:2:3"):GetPosition() + 0.5))`).want("10")
	if len(w.notices) > 0 {
		t.Errorf("notices: %q", w.notices)
	}
}

func TestWalkersAndRidersAreSentWhereTheyAre(t *testing.T) {
	w := hostWorld(t, `cart = global(man("cart", 0, 9)) cart:WalkTo(100, 0, 9)
		flag = global(ParaScene.CreateMeshPhysicsObject("flag", "")) ParaScene.Attach(flag) flag:AttachTo(cart, 0, 3, 0)`)
	line, far := bridgeTo(t, w.host), dis.New(dis.Settings{Exercise: 1, Timeout: dis.DefaultTimeout})
	w.add(seat.Player("ann"), `me:WalkTo(0, 0, -100)`)
	for range 4 * world.TickRate {
		w.tick()
		far.Begin(w.now)
		for _, p := range sentOn(t, line, 0) {
			_, _ = far.Hear(p)
		}
	}
	want := map[string]mgl64.Vec3{"cart": {16, 0, 9}, "flag": {16, 3, 9}, "nick-ann": {0, 0, -16}}
	far.Outsiders(func(o *dis.Outsider) {
		if name := o.Heard.State.Marking.Text(); o.Position.Sub(want[name]).Len() > 1.5 {
			t.Errorf("%s is at %v", name, o.Position)
		} else {
			delete(want, name)
		}
	})
	if len(want) > 0 {
		t.Errorf("missed %v", want)
	}
}
