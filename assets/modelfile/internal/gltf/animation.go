package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"paranode/assets/model"
)

var (
	properties = map[string]model.Property{
		"translation": model.Translation, "rotation": model.Rotation, "scale": model.Scale, "weights": model.Weights,
	}
	curves = map[string]model.Curve{"": model.Linear, "LINEAR": model.Linear, "STEP": model.Step, "CUBICSPLINE": model.Cubic}
)

// addClips leaves out, with a warning, each animation that cannot be read.
func (r *rigger) addClips() {
	for i := range r.doc.Animations {
		if len(r.rig.Clips) == model.MaxClips {
			r.warn("animations past the limit of %d are left out", model.MaxClips)
			return
		}
		a := &r.doc.Animations[i]
		// Scripts choose clips by name, so each needs one.
		clip := model.Clip{Name: cmp.Or(a.Name, fmt.Sprint("animation", i))}
		if err := r.readClip(&clip, a); err != nil {
			r.warn("the animation %.60q is left out: %v", clip.Name, err)
			continue
		}
		r.rig.Clips = append(r.rig.Clips, clip)
	}
}

func (r *rigger) readClip(clip *model.Clip, a *animation) error {
	if err := r.channels.spend(len(a.Channels)); err != nil {
		return err
	}
	for _, source := range a.Channels {
		keys, err := at(a.Samplers, source.Sampler, "sampler")
		if err != nil {
			return err
		}
		times, err := r.read(numbersKey{accessor: keys.Input, width: 1})
		if err != nil {
			return fmt.Errorf("times: %w", err)
		}
		if len(times) == 0 || !slices.IsSorted(times) {
			return errors.New("it has no keys, or they go back in time")
		}
		// Even a channel that moves nothing says how long the clip lasts.
		clip.Duration = max(clip.Duration, float64(times[len(times)-1]))
		property, known := properties[source.Target.Path]
		if !known {
			r.warn("animation of %.40q is not supported", source.Target.Path)
			continue
		}
		node, rigged := r.rigged[valueOr(source.Target.Node, -1)]
		if !rigged || property == model.Weights && len(r.rig.Nodes[node].Weights) == 0 {
			continue
		}
		channel := model.Channel{Node: node, Property: property, Times: times}
		if err := r.readValues(&channel, keys); err != nil {
			return fmt.Errorf("%s: %w", source.Target.Path, err)
		}
		clip.Channels = append(clip.Channels, channel)
	}
	return nil
}

func (r *rigger) readValues(c *model.Channel, keys *keySource) (err error) {
	var known bool
	if c.Curve, known = curves[keys.Interpolation]; !known {
		return fmt.Errorf("the interpolation %.20q is unknown", keys.Interpolation)
	}
	key, elements := numbersKey{keys.Output, 3, c.Curve == model.Cubic}, len(c.Times)
	switch c.Property {
	case model.Rotation:
		key.width = 4
	case model.Weights:
		key.width = 1
		elements *= len(r.rig.Nodes[c.Node].Weights)
	}
	if key.cubic {
		elements *= 3
	}
	if c.Values, err = r.read(key); err == nil && len(c.Values) != elements*key.width {
		err = fmt.Errorf("it has %d values where its keys need %d", len(c.Values)/key.width, elements)
	}
	return err
}

// numbersKey is an accessor of keys, and how it is used.
type numbersKey struct {
	accessor integer
	width    int
	cubic    bool // Finish mends rotations in place, but not their tangents
}

// read charges each use of an accessor to the limit, as Finish does, but reads it once.
func (r *rigger) read(key numbersKey) ([]float32, error) {
	if numbers, ok := r.numbers[key]; ok {
		return numbers, r.keyNumbers.spend(len(numbers))
	}
	a, err := r.array(key.accessor, key.width, key.width)
	if err != nil {
		return nil, err
	}
	if err := r.keyNumbers.spend(a.count * a.width); err != nil {
		return nil, err
	}
	numbers := make([]float32, a.count*a.width)
	if err := a.each(func(i, c int, value float64) { numbers[i*a.width+c] = float32(value) }); err != nil {
		return nil, err
	}
	r.numbers[key] = numbers
	return numbers, nil
}
