package stage

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/stage/saved"
	"paranode/npl"
	"paranode/world"
)

// actionFiles are a walk of 4 m in a second, the same with a quarter turn, and one with no moves.
var actionFiles = []string{
	"line.action", "timer,xpos,ypos,zpos,yrot\n0,10,0,0,0\n40,14,0,0,0\n",
	"corner.action", "timer,xpos,ypos,zpos,yrot\n0,10,0,0,0\n40,14,0,0,90\n",
	"mime.action", "timer,animation,say,text,red,xscale,transparency,hp,mood\n0,wave,Hi,Mime,1,1,0,9,true\n20,,,,,,,,calm\n40,,,,0,2,0.5,5\n",
}

const actionPrelude = `local hero = man("hero", 0, 5) me:SetPosition(0, 0, 50) _G.hero = hero ` +
	`function ended(m) say(m.reason, m.time, hero:GetPosition()) end `

func acting(t testing.TB, main string) *draft {
	t.Helper()
	return drafted(t, actionPrelude+main, actionFiles...)
}

func (p *play) ticksOf(count int) *play {
	for range count {
		p.tick(world.Input{})
	}
	return p
}

func TestThePapersSampleReplaysExactly(t *testing.T) {
	table := "TIMER\tXROT\tYROT\tZROT\tYPOS\n"
	for i := range 7 {
		table += fmt.Sprintf("%d\t0\t0\t%d\t%d\n", 50+i, 15*i, 450+50*i)
	}
	for _, create := range []string{`block("plane", 3, 4, 1, 1, 1)`, `man("plane", 3, 4)`} {
		p := player(t, `local plane = `+create+` ParaAction.Play(plane, "flip.action", {onend = function(m) say(m.reason) end})
			take = ParaAction.Record(plane, {seconds = 0.15})
			NPL.after(1, function()
				for i = 0, 6 do
					local row = ParaAction.Sample(take:Stop(), i / 40)
					assert(row.xrot == 0 and row.yrot == 0 and row.zrot == 15 * i and row.ypos == 450 + 50 * i, i)
				end
				say(ParaAction.Describe(take:Stop()).ticks)
			end)`, "flip.action", table)
		plane := p.named("plane").object
		for i := range 7 {
			want := mgl64.QuatRotate(mgl64.DegToRad(float64(15*i)), mgl64.Vec3{0, 0, 1})
			if got := plane.Position(); got != (mgl64.Vec3{3, float64(450 + 50*i), 4}) || plane.Rotation().Sub(want).Len() > 1e-15 {
				t.Errorf("at timer %d it is at %v, turned %v", 50+i, got, plane.Rotation())
			}
			p.ticksOf(1)
		}
		p.run(1).want("finished", "7")
	}
}

func TestEachWayOfPlaying(t *testing.T) {
	for _, c := range []struct {
		setup, file, options string
		ticks                int
		want                 string
	}{
		{"", "line", "", 0, "10 0 0 0"},
		{"", "line", "", 10, "11 0 0 0"},
		{"", "line", "speed = 0.25", 10, "10.25 0 0 0"},
		{"", "corner", "speed = 2", 10, "12 0 0 0.79"},
		{"", "line", "from = 0.5", 10, "13 0 0 0"},
		{"", "line", "from = 9", 0, "14 0 0 0"},
		{"", "line", "loop = true", 50, "11 0 0 0"},
		{"", "line", "blend = 0.5", 0, "0 0 5 0"},
		{"", "line", "blend = 0.5", 10, "6 0 2.5 0"},
		{"", "line", "blend = 0.5", 20, "12 0 0 0"},
		{"hero:SetFacing(math.pi / 2)", "line", "relative = true", 20, "0 0 3 1.57"},
		{"", "line", "relative = true, from = 0.5", 10, "1 0 5 0"},
		{"", "corner", "relative = true, loop = true", 60, "4 0 3 2.36"},
		{"", "corner", "relative = true, loop = true, speed = 80", 2, "0 0 5 0"},
		{"ParaTerrain.SetTile(0, 0, function(x) return x / 2 end)", "line", "relative = true, ground = true", 20, "2 1 5 0"},
	} {
		d := acting(t, "")
		d.exec(fmt.Sprintf(`%s ParaAction.Play(hero, "%s.action", {%s})`, c.setup, c.file, c.options)).ticksOf(c.ticks)
		if d.exec(`local x, y, z = hero:GetPosition() say(x, y, z, hero:GetFacing())`); strings.Join(d.lines, "\n") != c.want {
			t.Errorf("%s {%s} after %d ticks: got %q, want %s", c.file, c.options, c.ticks, d.lines, c.want)
		}
	}
}

