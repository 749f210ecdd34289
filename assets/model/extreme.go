package model

import (
	"math"

	"paranode/assets/internal/spatial"
)

// extreme bounds what any blend of clips can do to a node.
type extreme struct {
	// A point r from the node's origin is within distance + stretch*r of the model's.
	distance, stretch float64
	// weight is the largest size of its morph weights.
	weight float64
}

// extremes is for each node. It reports false if one is beyond maxMagnitude.
func (r *Rig) extremes() ([]extreme, bool) {
	peaks := make([][Weights + 1]float64, len(r.Nodes))
	for i := range r.Nodes {
		n := &r.Nodes[i]
		peaks[i] = [...]float64{Translation: peak(n.Translation[:]), Scale: peak(n.Scale[:]), Weights: peak(n.Weights)}
	}
	for _, clip := range r.Clips {
		for _, c := range clip.Channels {
			peaks[c.Node][c.Property] = max(peaks[c.Node][c.Property], c.peak())
		}
	}
	all := make([]extreme, len(r.Nodes))
	for i, own := range peaks {
		parent := extreme{stretch: 1}
		if p := r.Nodes[i].Parent; p >= 0 {
			parent = all[p]
		}
		all[i] = extreme{parent.farthest(own[Translation]), parent.stretch * own[Scale], own[Weights]}
		if !moderate(all[i].distance, all[i].stretch, all[i].weight) {
			return nil, false
		}
	}
	return all, true
}

// farthest bounds the distance from the model's origin of a point in the node's
// frame whose coordinates are no larger than size.
func (e extreme) farthest(size float64) float64 {
	const diagonal = 1.7321 // of a unit cube
	return e.distance + float64(e.stretch*size*diagonal)
}

// peak bounds the size of the numbers that the channel gives.
func (c *Channel) peak() float64 {
	if c.Curve != Cubic {
		return peak(c.Values)
	}
	const overshoot = 0.25 // the most that two tangents add, by their size and their span
	width := len(c.Values) / len(c.Times) / 3
	value, swing := 0.0, 0.0
	for key := range c.Times {
		numbers := c.Values[(3*key+1)*width:]
		value = max(value, peak(numbers[:width]))
		if key+1 < len(c.Times) {
			swing = max(swing, peak(numbers[width:3*width])*(float64(c.Times[key+1])-float64(c.Times[key])))
		}
	}
	return value + float64(overshoot*swing)
}

func peak[T float32 | float64](numbers []T) (size float64) {
	for _, v := range numbers {
		size = max(size, math.Abs(float64(v)))
	}
	return size
}

// box3 is a box. One whose low corner is above its high one is empty.
type box3 struct{ low, high spatial.Vector }

func emptyBox() box3 {
	inf := math.Inf(1)
	return box3{spatial.Vector{inf, inf, inf}, spatial.Vector{-inf, -inf, -inf}}
}

func (b *box3) empty() bool { return b.low[0] > b.high[0] }

func (b *box3) size() float64 { return max(peak(b.low[:]), peak(b.high[:])) }

// hold grows b round a box with that centre and half size.
func (b *box3) hold(centre, half spatial.Vector) {
	for i := range centre {
		b.low[i], b.high[i] = min(b.low[i], centre[i]-half[i]), max(b.high[i], centre[i]+half[i])
	}
}

// holdMoved grows b round a transformed box.
func (b *box3) holdMoved(other *box3, m *spatial.Matrix) {
	for axis := range b.low {
		weights, low := m.Row(axis)
		high := low
		for i, w := range weights {
			u, v := float64(w*other.low[i]), float64(w*other.high[i])
			low, high = low+min(u, v), high+max(u, v)
		}
		b.low[axis], b.high[axis] = min(b.low[axis], low), max(b.high[axis], high)
	}
}
