package directx

import (
	"cmp"
	"fmt"
	"slices"

	"paranode/assets/model"
)

// The types of AnimationKey. Matrices are 3 in the documentation and 4 in files.
const (
	rotationKeys = iota
	scaleKeys
	positionKeys
	keyTypes = 5
)

// keyWidths is the numbers in a key of each type.
var keyWidths = [keyTypes]int{4, 3, 3, 16, 16}

// track is the keys of one property of one node, in order.
type track struct {
	node     int
	property model.Property
	keys     []key
}

type key struct {
	tick  float64
	value [4]float32
}

// readKeys gives a track for each property, some with no keys.
func (d *decoder) readKeys(v *values, node int) []track {
	tracks := []track{{node, model.Translation, nil}, {node, model.Rotation, nil}, {node, model.Scale, nil}}
	kind := v.index(keyTypes, "type of key")
	for range v.count(2+keyWidths[kind], "keys") {
		tick := v.float()
		add := func(property model.Property, numbers ...float64) {
			k := key{tick: tick}
			for i, x := range numbers {
				k.value[i] = float32(x)
			}
			tracks[property].keys = append(tracks[property].keys, k)
		}
		if width := v.raw(); width != float64(keyWidths[kind]) {
			v.fail(fmt.Errorf("a key has %g numbers where its type needs %d", width, keyWidths[kind]))
			return nil
		}
		switch kind {
		case rotationKeys:
			// Files hold the inverse, which negates x, y and z. The mirror negates x and y.
			w := v.float()
			q := mirrored(v.float)
			add(model.Rotation, q[0], q[1], q[2], w)
		case scaleKeys:
			add(model.Scale, v.float(), v.float(), v.float())
		case positionKeys:
			move := mirrored(v.float)
			add(model.Translation, move[:]...)
		default:
			move, turn, scale := d.decompose(v.matrix())
			add(model.Translation, move[:]...)
			add(model.Rotation, turn[:]...)
			add(model.Scale, scale[:]...)
		}
	}
	for _, t := range tracks {
		slices.SortStableFunc(t.keys, func(a, b key) int { return cmp.Compare(a.tick, b.tick) })
	}
	return tracks
}

func (t track) channel(start, rate float64) model.Channel {
	c, width := model.Channel{Node: t.node, Property: t.property}, 3
	if t.property == model.Rotation {
		width = 4
	}
	for _, k := range t.keys {
		c.Times, c.Values = append(c.Times, float32((k.tick-start)/rate)), append(c.Values, k.value[:width]...)
	}
	return c
}
