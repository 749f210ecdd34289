package stage

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/encore"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

const (
	// maxVoices play at once. One more ends the oldest, a loop only if all are.
	maxVoices = 256
	// A short sound that is played once and arrives over lateSeconds late is left
	// out, and one that has ended is listed for that long, for a window that was slow.
	lateSeconds = 1.0
	// A sound under shortSeconds marks a moment. A longer one is music or speech,
	// which is better late than never.
	shortSeconds      = 3.0
	defaultVoiceRange = 40.0
	voiceBytes        = 200
)

// voice is a sound that a script has started.
type voice struct {
	world.Voice
	asset *gallery.Asset // nil on a stage that nobody hears
	// from is what it goes about with, if anything.
	from    *thing
	stopped bool
	// sharedOn is the thing in whose description a script put it, if any.
	sharedOn *thing
	// tuned says that an activation has set its volume.
	tuned bool
	// broken says that its sound was missing or would not do. A loop waits for a release that mends it.
	broken bool
}

// voices are those that have not been stopped, oldest first.
type voices struct {
	list    []*voice
	lastID  uint64
	encores encore.Set[*voice]
}

var mediaAssets = api{"LoadSound": func(c call) int { return c.loadAsset(gallery.Sound) }}

var paraAudio = api{
	"Play": func(c call) int { return c.play(nil, 1) },
	"StopAll": once(action(func(c call) {
		for _, v := range c.voices.list {
			v.stop()
		}
		c.group.Charge(c.L, int64(len(c.sharing.sounding)), 0)
		c.stopSharedSounds()
	})),
}

var voiceMethods = api{
	"Stop": action(func(c call) {
		c.voice().stop()
		c.retune(c.voice(), true)
	}),
	"SetVolume": action(func(c call) {
		c.tune(c.voice(), c.arg(2, "volume").shade())
	}),
	"IsPlaying": func(c call) int {
		v := c.voice()
		return c.truth(!v.stopped && !v.broken && (v.Loop || v.Sound == nil || c.scene.Time() < v.end()))
	},
}

var voiceFields = api{"__tostring": func(c call) int { return c.results(lua.LString("sound")) }}

func (c call) voice() *voice {
	v, ok := c.arg(1, "self").userdata().(*voice)
	if !ok {
		c.fail("self is not a playing sound: call it with a colon, as in sound:%s()", c.name)
	}
	return v
}

// Held is for the group's census of its memory.
func (*voice) Held(func(lua.LValue)) int64 { return voiceBytes }

func (v *voice) end() float64 { return v.Start + v.Sound.Seconds()/v.Pitch }

func (v *voice) stop() {
	v.asset.Release()
	v.asset, v.Sound, v.from, v.stopped = nil, nil, nil, true
}

// play takes (sound, options) from argument n.
func (c call) play(from *thing, n int) int {
	names := []string{"loop", "volume", "pitch", "range"}
	if from == nil {
		names = append(names, "at")
	}
	path, options := c.arg(n, "sound").asset(gallery.Sound), c.arg(n+1, "options").options(names...)
	if path == "" {
		c.arg(n, "sound").mustBe("a path or a loaded sound")
	}
	v := &voice{from: from, Voice: world.Voice{
		Start: c.scene.Time(), Loop: options.field("loop").flag(false),
		Volume: options.field("volume").numberOr(1, valid.Span{0, 1}), Pitch: options.field("pitch").numberOr(1, valid.Span{valid.MinPitch, valid.MaxPitch}),
	}}
	reach := options.field("range").numberOr(defaultVoiceRange, valid.Span{valid.MinVoiceRange, world.MaxSize})
	if at := options.field("at"); !at.absent() {
		v.Position, v.Range = at.place(), reach
	} else if from != nil {
		v.Position, v.Range = from.object.Position(), reach
	}
	c.group.Charge(c.L, createCost+int64(len(c.voices.list)), voiceBytes)
	if file, _ := c.loading(); file != "" {
		v = c.playAgain(v, path)
	} else if !c.resumeSound(v, path) { // a tile's neuron and a behaviour run again too
		c.startVoice(v, path)
	}
	return c.results(&lua.LUserData{Value: v, Metatable: c.voiceType})
}

func (c call) tune(v *voice, volume float64) {
	if file, again := c.loading(); !again || !v.tuned {
		v.Volume, v.tuned = volume, file == ""
		c.retune(v, false)
	}
}

func (c call) startVoice(v *voice, path string) {
	asset, err := c.hold(gallery.Sound, path)
	c.must(err)
	if v.from != nil {
		c.shareSound(v.from, path, v)
	}
	if v.asset, v.stopped = asset, asset == nil; !v.stopped {
		asset.Want(0)
		c.voices.add(v)
		v.keepUp(c.scene.Time())
	}
}

func (all *voices) add(v *voice) {
	if all.prune(); len(all.list) == maxVoices {
		all.list[max(0, slices.IndexFunc(all.list, func(old *voice) bool { return !old.Loop }))].stop()
		all.prune()
	}
	all.lastID++
	v.ID, all.list = all.lastID, append(all.list, v)
}

func (all *voices) prune() {
	all.list = slices.DeleteFunc(all.list, func(v *voice) bool { return v.stopped })
}

// keepUp starts a voice whose sound has arrived, moves it with its object, and
// stops it when it is over. One that is played once outlasts its object.
func (v *voice) keepUp(now float64) {
	if v.stopped {
		return
	}
	if v.from != nil && v.from.valid() {
		v.Position = v.from.object.Position()
	} else if v.from != nil && v.Loop {
		v.stop()
		return
	}
	sound, arrived := v.asset.Sound()
	late := v.Sound == nil && !v.Loop && now > v.Start+lateSeconds
	if v.broken = arrived && sound == nil; v.broken && !v.Loop || sound != nil && late && sound.Seconds()/v.Pitch < shortSeconds {
		v.stop()
		return
	}
	if v.Sound == nil && sound != nil {
		v.Start = now
	}
	if v.Sound = sound; sound != nil && !v.Loop && now > v.end()+lateSeconds {
		v.stop()
	}
}

func (s *Stage) tendVoices() {
	for _, v := range s.voices.list {
		v.keepUp(s.scene.Time())
	}
	s.voices.prune()
}

// audible lists the voices that have their sounds.
func (s *Stage) audible() (list []world.Voice) {
	for _, v := range s.voices.list {
		if v.Sound != nil {
			list = append(list, v.Voice)
		}
	}
	return list
}
