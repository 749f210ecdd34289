package stage

import (
	"encoding/binary"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/node/internal/gallery"
	"paranode/world"
)

// beep is a WAV file of that many seconds.
func beep(seconds uint32) string {
	const rate = 8000
	header, _ := binary.Append([]byte("RIFF\xff\xff\xff\x00WAVEfmt "), binary.LittleEndian, []uint32{16, 1<<16 | 1, rate, rate, 8<<16 | 1})
	header = binary.LittleEndian.AppendUint32(append(header, "data"...), seconds*rate)
	return string(append(header, make([]byte, seconds*rate)...))
}

func TestEffectsReachTheSnapshotAndABubbleGoes(t *testing.T) {
	p := player(t, `
		me:SetTransparency(0.25)
		me:SetLight{color = {1, 0.5, 0}, intensity = 2, offset = {0, 1, 0}, cone = 0.5, direction = {0, -3, 0}}
		me:SetParticles{burst = 5, color = {1, 0, 0}, endsize = 2, texture = "spark.png"}
		me:Say("Hello", 3)
		ParaScene.SetSky{sun = {0, 1, 1}, clouds = 0}  ParaScene.SetFog(90)  ParaScene.SetGroundVisible(false)
		NPL.after(4, function() me:SetLight(nil)  me:SetParticles(nil)  ParaScene.SetSky(nil) end)`, "spark.png", heightMap([]uint16{1}))
	e, seen := *p.shown()[0].Effects, p.Snapshot()
	light := model.Light{Position: [3]float64{0, 1, 0}, Color: [3]float32{2, 0.5, 0}, Range: 10, Direction: [3]float64{0, -1, 0}, Cone: 0.5}
	if m := e.Emitter; e.Transparency != 0.25 || e.Light != light || e.Bubble != "Hello" ||
		m.Burst != 5 || m.Rate != 0 || m.Size != [2]float64{0.3, 2} || m.Color != [2][4]float32{{1, 0, 0, 1}, {1, 0, 0, 0}} || m.Texture == nil {
		t.Errorf("the effects are %+v", e)
	}
	if seen.Sky.Sun != (mgl64.Vec3{0, 1, 1}) || seen.Sky.Clouds != 0 || seen.Sight != 90 || !seen.Ground.Hidden || !seen.Lively {
		t.Errorf("the snapshot is %+v", seen)
	}
	if bubble := p.run(2).shown()[0].Effects.Bubble; bubble != "Hello" {
		t.Errorf("after 2 s the bubble says %q", bubble)
	}
	if e = *p.run(3).want().shown()[0].Effects; e.Bubble != "" || e.Light.Range != 0 || e.Emitter != (world.Emitter{}) || *p.Snapshot().Sky != world.DefaultSky() {
		t.Errorf("then they are %+v", e)
	}
}

func TestAskingForTheLoopThatIsPlayingDoesNotRestartIt(t *testing.T) {
	p := player(t, `
		me.onframemove = function() me:PlayAnimation(flip and "SIT" or "sit")  flip = not flip end
		NPL.after(2, function() me.onframemove = nil  me:PlayAnimation("wave", {loop = false, speed = 2, fade = 0.5}) end)
		for _, clip in ipairs(me:GetAnimations()) do if clip.name == "wave" then print(clip.seconds > 0) end end`)
	e := p.run(3).want("true").shown()[0].Effects
	if e.Former != (world.Animation{Clip: "sit", Start: 0.025, Speed: 1}) || e.Animation != (world.Animation{Clip: "wave", Start: 2, Speed: 2, Once: true}) || e.Fade != 0.5 {
		t.Errorf("the effects are %+v", e)
	}
}

func TestASoundGoesWithItsObjectAndEnds(t *testing.T) {
	p := player(t, `
		local bee = man("bee", 5, 0)
		local hum = bee:PlaySound(ParaAsset.LoadSound("hum", "a.wav"), {loop = true, range = 9})
		local chime = ParaAudio.Play("a.wav", {pitch = 0.5, volume = 0.25})
		ParaAudio.Play("lost.wav")
		bee:MoveTo(4, 0, 0)
		NPL.after(1.5, function() print(chime:IsPlaying(), hum:IsPlaying()) end)
		NPL.after(2.5, function() print(chime:IsPlaying())  ParaScene.Delete(bee) end)`, "a.wav", beep(1))
	voices := p.run(2).Snapshot().Voices
	if len(voices) != 2 || voices[0].Position != (mgl64.Vec3{9, 0, 0}) || voices[0].Range != 9 || voices[1].Range != 0 || voices[1].Volume != 0.25 {
		t.Errorf("the voices are %+v", voices)
	}
	p.run(2).want(`asset "lost.wav": there is no such file: add it or correct the path`, "true true", "false")
	if voices, held := p.Snapshot().Voices, p.cfg.Gallery.Stats(); len(voices) > 0 || held.Assets-held.Unused != 1 {
		t.Errorf("then they are %+v, with %+v", voices, held)
	}
}

