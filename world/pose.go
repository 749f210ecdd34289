package world

import (
	"math"
	"strings"

	"paranode/assets/model"
	"paranode/world/internal/geom"
)

// A character's clips are found by these names, in any letter case, and also as
// part of a longer name.
var (
	idleClips = []string{"idle", "stand", "survey"}
	walkClips = []string{"walk"}
	runClips  = []string{"run"}
	jumpClips = []string{"jump", "fall"}
)

// At scale 1 a walk's clip goes at its own rate at walkPace, in metres a second,
// and a run's at runPace. Between the two they blend.
const walkPace, runPace = 1.5, 4.0

// endFade is the seconds that a clip played once takes to give way.
const endFade = 0.2

// Pose appends the clips that the object's model is playing at a time on the
// scene's clock. Their weights add up to at most 1; the rest is the model at rest.
func (v *Visible) Pose(playing []model.Playing, now float64) []model.Playing {
	if v.Model == nil || v.Model.Rig == nil {
		return playing
	}
	e := v.Effects
	if e == nil {
		return v.tread(playing, now, 1)
	}
	share := 1.0
	if e.Fade > 0 {
		share = geom.Clamp((now-e.Changed)/e.Fade, 0, 1)
	}
	return v.play(v.play(playing, e.Former, now, 1-share), e.Animation, now, share)
}

func (v *Visible) play(playing []model.Playing, a Animation, now, weight float64) []model.Playing {
	if weight == 0 {
		return playing
	}
	clip := findClip(v.Model, a.Clip)
	if clip < 0 {
		return v.tread(playing, now, weight)
	}
	duration, time := v.Model.Rig.Clips[clip].Duration, geom.Mul(now-a.Start, a.Speed)
	switch {
	case !a.Once:
		time = geom.Mul(fraction(time/max(duration, allowance)), duration)
	case !a.Hold && math.Abs(time) > duration:
		over := min(1, (math.Abs(time)-duration)/math.Abs(a.Speed)/endFade)
		if playing = v.tread(playing, now, geom.Mul(weight, over)); over == 1 {
			return playing
		}
		weight = geom.Mul(weight, 1-over)
	}
	if a.Once && a.Speed < 0 {
		time += duration
	}
	return append(playing, model.Playing{Clip: clip, Time: geom.Clamp(time, 0, duration), Weight: weight})
}

func fraction(v float64) float64 { return v - math.Floor(v) }

// findClip is the index of a model's clip of that name in any letter case, or -1.
func findClip(m *model.Model, name string) int {
	for i := 0; name != "" && m != nil && m.Rig != nil && i < len(m.Rig.Clips); i++ {
		if strings.EqualFold(m.Rig.Clips[i].Name, name) {
			return i
		}
	}
	return -1
}

// clipLike is the clip with the shortest name that has one of the words in it.
func clipLike(clips []model.Clip, words []string) int {
	for _, word := range words {
		best := -1
		for i := range clips {
			if name := clips[i].Name; containsFold(name, word) && (best < 0 || len(name) < len(clips[best].Name)) {
				best = i
			}
		}
		if best >= 0 {
			return best
		}
	}
	return -1
}

func containsFold(name, word string) bool {
	const longest = 64
	for i := 0; i+len(word) <= min(len(name), longest); i++ {
		if name[i]|0x20 == word[0] && strings.EqualFold(name[i:i+len(word)], word) {
			return true
		}
	}
	return false
}

// tread blends standing, walking, running and jumping as a character moves.
func (v *Visible) tread(playing []model.Playing, now, weight float64) []model.Playing {
	const mostClips = 256
	clips, t := v.Model.Rig.Clips, v.Tread
	if !t.Character {
		return playing
	}
	clips = clips[:min(len(clips), mostClips)]
	add := func(clip int, phase, share float64) {
		if clip >= 0 && share > 0 {
			playing = append(playing, model.Playing{Clip: clip, Time: geom.Mul(fraction(phase), clips[clip].Duration), Weight: geom.Mul(share, weight)})
		}
	}
	// Each is at its own place in a loop, or a crowd would breathe as one.
	offset := geom.Mul(float64(v.ID%16), 0.37)
	loop := func(clip int, share float64) {
		if clip >= 0 {
			add(clip, (now+offset)/max(clips[clip].Duration, allowance), share)
		}
	}
	grounded, moving := 1.0, 0.0
	if t.Aloft > 0 {
		if jump := clipLike(clips, jumpClips); jump >= 0 {
			grounded -= float64(t.Aloft)
			add(jump, 0.5, float64(t.Aloft))
		}
	}
	if t.Pace > 0 {
		walk, run := clipLike(clips, walkClips), clipLike(clips, runClips)
		if walk < 0 || run < 0 {
			walk, run = max(walk, run), max(walk, run)
		}
		if walk >= 0 {
			pace := float64(t.Pace)
			moving = geom.Mul(grounded, min(1, 2*pace/walkPace))
			running := geom.Clamp((pace-walkPace)/(runPace-walkPace), 0, 1)
			// Both are at one phase, so that the feet agree while they blend.
			phase := float64(t.Walked)/geom.Mul(walkPace, max(clips[walk].Duration, allowance)) + offset
			add(walk, phase, geom.Mul(moving, 1-running))
			add(run, phase, geom.Mul(moving, running))
		}
	}
	if grounded > moving {
		loop(clipLike(clips, idleClips), grounded-moving)
	}
	return playing
}
