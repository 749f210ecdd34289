package directx

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
)

const (
	// defaultRate is Direct3D's ticks in a second.
	defaultRate = 4800
	// A clip that would be over within blinkTicks at the default rate has keys that
	// number frames, as older exporters wrote them, taken to come at frameRate.
	blinkTicks, frameRate = 480, 30
)

// readClips makes a clip of each AnimationSet, or with none, one of all Animations.
func (d *decoder) readClips() error {
	rate, sets := ticksPerSecond(d.root.child("animtickspersecond")), d.root.children
	if d.root.child("animationset") == nil {
		loose := slices.DeleteFunc(slices.Clone(sets), func(o *object) bool { return o.kind != "animation" })
		sets = []*object{{kind: "animationset", written: "Animation", children: loose}}
	}
	for _, o := range sets {
		switch o.kind {
		case "animtickspersecond":
			rate = ticksPerSecond(o)
		case "animationset":
			if err := d.readClip(o, cmp.Or(ticksPerSecond(o.child("animtickspersecond")), rate)); err != nil {
				return d.blame(o, err)
			}
		}
	}
	return nil
}

// ticksPerSecond is zero if it is not stated.
func ticksPerSecond(o *object) float64 {
	if o == nil {
		return 0
	}
	return max(o.values().float(), 0)
}

func (d *decoder) readClip(set *object, rate float64) error {
	var tracks []track
	for _, child := range set.children {
		switch o := d.resolve(child, "animation"); {
		case o == nil:
			d.Warn("the file has no animation %.80q", child.name)
		case o.kind == "animation":
			// References let a small file repeat its keys without end.
			for _, key := range o.children {
				if d.keyNumbers += 1 + len(key.numbers); d.keyNumbers > model.MaxKeyNumbers {
					return intake.OverLimit(model.MaxKeyNumbers, "numbers in animation keys")
				}
			}
			if tracks = append(tracks, d.readAnimation(o)...); d.channels+len(tracks) > model.MaxChannels {
				return intake.OverLimit(model.MaxChannels, "animation channels")
			}
		case o.kind != "animtickspersecond":
			d.unsupported(o)
		}
	}
	if d.channels += len(tracks); len(tracks) == 0 {
		return nil
	}
	// Sets may be cut from one long timeline, so each starts at its first key.
	first, last := math.Inf(1), math.Inf(-1)
	for _, t := range tracks {
		first, last = min(first, t.keys[0].tick), max(last, t.keys[len(t.keys)-1].tick)
	}
	if rate == 0 && last > first && last-first < blinkTicks {
		d.Warn("the file has no AnimTicksPerSecond, so its keys are taken for frames at %d a second", frameRate)
		rate = frameRate
	}
	rate = cmp.Or(rate, defaultRate)
	clip := model.Clip{Name: cmp.Or(set.name, fmt.Sprint("animation", len(d.rig.Clips))), Duration: (last - first) / rate}
	for _, t := range tracks {
		clip.Channels = append(clip.Channels, t.channel(first, rate))
	}
	d.rig.Clips = append(d.rig.Clips, clip)
	return nil
}

func (d *decoder) readAnimation(animation *object) (tracks []track) {
	target := cmp.Or(animation.child(reference), &object{})
	node, ok := d.frames[target.name]
	if !ok {
		d.Warn("an animation is left out: the file has no frame %.80q", target.name)
		return nil
	}
	for _, o := range animation.children {
		if o.kind == "animationkey" {
			v := o.values()
			if read := d.readKeys(v, node); d.accept(o, v) {
				tracks = append(tracks, read...)
			}
		} else if o != target {
			d.unsupported(o)
		}
	}
	return slices.DeleteFunc(tracks, func(t track) bool { return len(t.keys) == 0 })
}