func TestAnActionEndsOnceWithItsReason(t *testing.T) {
	d := acting(t, "")
	bytes := d.run(1).scene.Bytes()
	const play = `ParaAction.Play(hero, "line.action", {onend = ended}) `
	d.exec(play).finish().want("finished 1 14 0 0")
	d.exec(play).ticksOf(10).exec(`say(ParaAction.GetPlaying(hero).time, ParaAction.Stop(hero), ParaAction.Stop(hero))`).want("0.25 true false", "stopped 0.25 11 0 0")
	d.exec(play+play).finish().want("interrupted 0 10 0 0", "finished 1 14 0 0")
	d.exec(`ParaAction.Play(hero, "none.action", {onend = function(m) say(m.reason, m.error) end})`).
		want(`asset "none.action": there is no such file`, `failed asset "none.action": there is no such file`)
	d.exec(`hero:WalkTo(14, 0, 3)`).finish()
	if d.says("hero:GetPosition()", "14 0 3").forgetReplacedReels(); d.scene.Bytes() != bytes {
		t.Errorf("the scene had %d bytes, and has %d", bytes, d.scene.Bytes())
	}
	d.exec(`ParaAction.Play(hero, "line.action", {onend = function(m) say(m.reason) end}) ParaScene.Delete(hero)`).finish().want("stopped")
}

func TestAPlayedCharacterWalksAndTouches(t *testing.T) {
	d := acting(t, `local gate = block("gate", 13, 0, 0.2, 2, 2) gate:SetTrigger(true) gate.oncollision = function() say("gate") end
		hero:SetController("wander")`)
	d.exec(`ParaAction.Play(hero, "line.action")`).ticksOf(20)
	if d.says("hero:IsGhost(), hero:IsWalking(), hero:GetVelocity()", "false true 4 0 0"); d.shown()[1].Tread.Pace < 3 {
		t.Errorf("its tread is %+v", d.shown()[1].Tread)
	}
	d.ticksOf(20).want("gate")
}

func TestLooksAndFieldsArePlayed(t *testing.T) {
	d := acting(t, `hero.onfield = function(m) if m.field == "mood" then say(m.value) end end`)
	d.exec(`ParaAction.Play(hero, "mime.action") hero:WalkTo(2, 0, 5)`).ticksOf(20).want("true", "calm")
	d.says(`hero:GetField("hp"), hero:GetHeadOnText(), (hero:GetScale()), hero:GetTransparency(), (hero:GetColor())`, "7 Mime 1.5 0.25 0.5")
	hero := d.named("hero").object
	if e := hero.Effects(); e.Animation.Clip != "wave" || e.Bubble != "Hi" {
		t.Errorf("it has %+v", e)
	}
	if d.run(4); hero.Effects().Animation.Clip != "" || hero.Effects().Bubble != "" || hero.Position()[0] != 2 {
		t.Errorf("at the end it is at %v with %+v", hero.Position(), hero.Effects())
	}
}

func TestWhatIsRecordedIsWhatIsPlayed(t *testing.T) {
	d := acting(t, `dog = man("dog", 9, 9) kite = block("kite", 20, 20, 1, 1, 1)`)
	d.run(1).exec(`take = ParaAction.Record({hero = hero, dog = dog, flyer = kite}, {fields = {"hp"}})
		hero:WalkTo(6, 0, -3) dog:WalkTo(0, 0, 12) hero:Jump()
		ParaAction.Play(kite, "timer,xrot,yrot,zrot\n0,0,0,0\n120,500,-900,360")
		NPL.after(1, function() hero:SetField("hp", 0.1 + 0.2) hero:Say("Ouch", 1) hero:PlayAnimation("attack", {loop = false, speed = 2}) end)`)
	type state struct {
		motion       world.Motion
		clip, bubble string
		hp           string
	}
	watch := func() (states []state) {
		for range 120 {
			d.ticksOf(1)
			for _, name := range []string{"hero", "dog", "kite"} {
				o := d.named(name).object
				states = append(states, state{o.Motion(), o.Effects().Animation.Clip, o.Effects().Bubble, string(d.fieldOf(d.named(name), "hp"))})
			}
		}
		return states
	}
	lived := watch()
	d.exec(`local film = take:Stop() hero:SetField("hp", nil) hero:StopAnimation() say(take:GetTime(), take:IsRecording())
		ParaStore.Set("film", film) film = ParaStore.Get("film")
		ParaAction.Play(hero, film) ParaAction.Play(dog, ParaAction.ToText(film)) ParaAction.Play(kite, film, {actor = "flyer"})`).want("3 false")
	for i, got := range watch() {
		want := lived[i]
		if i/3 == 39 { // a script's change after a tick is in the next sample
			want.clip, want.bubble, want.hp = "", "", ""
		}
		if got.motion.Position.Sub(want.motion.Position).Len() > 0.001 || math.Abs(got.motion.Rotation.Dot(want.motion.Rotation)) < 1-1e-6 ||
			got.clip != want.clip || got.bubble != want.bubble || got.hp != want.hp || got.motion.Falling != want.motion.Falling && i/3 < 119 {
			t.Fatalf("tick %d of actor %d: got %+v, want %+v", i/3+1, i%3, got, want)
		}
	}
}

