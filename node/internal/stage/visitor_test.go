package stage

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/ui"
)

func (p *play) sightNamed(name string) Sight {
	p.t.Helper()
	sights := p.Survey().Sights
	at := slices.IndexFunc(sights, func(s Sight) bool { return s.Name == name })
	if at < 0 {
		p.t.Fatalf("%q is not among %+v", name, sights)
	}
	return sights[at]
}

func (p *play) awaitWalk(w *Walk, want Outcome) *play {
	p.t.Helper()
	for w.Outcome == Underway {
		p.tick(world.Input{})
	}
	if p.tick(world.Input{}); w.Outcome != want {
		p.t.Errorf("the walk ended as %d, not %d, at %v", w.Outcome, want, p.player.object.Position())
	}
	return p
}

func TestASurveyGivesNamedThingsNearestFirst(t *testing.T) {
	p := player(t, `block("well", 0, -20, 1, 1, 1) block("", 5, 0, 1, 4, 4) block("gold", 9, 0, 1, 1, 1)
		man("guard", -3, 3):SetHeadOnText("Halt") block("", 0, 6, 1, 1, 1):SetHeadOnText("Sign")
		block("bell", -7, -7, 1, 1, 1).onclick = function() end block("moon", 900, 0, 1, 1, 1)`).run(1)
	var got []string
	for _, s := range p.Survey().Sights {
		got = append(got, fmt.Sprintf("%s %q %.0f %s %v %v", s.Name, s.Text, s.Distance, s.Compass, s.Clickable, s.Hidden))
	}
	if want := []string{
		`guard "Halt" 4 southwest false false`, `Sign "" 6 south false false`, `gold "" 9 east false true`,
		`bell "" 10 northwest true false`, `well "" 20 north false false`,
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestUsingAThingWalksRoundWallsAndClicksOnce(t *testing.T) {
	p := player(t, `block("", 5, 0, 1, 4, 10) local bell = block("bell", 12, 0, 1, 1, 1)
		bell.onclick = function() say(msg.other == me.id, me:DistanceTo(bell) < 2.1) end`).run(1)
	p.awaitWalk(p.Approach(p.sightNamed("bell"), true), Reached).run(1).want("true true")
}

func TestWhatIsSeenButCannotBeReachedIsClickedFromAfar(t *testing.T) {
	p := player(t, `ParaUI.SetControls{walk = false} block("bell", 12, 0, 1, 1, 1).onclick = function() say(me:GetPosition()) end`).run(1)
	p.awaitWalk(p.Approach(p.sightNamed("bell"), true), Immobile).want("0 0 0")
}

func TestGoingToATriggerTouchesIt(t *testing.T) {
	p := player(t, `local flag = block("flag", 8, 8, 0.2, 2, 0.2) flag:SetTrigger(true) flag.oncollision = function() say("touched") end`).run(1)
	p.awaitWalk(p.Approach(p.sightNamed("flag"), false), Reached).want("touched")
}

func TestAPrizeThatLeapsAwayIsTakenOnce(t *testing.T) {
	p := player(t, `local coin = block("coin", 8, 0, 1, 1, 1) coin:SetTrigger(true)
		coin.oncollision = function() say("taken") coin:SetPosition(-coin:GetPosition(), 0, 0) end`).run(1)
	p.awaitWalk(p.Approach(p.sightNamed("coin"), false), Reached).run(400).want("taken")
}

func TestALongWallIsReachedAtItsSide(t *testing.T) {
	p := player(t, `block("hall", 30, 0, 20, 5, 6)`).run(1)
	if p.awaitWalk(p.Approach(p.sightNamed("hall"), false), Reached); p.player.object.Position()[0] < 18 {
		t.Errorf("it stopped at %v", p.player.object.Position())
	}
}

func TestAWalkFollowsWhatMoves(t *testing.T) {
	p := player(t, `local dog = man("dog", 10, 0) dog:SetSpeed(2) dog:WalkTo(10, 0, 30)`).run(1)
	p.awaitWalk(p.Approach(p.sightNamed("dog"), false), Reached)
}

func TestHowWalksFail(t *testing.T) {
	const cell = `block("", 3, 0, 1, 4, 7) block("", -3, 0, 1, 4, 7) block("", 0, 3, 7, 4, 1) block("", 0, -3, 7, 4, 1) `
	for script, want := range map[string]Outcome{
		cell: Barred,
		`NPL.after(2, function() ParaScene.Delete(goal) end)`:           Vanished,
		`NPL.after(2, function() me:SetPosition(-50, 0, 0) end)`:        Halted,
		`goal:SetSpeed(5) goal:WalkTo(100000, 0, 0)`:                    Barred,
		`NPL.after(2, function() ParaUI.SetControls{walk = false} end)`: Immobile,
	} {
		p := player(t, `local goal = man("goal", 20, 0) `+script).run(1)
		p.awaitWalk(p.Approach(p.sightNamed("goal"), false), want).want()
	}
}

func TestTheKeysTakeOverFromAWalk(t *testing.T) {
	p := player(t, ``).run(1)
	w := p.Approach(p.Toward("north", 50), false)
	for range 3 {
		p.tick(world.Input{Forward: 1})
	}
	if w.Outcome != Halted {
		t.Errorf("it ended as %d", w.Outcome)
	}
}

func TestDirectionsGoByTheCompassOrTheAvatar(t *testing.T) {
	p := player(t, ``).run(1)
	for _, step := range []struct {
		direction string
		to        mgl64.Vec3
	}{
		{"north", mgl64.Vec3{0, 0, -4}}, {"right", mgl64.Vec3{4, 0, -4}}, {"forward", mgl64.Vec3{8, 0, -4}},
		{"backward", mgl64.Vec3{4, 0, -4}}, {"left", mgl64.Vec3{4, 0, 0}},
	} {
		if p.awaitWalk(p.Approach(p.Toward(step.direction, 4), false), Reached); groundLength(p.player.object.Position().Sub(step.to)) > 0.01 {
			t.Fatalf("%s leads to %v", step.direction, p.player.object.Position())
		}
	}
}

func TestTheInterfaceIsReadAndWorkedInWords(t *testing.T) {
	p := player(t, `local function add(kind, name, y, text)
			local o = ParaUI.CreateUIObject(kind, name, "_lt", 0, y, 100, 20) o:AttachToRoot()
			if text then o.text = text end return o
		end
		local function tell() say(msg.event, msg.text) end
		add("button", "go", 30, "Ready").onclick = tell
		add("text", "", 0, "Score 3") add("text", "", 10, "Secret").visible = false
		local box, list = add("editbox", "name", 60), add("list", "teams", 90)
		box.maxlength = 3 box.onsubmit = tell list:SetItems{"red", "blue"} list.onselect = tell list.onsubmit = tell`).run(1)
	c := p.Controls()
	if len(c) != 4 || c[0].Text != "Score 3" || c[1].Kind != ui.Button || c[2].Name != "name" || len(c[3].Items) != 2 {
		t.Fatalf("got %+v", c)
	}
	p.Press(c[1])
	p.Fill(c[2], "Ёжик")
	p.Choose(c[3], 1)
	p.Choose(c[3], 1)
	p.run(1).want("onclick Ready", "onsubmit Ёжи", "onselect blue", "onsubmit blue")
}
