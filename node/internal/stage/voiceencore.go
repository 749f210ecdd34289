package stage

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// playAgain is for a top level, whose sound plays on if it has asked for the same before.
func (c call) playAgain(v *voice, path string) *voice {
	call := stirText(digestNumbers(v.Pitch, v.Range), path+lua.LBool(v.Loop).String())
	if v.from != nil {
		call = stir(call, uint64(v.from.object.ID()))
	} else {
		call = stir(call, digestNumbers(v.Position[:]...))
	}
	if old, found := c.voices.encores.Claim(call); found {
		c.tune(old, v.Volume)
		return old
	}
	c.room(encoreBytes + voiceBytes)
	if !c.resumeSound(v, path) {
		c.startVoice(v, path)
	}
	if c.scene.Reserve(encoreBytes+voiceBytes) == nil {
		c.voices.encores.Add(call, v)
	}
	return v
}

// resumeSound finds a host's loop among those that its object was restored with.
func (s *Stage) resumeSound(v *voice, path string) bool {
	e := v.from.shared()
	if e == nil || !v.Loop || s.cfg.Player {
		return false
	}
	at := slices.IndexFunc(e.sounds, func(old sharedSound) bool {
		return old.voice == nil && old.Loop && old.Path == path && old.Pitch == v.Pitch && old.Range == v.Range
	})
	if at >= 0 {
		v.stopped, v.sharedOn, v.tuned = true, v.from, v.Volume != e.sounds[at].Volume
		v.Volume, e.sounds[at].voice = e.sounds[at].Volume, v
	}
	return at >= 0
}

func (s *Stage) endEncore(v *voice) {
	s.giveBack(encoreBytes + voiceBytes)
	s.retune(v, true)
	v.stop()
}