func TestATakeCountsTicksThatARunSkips(t *testing.T) {
	d := acting(t, "")
	d.exec(`take = ParaAction.Record(hero, {seconds = 60})`).Idle(400)
	d.says("take:GetTime()", "10").Idle(1 << 40)
	d.says("take:GetTime(), take:IsRecording()", "60 false")
}

func TestBadActionsAndArgumentsAreNamed(t *testing.T) {
	d := acting(t, "")
	for code, want := range map[string]string{
		`ParaAction.Play(hero, "timer,xpos\n0,far")`:                      `bad action: line 2: xpos: it must be a number, not "far"`,
		`ParaAction.Play(hero, "timer,a.xpos\n0,1", {actor = "b"})`:       `no actor "b": it has "a"`,
		`ParaAction.Play(hero, ParaAction.Record(hero):Stop():sub(1,-2))`: "damaged or cut short",
		`ParaAction.Play(hero, "line.action", {speed = -1})`:              "options.speed must be from 0 to 100",
		`ParaAction.Record(hero, {fields = {"xpos"}})`:                    "a standard track has that name",
		`ParaAction.Record(hero, {tracks = {}})`:                          "it has no tracks",
		`for i = 1, 65 do ParaAction.Record(hero) end`:                    "64 takes are recording",
		`ParaAction.Changes("timer,xpos\n0,0\n70000,70000", "xpos")`:      "xpos changes over 65536 times",
		`ParaStore.Offer("../a.lua", "")`:                                 "name cannot be",
		`ParaStore.Offer("a.sh", "")`:                                     "name cannot be",
		`ParaStore.Offer("a.txt", "\27[2J")`:                              "plain text",
		`ParaStore.Offer("a.action", "MZ")`:                               "neither a packed action",
	} {
		d = acting(t, "")
		d.exec(code).wantFault(want)
	}
	d.lines = nil
	d.says(`ParaAction.Describe({}), (ParaAction.Describe("junk"))`, "nil nil")
	tightly := startWith(t, files{"main.npl": `while true do ParaAction.Describe("timer,a\n0,0\n3000000,1") end`}, Config{}, npl.Limits{Instructions: 1_000_000})
	tightly.wantFault("instruction limit")
}

func TestLoadGivesThePackedForm(t *testing.T) {
	acting(t, "").exec(`ParaAction.Load("line.action", function(m) say(m.path, ParaAction.Sample(m.action, 0.5).xpos, m.action:byte()) end)`).
		finish().want("line.action 12 137")
}

func TestChangesAreListedAcrossParts(t *testing.T) {
	acting(t, "").exec(`local action = "timer,a.say,b.say\n0,x\n20,,Hi\n600,,nil\n1200,,true\n"
		for _, change in ipairs(ParaAction.Changes(action, "say", "b")) do say(change.time, change.value) end
		say(#ParaAction.Changes(action, "say"), #ParaAction.Changes(action, "xpos"))`).want("0.5 Hi", "15 nil", "30 true", "1 0")
}

func TestGhostsOfPlayedObjectsMoveSmoothly(t *testing.T) {
	w := hostWorld(t, `hero = man("hero", 10, 0) hero:SetGlobal(true) cart = block("cart", 10, 9, 1, 1, 1) cart:SetGlobal(true)`)
	ann := w.join("ann", -5, "")
	w.host.exec(`for _, o in ipairs{hero, cart} do ParaAction.Play(o, "timer,xpos\n0,0\n40,3\n", {relative = true, loop = true}) end`)
	w.run(1)
	for _, name := range []string{"hero", "cart"} {
		for range 100 {
			from := ann.named(name).object.Position()
			if w.tick(); math.Abs(ann.named(name).object.Position().Sub(from).Len()-3.0/40) > 0.02 {
				t.Fatalf("the ghost of %s went from %v to %v in a tick", name, from, ann.named(name).object.Position())
			}
		}
	}
	ann.exec(`say(ParaScene.GetObject("hero"):IsWalking(), why(ParaAction.Play, ParaScene.GetObject("hero"), "a.action"):match("is a ghost"))`).want("true is a ghost")
	w.host.exec(`hero:Lend("ann") say(ParaAction.GetPlaying(hero), hero:IsGhost())`).want("nil true")
}

