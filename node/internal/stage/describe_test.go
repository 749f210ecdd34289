package stage

import (
	"encoding/hex"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

const adorned = `
	o = global(block("o", 5, 5, 1, 2, 3))
	o:SetTexture("spark.png") o:SetCollider("mesh", "deck.gltf") o:SetTrigger(true) o:SetScale(1, 2, 3) o:SetColor(0.5, 0.25, 1)
	o:SetHeadOnText("text") o:SetTransparency(0.5) o:SetLight{range = 5, cone = 1} o:Say("hello", 20)
	o:SetParticles{texture = "spark.png", seconds = 30} o:PlayAnimation("wave")
	hum = o:PlaySound("beep.wav", {loop = true}) o:PlaySound("beep.wav") `

func TestALateJoinerSeesAllOfAnObjectInTheRightPhase(t *testing.T) {
	w := hostWorld(t, "")
	w.run(2)
	w.host.exec(adorned)
	w.run(10)
	ann := w.join("ann", 0, "")
	made, ghost := w.host.descriptionOf(w.host.named("o")), ann.descriptionOf(ann.named("o"))
	if a, b := made.Encode(), ghost.Encode(); string(a) != string(b) {
		t.Errorf("the host has\n%+v\nand ann\n%+v", made, ghost)
	}
	ann.exec(`local o = get("o") say(o:GetCollider(), o:IsTrigger(), o:GetScale())`).want("mesh true 1 2 3")
	there, here := w.host.named("o").object.Effects(), ann.named("o").object.Effects()
	behind := w.host.scene.Time() - ann.scene.Time()
	for _, times := range [][2]float64{{there.Animation.Start, here.Animation.Start}, {there.Hushed, here.Hushed}, {there.Emitter.Stop, here.Emitter.Stop}} {
		if math.Abs(times[0]-behind-times[1]) > 0.06 {
			t.Errorf("%g on the host is %g for ann, whose clock is %g behind", times[0], times[1], behind)
		}
	}
	if voices := ann.Snapshot().Voices; len(voices) != 1 || !voices[0].Loop || here.Emitter.Texture == nil {
		t.Errorf("ann hears %v", voices)
	}
}

func TestSoundsPlayedOnAGlobalObjectAreHeardOnce(t *testing.T) {
	w := hostWorld(t, `o = block("o", 5, 5) hum = o:PlaySound("beep.wav", {loop = true}) o:SetGlobal(true)`)
	ann := w.join("ann", 0, "")
	for _, step := range []struct {
		code    string
		volumes []float64
	}{
		{`o:PlaySound("beep.wav", {volume = 0.25})`, []float64{1, 0.25}},
		{`o:SetColor(0, 0, 0) hum:SetVolume(0.5)`, []float64{0.5, 0.25}},
		{`hum:Stop()`, []float64{0.25}},
		{`ParaAudio.StopAll()`, nil},
	} {
		w.do(w.host, step.code)
		var volumes []float64
		for _, v := range ann.Snapshot().Voices {
			volumes = append(volumes, v.Volume)
		}
		if !reflect.DeepEqual(volumes, step.volumes) {
			t.Errorf("after %s ann hears %v", step.code, volumes)
		}
	}
}

func TestPortalsAndBehavioursTravelWithTheirObjects(t *testing.T) {
	w := hostWorld(t, "")
	w.leave(w.host)
	w.assets["lamp.npl"] = `print(self:IsOwner())`
	w.host = w.add(w.host.member.Self(), `o = global(block("o", 5, 5)) o:SetBehavior("lamp.npl")
		o:SetPortal("para://k51qzi5uqu5dlvj2baxnqndepeb86cbk3ng7n3i46uzyxzyqj2xjonzllnv0v8")`)
	ann := w.join("ann", 0, "")
	if there, here := w.host.named("o"), ann.named("o"); ann.portalOf(here) != w.host.portalOf(there) || ann.portalOf(here) == "" || ann.behaviorOf(here) != "lamp.npl" {
		t.Errorf("ann has %q and %q; the host said %q", ann.portalOf(here), ann.behaviorOf(here), w.host.lines)
	}
	w.host.want("true")
	ann.want("false")
	w.do(w.host, `o:SetBehavior(nil) o:SetPortal(nil)`)
	w.do(ann, `say(get("o"):GetBehavior(), get("o"):GetPortal())`).want("nil nil")
}

// claim has a player say something of its avatar that no script could.
func (w *sharedWorld) claim(p *play, change func(*form.Description)) {
	w.t.Helper()
	d := p.descriptionOf(p.player)
	change(&d)
	if err := p.member.Entities.Reform(replica.Avatar(p.cfg.Owner), replica.Form{Character: true, Look: d.Encode()}); err != nil {
		w.t.Fatal(err)
	}
	w.settle()
}

func TestAnAvatarIsABoundedCharacterWhateverItsPlayerSays(t *testing.T) {
	w := hostWorld(t, "")
	ann, bob := w.join("ann", 0, ""), w.join("bob", 30, "")
	const link = "PARA://elsewhere/a"
	w.claim(bob, func(d *form.Description) {
		d.Essence = form.Essence{
			Name: "flag", Model: link, Kind: world.Solid, Size: uniform(1e6), Radius: 1e6, Scale: uniform(1e6), Gait: form.Gait{Height: 1e6},
			Shape: form.MeshShape, Collider: "deck.gltf", Portal: link, Behavior: "main.npl",
		}
		d.Trim.Texture, d.Trim.Light = link, form.Light{Range: 1000, Color: [3]float32{100, 0, 0}, Direction: [3]float64{1, 0, 0}}
		d.Trim.Emitter = form.Emitter{Rate: 10_000, Life: 60, Size: [2]float64{1e6, 1e6}, Texture: link}
		d.Trim.Sounds = []form.Sound{{Path: link, Volume: 1, Pitch: 1, Range: 1e6, Loop: true}}
	})
	for _, p := range []*play{w.host, ann} {
		avatar := p.avatarOf("bob")
		o, fx := avatar.object, avatar.object.Effects()
		if o.Kind() != world.Character || o.Body().Radius*o.Scale()[0] != form.MaxAvatarRadius || o.Gait().Height*o.Scale()[1] != form.MaxAvatarHeight ||
			avatar.name() != "player:bob" || p.outfitOf(avatar) != (outfit{model: form.AvatarModel}) || p.portalOf(avatar)+p.behaviorOf(avatar) != "" ||
			fx.Light.Range != form.MaxPlayerLightRange || fx.Emitter.Rate != form.MaxPlayerRate || fx.Emitter.Size[0] != 1 || len(p.sprays)+len(p.voices.list) > 0 {
			t.Errorf("%s has %+v", p.cfg.Owner, p.descriptionOf(avatar))
		}
	}
	for model, want := range map[string]string{"deck.gltf": "deck.gltf", "vast.gltf": form.AvatarModel} {
		if w.claim(bob, func(d *form.Description) { d.Essence.Model = model }); ann.outfitOf(ann.avatarOf("bob")).model != want {
			t.Errorf("as %s he is shown as %v", model, ann.outfitOf(ann.avatarOf("bob")))
		}
	}
	for i := range 2 * form.MaxPlayerAssets {
		w.claim(bob, func(d *form.Description) { d.Essence.Model = strconv.Itoa(i) + ".glb" })
	}
	if len(ann.lines) > form.MaxPlayerAssets {
		t.Errorf("he had %d missing files reported", len(ann.lines))
	}
}

func TestAPlayersClaimOfASeatFarAwayIsNotBelieved(t *testing.T) {
	w := hostWorld(t, `global(block("flag", 60, 0))`)
	bob := w.join("bob", 0, "")
	for _, offset := range []mgl64.Vec3{{}, {-60, 0, 0}} {
		w.claim(bob, func(d *form.Description) {
			d.Seat = form.Seating{Group: "server", Serial: 1, Offset: offset, Rotation: [4]float64{3: 1}}
		})
		w.do(w.host, `say(get("player:bob"):GetMount(), get("player:bob"):GetPosition())`).want("nil 0 0 0")
	}
}

func TestABadDescriptionIsRefusedWithOneNotice(t *testing.T) {
	w := hostWorld(t, "")
	bob := w.join("bob", 0, "")
	for want, change := range map[string]func(*form.Description){
		"scale":     func(d *form.Description) { d.Essence.Scale[1] = math.NaN() },
		"kind":      func(d *form.Description) { d.Essence.Kind = 9 },
		"model":     func(d *form.Description) { d.Essence.Model = "../key" },
		"shape":     func(d *form.Description) { d.Essence.Shape = form.BoxShape },
		"speed":     func(d *form.Description) { d.Essence.Gait.Speed = -1 },
		"colour":    func(d *form.Description) { d.Trim.Color[0] = 2 },
		"text":      func(d *form.Description) { d.Trim.Text = strings.Repeat("x", valid.MaxText+1) },
		"light":     func(d *form.Description) { d.Trim.Light.Range = 1 },
		"emitter":   func(d *form.Description) { d.Trim.Emitter.Rate = 5 },
		"animation": func(d *form.Description) { d.Trim.Former.Speed = math.Inf(1) },
		"sound":     func(d *form.Description) { d.Trim.Sounds = []form.Sound{{Path: "a.wav"}} },
		"seat":      func(d *form.Description) { d.Seat.Offset[0] = math.NaN() },
	} {
		w.claim(bob, func(d *form.Description) {
			d.Trim.Transparency = 1
			change(d)
			if _, err := form.Read(d.Encode()); err == nil || !strings.HasSuffix(err.Error(), "bad "+want) {
				t.Errorf("for a bad %s: %v", want, err)
			}
		})
	}
	if len(w.notices) != 1 || !strings.Contains(w.notices[0], "the player bob") || w.host.avatarOf("bob").object.Effects().Transparency != 0 {
		t.Errorf("the notices are %q", w.notices)
	}
}

func TestADescriptionKeepsItsBytesAndSkipsUnknownKeys(t *testing.T) {
	const fixture = "a201a501616f026b6275696c74696e3a626f7803010483f93c00f93c00f93c000983f93c00f93c00f93c0002a20283f93c00f93c00f93c0003626869"
	p := hostWorld(t, `o = global(block("o", 5, 5)) o:SetHeadOnText("hi")`).host
	d := p.descriptionOf(p.named("o"))
	if got := hex.EncodeToString(d.Encode()); got != fixture {
		t.Errorf("it is %s", got)
	}
	later, _ := hex.DecodeString("a3" + fixture[2:] + "1863820102")
	if got, err := form.Read(later); err != nil || !reflect.DeepEqual(got, d) {
		t.Errorf("with a later key it is %+v: %v", got, err)
	}
}

func FuzzDescription(f *testing.F) {
	w := hostWorld(f, adorned+`global(man("m", 9, 9)):AttachTo(o)`)
	w.settle()
	for _, name := range []string{"o", "m"} {
		f.Add(w.host.named(name).shared().look)
	}
	ann := w.join("ann", 0, "")
	ghost := ann.named("o")
	f.Fuzz(func(t *testing.T, look []byte) {
		d, err := form.Read(look)
		if err != nil {
			return
		}
		if ann.changeGhost(ghost, &d, replica.Motion{}) != nil {
			return // the gallery is full
		}
		ann.scene.Step(world.Input{})
		ann.Snapshot()
		again := ann.descriptionOf(ghost)
		if _, err := form.Read(again.Encode()); err != nil {
			t.Errorf("%+v became %+v: %v", d, again, err)
		}
	})
}
