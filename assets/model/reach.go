package model

import (
	"fmt"
	"math"

	"paranode/assets/internal/spatial"
)

// Reach is the box that holds the model in every pose of its clips, with a margin.
// It is Min and Max unless Finish has seen a Rig.
func (m *Model) Reach() (low, high [3]float64) {
	if m.Rig == nil || m.motion == nil {
		return m.Min, m.Max
	}
	return m.motion.reach.low, m.motion.reach.high
}

var errReach = fmt.Errorf("the rig can move or stretch the model by more than %g", maxMagnitude)

// A limb is the box, in a node's frame, round all the vertices that it moves. A
// skinned vertex lies between where its joints would each put it, so the limbs hold
// the model in any pose, and far fewer of them than vertices need be posed.
type limb = box3

func (m *Model) findReach() (box3, error) {
	extremes, ok := m.Rig.extremes()
	if !ok {
		return box3{}, errReach
	}
	limbs := make([]limb, len(m.Rig.Nodes))
	for i := range limbs {
		limbs[i] = emptyBox()
	}
	for i := range m.Parts {
		if !m.Parts[i].addToLimbs(limbs, extremes) {
			return box3{}, errReach
		}
	}
	radius := 0.0
	for i := range limbs {
		if !limbs[i].empty() {
			radius = max(radius, extremes[i].farthest(limbs[i].size()))
		}
	}
	if !moderate(radius) {
		return box3{}, errReach
	}
	reach := box3{m.Min, m.Max}
	if !m.Rig.sweep(&reach, limbs) {
		reach.hold(spatial.Vector{}, spatial.Vector{radius, radius, radius})
		return reach, nil
	}
	sides := reach.high.Minus(reach.low)
	margin := float64(reachMargin * peak(sides[:]))
	for i := range sides {
		reach.low[i], reach.high[i] = reach.low[i]-margin, reach.high[i]+margin
	}
	return reach, nil
}

// addToLimbs reports false if posing the part could overflow.
func (p *Part) addToLimbs(limbs []limb, extremes []extreme) bool {
	mesh, weight := p.Mesh, 0.0
	if p.Node >= 0 {
		weight = extremes[p.Node].weight
	}
	if !p.bends() {
		for i := 0; p.Node >= 0 && i < len(mesh.Indices); i++ {
			limbs[p.Node].hold(spatial.Widen(mesh.Positions[mesh.Indices[i]]), spatial.Vector{})
		}
		return true
	}
	var joints []box3 // in the mesh's frame
	for i := 0; p.skinned() && i < len(p.Skin.Joints); i++ {
		joints = append(joints, emptyBox())
	}
	for i, position := range mesh.Positions {
		swing, ok := mesh.swing(i, weight)
		if !ok {
			return false
		}
		if joints == nil {
			limbs[p.Node].hold(spatial.Widen(position), swing)
			continue
		}
		for k, joint := range mesh.Joints[i] {
			if mesh.Weights[i][k] > 0 {
				joints[joint].hold(spatial.Widen(position), swing)
			}
		}
	}
	for i := range joints {
		node, bind := p.Skin.Joints[i], (*spatial.Matrix)(&p.Skin.InverseBinds[i])
		if !moderate(extremes[node].farthest(peak(bind[:]))) {
			return false
		}
		if !joints[i].empty() {
			limbs[node].holdMoved(&joints[i], bind)
		}
	}
	return true
}

// swing bounds how far morphs of up to that weight move a vertex along each axis.
// It reports false if they could move it or its normal beyond maxMagnitude.
func (m *Mesh) swing(vertex int, weight float64) (swing spatial.Vector, ok bool) {
	normal := 0.0
	for _, target := range m.Targets {
		for axis := 0; axis < len(swing) && len(target.Positions) > 0; axis++ {
			swing[axis] += float64(weight * math.Abs(float64(target.Positions[vertex][axis])))
		}
		if len(target.Normals) > 0 {
			normal += float64(weight * peak(target.Normals[vertex][:]))
		}
	}
	return swing, moderate(swing[0], swing[1], swing[2], normal)
}

// sweep grows reach round the limbs at rest and all through each clip. It reports
// false, having done nothing, if that would cost too much.
func (r *Rig) sweep(reach *box3, limbs []limb) bool {
	affordable := reachBudget / max(1, len(r.Clips)) / max(1, r.poseCost())
	if affordable < leastSamples {
		return false
	}
	var s skeleton
	sample := func(playing ...Playing) {
		s.pose(r, playing)
		for i := range limbs {
			if !limbs[i].empty() {
				reach.holdMoved(&limbs[i], &s.world[i])
			}
		}
	}
	sample()
	for i, clip := range r.Clips {
		// Keys may be uneven, so those of the busiest channel are visited too.
		var keys []float32
		for _, c := range clip.Channels {
			if len(c.Times) > len(keys) {
				keys = c.Times
			}
		}
		steps := min(leastSamples+2*len(keys), affordable)
		for step := range steps + 1 {
			sample(Playing{i, clip.Duration * float64(step) / float64(steps), 1})
		}
		for _, time := range keys[:min(len(keys), affordable-steps)] {
			sample(Playing{i, float64(time), 1})
		}
	}
	return true
}