func TestATopLevelsActionFollowsTheRulesOfAReload(t *testing.T) {
	d := acting(t, `ParaAction.Play(hero, "line.action", {onend = function() say("old") end})`)
	d.ticksOf(10)
	d.edit(`"old"`, `"new"`).says("hero:GetPosition()", "11 0 0").finish().want("new")
	d.edit().says("ParaAction.GetPlaying(hero)", "nil")
	d.edit(`{onend = function() say("new") end}`, "{loop = true}").ticksOf(10)
	recut := d.edited("line.action", "14", "18")
	if err := d.cfg.Gallery.Switch(recut, func() error { return d.try(recut) }); err != nil {
		t.Fatal(err)
	}
	d.ticksOf(10)
	d.says("hero:GetPosition()", "14 0 0")
	d.edit(`ParaAction.Play(hero, "line.action", {loop = true})`, "").says("ParaAction.GetPlaying(hero)", "nil")
}

func TestPlayingSurvivesARestart(t *testing.T) {
	forHosts, _, _ := strings.Cut(actionPrelude, "me:")
	w := lasting(t, forHosts+`_G.hero = hero function ended(m) say(m.reason, hero:GetPosition()) end
		guard = man("guard", 0, 20) ParaAction.Play(guard, "corner.action", {relative = true, loop = true})`, actionFiles...)
	w.host.exec(`ParaAction.Play(hero, "timer,xpos\n0,0\n80,8\n", {onend = ended, relative = true})`)
	w.run(0.5)
	w.checkpoint()
	w.run(0.5)
	w.restart().run(0.5)
	w.host.exec(`say(hero:GetPosition()) say(guard:GetPosition())`).want("6 0 5", "4 0 18")
	if w.run(0.5); len(w.notices) > 0 {
		t.Error(w.notices)
	}
	w.host.want("finished 8 0 5")
	w.restart().host.exec(`say(ParaAction.GetPlaying(hero))`).want("nil")
}

func TestACheckpointOfVersion1HasAnActionUnderTheseKeys(t *testing.T) {
	stored, err := cbor.Marshal([]parts{
		{1: []byte("a.action"), 2: parts{1: "hero", 2: true, 3: true, 4: true, 5: 2, 6: 8}, 3: true},
		{1: 1.5, 2: 7, 3: parts{1: []int{1, 2, 3}, 2: []int{4, 5, 6}, 3: 0.5}, 4: []int{7, 8, 9}, 5: []int{0, 0, 0, 1}},
	})
	type record struct {
		_      struct{} `cbor:",toarray"`
		Action saved.Action
		At     saved.Progress
	}
	var got record
	want := record{
		Action: saved.Action{Source: []byte("a.action"), Manner: saved.Manner{Actor: "hero", Relative: true, Ground: true, Loop: true, Speed: 2, Blend: 8}, Planned: true},
		At: saved.Progress{
			At: 1.5, Ticks: 7, Gap: mgl64.Vec3{7, 8, 9}, Turned: [4]float64{3: 1},
			Placement: saved.Placement{Pivot: mgl64.Vec3{1, 2, 3}, Anchor: mgl64.Vec3{4, 5, 6}, Turn: 0.5},
		},
	}
	if err = errors.Join(err, cbor.Unmarshal(stored, &got)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheAuthorDrivesTheTraineeWhileOthersPlay(t *testing.T) {
	d := acting(t, `dog = man("dog", 9, 9) hero:SetController("wander") hero:SetSpeed(2)
		ParaAction.ontrain = function(m) say(m.name) hero:SetPosition(1, 0, 1) ParaAction.Play(dog, "line.action") ParaAction.Play(hero, "line.action") end
		ParaAction.oncut = function(m) local a, b = ParaAction.Sample(m.action, 0), ParaAction.Sample(m.action, 1) say(m.path, a.xpos, b.xpos, b.hp) end`)
	d.exec(`hero:SetField("hp", 3)`)
	if name, driven, err := d.Train("HE", []string{"hp"}); name != "hero" || !driven || err != nil {
		t.Fatal(name, driven, err)
	}
	for d.respond(); d.actions.training.take.length < 41; {
		d.tick(world.Input{Forward: 1})
	}
	if _, err := d.Cut(); err != nil {
		t.Fatal(err)
	}
	d.Kept("hero.action")
	d.respond()
	d.want("hero", "hero.action 1 3 3")
	d.says("(dog:GetPosition()), #hero:GetControllers(), me:GetTransparency(), me:GetPosition()", "14 1 0 0 0 50")
	if _, err := d.Cut(); err == nil {
		t.Error("a take that has been kept is cut again")
	}
}
