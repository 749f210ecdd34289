package model

// What each thing costs a pose, beside a skinned vertex.
const (
	nodeCost, jointCost, channelCost, partCost = 5, 3, 4, 2
	// offsetsPerVertex morph offsets are added in the time that one vertex takes.
	offsetsPerVertex = 4
)

// PoseCost is the most work that one Pose with one clip can be, in skinned
// vertices: each is about 10 ns, and up to 24 bytes until Reset. It is zero with
// no Rig.
func (m *Model) PoseCost() int {
	switch {
	case m.Rig == nil:
		return 0
	case m.motion != nil:
		return m.motion.cost
	}
	return m.poseCost()
}

func (m *Model) poseCost() int {
	cost := m.Rig.poseCost()
	for i := range m.Parts {
		part := &m.Parts[i]
		cost += partCost
		if vertices := len(part.Mesh.Positions); part.bends() {
			cost += vertices + len(part.Mesh.Targets)*(1+vertices/offsetsPerVertex)
		}
		if part.skinned() {
			cost += jointCost * len(part.Skin.Joints)
		}
	}
	return cost
}

func (r *Rig) poseCost() int {
	dearest := 0
	for _, clip := range r.Clips {
		cost := 0
		for _, c := range clip.Channels {
			cost += channelCost + len(r.Nodes[c.Node].Weights)/offsetsPerVertex
		}
		dearest = max(dearest, cost)
	}
	for i := range r.Nodes {
		dearest += nodeCost + len(r.Nodes[i].Weights)/offsetsPerVertex
	}
	return dearest
}
