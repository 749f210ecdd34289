package stage

import (
	"math"
	"slices"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/form"
	"paranode/world"
)

// sharedSound is one of a thing's description, with its voice unless it is not played here.
type sharedSound struct {
	form.Sound
	voice *voice
}

// shareSound adds a voice that a script has started to its thing's description. A
// host keeps a loop for a thing that is not global yet.
func (s *Stage) shareSound(t *thing, path string, v *voice) {
	e := t.shared()
	if e == nil && v.Loop && !s.cfg.Player {
		e, _ = s.share(t) // a full scene is no reason to refuse a sound
	}
	if e == nil {
		return
	}
	serial := uint32(1)
	if len(e.sounds) > 0 {
		if serial += e.sounds[len(e.sounds)-1].Serial; serial == 0 {
			e.sounds, serial = nil, 1
		}
	}
	if len(e.sounds) == form.MaxSounds {
		oldest := max(0, slices.IndexFunc(e.sounds, func(old sharedSound) bool { return !old.Loop }))
		e.sounds = slices.Delete(e.sounds, oldest, oldest+1)
	}
	sound := form.Sound{Serial: serial, Path: path, Start: s.onWorldClock(v.Start), Volume: v.Volume, Pitch: v.Pitch, Range: v.Range, Loop: v.Loop}
	e.sounds = append(e.sounds, sharedSound{sound, v})
	v.sharedOn, s.sharing.sounding[t] = t, struct{}{}
}

// retune passes on a script's change of a voice's volume, or its stopping.
func (s *Stage) retune(v *voice, stop bool) {
	e := v.sharedOn.shared()
	if e == nil || !s.owns(v.sharedOn) {
		return
	}
	at := slices.IndexFunc(e.sounds, func(sound sharedSound) bool { return sound.voice == v })
	if at < 0 {
		return
	}
	if e.sounds[at].Volume = v.Volume; stop {
		e.sounds = slices.Delete(e.sounds, at, at+1)
	}
	s.restyled(v.sharedOn)
}

// stopSharedSounds ends those of all that this group owns.
func (s *Stage) stopSharedSounds() {
	for t := range s.sharing.sounding {
		if s.owns(t) {
			t.shared().sounds = nil
			s.restyled(t) // publish puts them in order
			delete(s.sharing.sounding, t)
		}
	}
}

// takeSounds starts those that are new, and stops those that are no longer listed.
func (s *Stage) takeSounds(t *thing, sounds []form.Sound) {
	e := t.shared()
	if e == nil {
		return
	}
	for _, old := range e.sounds {
		if old.voice != nil && !slices.ContainsFunc(sounds, old.Is) {
			old.voice.stop()
		}
	}
	var now []sharedSound
	for _, sound := range sounds {
		var v *voice
		if at := slices.IndexFunc(e.sounds, func(old sharedSound) bool { return old.Is(sound) }); at < 0 {
			v = s.startSound(t, sound)
		} else if v = e.sounds[at].voice; v != nil {
			v.Volume = sound.Volume
		}
		now = append(now, sharedSound{sound, v})
	}
	e.sounds = now
}

// startSound leaves out one that is played once and began a while ago.
func (s *Stage) startSound(t *thing, sound form.Sound) *voice {
	now := s.scene.Time()
	if !sound.Loop && math.Abs(now-s.onSceneClock(sound.Start, world.MaxSeconds)) > lateSeconds {
		return nil
	}
	asset, _ := s.hold(gallery.Sound, sound.Path) // a full gallery leaves it unheard
	if asset == nil {
		return nil
	}
	v := &voice{asset: asset, from: t, Voice: world.Voice{
		Start: now, Loop: sound.Loop, Volume: sound.Volume, Pitch: sound.Pitch, Position: t.object.Position(), Range: sound.Range,
	}}
	asset.Want(0)
	s.voices.add(v)
	v.keepUp(now)
	return v
}