func TestTooManySoundsEndTheOldestButNotTheMusic(t *testing.T) {
	p := player(t, `ParaAudio.Play("a.wav", {loop = true})  for i = 1, 300 do ParaAudio.Play("a.wav") end`, "a.wav", beep(1))
	if voices := p.want().Snapshot().Voices; len(voices) != maxVoices || !voices[0].Loop || voices[maxVoices-1].ID != 301 {
		t.Errorf("there are %d voices", len(voices))
	}
}

func TestABadEffectNamesItsArgument(t *testing.T) {
	for code, want := range map[string]string{
		`me:SetTransparency(0/0)`:                 "transparency must be",
		`me:SetLight{range = -1}`:                 "light.range must be",
		`me:SetLight{direction = {0, 0, 0}}`:      "light.direction must not be zero",
		`me:SetParticles{colour = {1, 1, 1}}`:     `no field "colour"`,
		`me:SetParticles{velocity = {0, 1e9, 0}}`: "options.velocity must be within",
		`me:PlayAnimation("a", {loop = 1})`:       "options.loop must be true or false",
		`me:Say({})`:                              "text must be a string",
		`me:PlaySound(nil)`:                       "sound must be a path",
		`ParaAudio.Play("a.wav", {volume = 2})`:   "options.volume must be",
		`ParaScene.SetSky{zenith = {1, 1}}`:       "options.zenith[3] must be",
		`ParaScene.SetFog(0)`:                     "distance must be",
	} {
		p := player(t, code)
		if p.wantFault(want); p.shown()[0].Effects != nil || p.Snapshot().Sky != nil {
			t.Errorf("%s changed the scene", code)
		}
	}
}

func TestTheNearestModelsAreFetchedFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := slowFiles{files{}, make(chan struct{})}
		for _, name := range "abcdefghijkl" {
			slow.files[string(name)+".gltf"] = platform(1)
		}
		shelf := gallery.New(gallery.Config{Files: slow, Background: true})
		defer shelf.Close()
		p := start(t, files{"main.npl": prelude + `for i = 1, 12 do
			put(ParaScene.CreateMeshPhysicsObject("", string.char(96 + i) .. ".gltf"), 130 - 10 * i, 0, 0) end`}, Config{Player: true, Gallery: shelf})
		synctest.Wait()
		p.tick(world.Input{})
		var order []world.ID
		for range 12 {
			slow.let <- struct{}{}
			synctest.Wait()
			for _, v := range p.shown()[1:] {
				if v.Model != nil && !slices.Contains(order, v.ID) {
					order = append(order, v.ID)
				}
			}
		}
		// The first few were under way before their places were known.
		if rest := order[4:]; len(rest) != 8 || !slices.IsSortedFunc(rest, func(a, b world.ID) int { return int(b) - int(a) }) {
			t.Errorf("they came in the order %v", order)
		}
	})
}

func TestAnEmitterGoesWithItsLastParticle(t *testing.T) {
	for _, code := range []string{
		`o:SetParticles{burst = 5, life = 3, texture = "a.png"}`,
		`o:SetParticles{seconds = 2, texture = "a.png"}`,
		`o:SetParticles{texture = "a.png"}  NPL.after(2, function() o:SetParticles(nil) end)`,
	} {
		p := start(t, files{"a.png": heightMap([]uint16{1}), "main.npl": prelude + `
			local o = block("", 3, 0)  o:Say("hi", 1) ` + code}, Config{Player: true})
		if e := p.run(2).shown()[1].Effects; e == nil || e.Emitter.Texture == nil || e.Bubble != "" {
			t.Errorf("%s: after 2 s the effects are %+v", code, e)
		}
		if e := p.run(2).want().shown()[1].Effects; e != nil || p.cfg.Gallery.Stats().Unused != 1 {
			t.Errorf("%s: after 4 s they are %+v, with %+v", code, e, p.cfg.Gallery.Stats())
		}
	}
}

func TestALongSoundStartsLateAndAShortOneIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := slowFiles{files{"short.wav": beep(1), "long.wav": beep(3)}, make(chan struct{})}
		p := start(t, files{"main.npl": `ParaAudio.Play("short.wav")  ParaAudio.Play("long.wav")`},
			Config{Player: true, Gallery: gallery.New(gallery.Config{Files: slow, Background: true})})
		p.run(5)
		close(slow.let)
		synctest.Wait()
		p.tick(world.Input{})
		if voices := p.Snapshot().Voices; len(voices) != 1 || voices[0].ID != 2 || voices[0].Start != 5.025 {
			t.Errorf("the voices are %+v", voices)
		}
	})
}
