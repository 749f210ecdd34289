package model

import "paranode/assets/internal/spatial"

// perKey is how many values of the property each key has.
func (c *Channel) perKey() int {
	if c.Curve == Cubic {
		return 3
	}
	return 1
}

// locate finds the last key at or before a time, and how far it is from there to
// the next, from 0 to 1. Outside the keys that is 0.
func (c *Channel) locate(time float64) (key int, along float64) {
	// Times are rounded as the keys' were, so that a step comes on its key's time.
	times, at := c.Times, float32(time)
	for n := len(times); n > 1; {
		half := n / 2
		if times[key+half] <= at {
			key += half
		}
		n -= half
	}
	if c.Curve == Step || key == len(times)-1 || !(at > times[key]) {
		return key, 0
	}
	return key, (float64(at) - float64(times[key])) / (float64(times[key+1]) - float64(times[key]))
}

// sample fills value, which is as wide as the property, with that at a time.
func (c *Channel) sample(value []float64, time float64) {
	key, t := c.locate(time)
	width, step := len(value), c.perKey()
	keys := c.Values[(key*step+step/2)*width:]
	for i := range value {
		value[i] = float64(keys[i])
	}
	switch {
	case t == 0:
	case c.Curve == Cubic:
		// Hermite's basis. After the value come the tangent out, the next key's
		// tangent in, and its value.
		span := float64(c.Times[key+1]) - float64(c.Times[key])
		ease, out, in := float64(t*t*(3-t-t)), span*t*(1-t)*(1-t), span*t*t*(t-1)
		for i := range value {
			value[i] += float64(ease*(float64(keys[3*width+i])-value[i])) +
				float64(out*float64(keys[width+i])) + float64(in*float64(keys[2*width+i]))
		}
		if c.Property == Rotation {
			(*spatial.Quaternion)(value).Normalize()
		}
	case c.Property == Rotation:
		next := spatial.Quaternion{float64(keys[4]), float64(keys[5]), float64(keys[6]), float64(keys[7])}
		(*spatial.Quaternion)(value).Slerp(&next, t)
	default:
		for i := range value {
			value[i] += float64(t * (float64(keys[width+i]) - value[i]))
		}
	}
}
