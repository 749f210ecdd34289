package stage

import (
	"math"
	"slices"

	"paranode/node/internal/gallery"
	"paranode/world"
)

// sharedSound is a sound that was played on a thing and has not been stopped.
type sharedSound struct {
	// Serial rises along a thing's list.
	Serial uint32      `cbor:"1,keyasint"`
	Path   string      `cbor:"2,keyasint"`
	Start  worldMillis `cbor:"3,keyasint"`
	Volume float64     `cbor:"4,keyasint"`
	Pitch  float64     `cbor:"5,keyasint"`
	Range  float64     `cbor:"6,keyasint"`
	Loop   bool        `cbor:"7,keyasint,omitzero"`
	// voice is nil for one that is not played here.
	voice *voice
}

func (v sharedSound) is(other sharedSound) bool {
	return v.Serial == other.Serial && v.Start == other.Start && v.Path == other.Path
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
	if len(e.sounds) == maxSharedSounds {
		oldest := max(0, slices.IndexFunc(e.sounds, func(old sharedSound) bool { return !old.Loop }))
		e.sounds = slices.Delete(e.sounds, oldest, oldest+1)
	}
	e.sounds = append(e.sounds, sharedSound{serial, path, s.onWorldClock(v.Start), v.Volume, v.Pitch, v.Range, v.Loop, v})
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
func (s *Stage) takeSounds(t *thing, sounds []sharedSound) {
	e := t.shared()
	if e == nil {
		return
	}
	for _, old := range e.sounds {
		if old.voice != nil && !slices.ContainsFunc(sounds, old.is) {
			old.voice.stop()
		}
	}
	for i := range sounds {
		sound := &sounds[i]
		if at := slices.IndexFunc(e.sounds, sound.is); at < 0 {
			sound.voice = s.startSound(t, sound)
		} else if sound.voice = e.sounds[at].voice; sound.voice != nil {
			sound.voice.Volume = sound.Volume
		}
	}
	e.sounds = sounds
}

// startSound leaves out one that is played once and began a while ago.
func (s *Stage) startSound(t *thing, sound *sharedSound) *voice {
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
