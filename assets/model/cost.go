package model

import "unsafe"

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

// Bytes is about how much memory the model holds. What its parts and clips share
// counts once. It walks the model, so keep the answer.
func (m *Model) Bytes() int {
	t := &tally{seen: map[any]bool{}}
	weigh(t, m.Parts)
	weigh(t, m.Lights)
	weigh(t, m.Warnings)
	for _, warning := range m.Warnings {
		t.bytes += len(warning)
	}
	for _, part := range m.Parts {
		if mesh := part.Mesh; weighOne(t, mesh) {
			weigh(t, mesh.Positions, mesh.Normals)
			weigh(t, mesh.UVs)
			weigh(t, mesh.Colors, mesh.Weights)
			weigh(t, mesh.Joints)
			weigh(t, mesh.Indices)
			weigh(t, mesh.Targets)
			for _, target := range mesh.Targets {
				weigh(t, target.Positions, target.Normals)
			}
		}
		if weighOne(t, part.Material) {
			weigh(t, part.Material.Texture.pixels(), part.Material.EmissiveTexture.pixels())
		}
		if weighOne(t, part.Skin) {
			weigh(t, part.Skin.Joints)
			weigh(t, part.Skin.InverseBinds)
		}
	}
	if m.Rig != nil {
		weigh(t, m.Rig.Nodes)
		for _, node := range m.Rig.Nodes {
			t.bytes += len(node.Name)
			weigh(t, node.Weights)
		}
		weigh(t, m.Rig.Clips)
		for _, clip := range m.Rig.Clips {
			t.bytes += len(clip.Name)
			weigh(t, clip.Channels)
			for _, c := range clip.Channels {
				weigh(t, c.Times, c.Values)
			}
		}
	}
	return t.bytes
}

func (t *Texture) pixels() []uint8 {
	if t == nil || t.Image == nil {
		return nil
	}
	return t.Image.Pix
}

type tally struct {
	seen  map[any]bool
	bytes int
}

// weighOne counts a value, and reports whether it is there and is new.
func weighOne[T any](t *tally, value *T) bool {
	if value == nil || t.seen[value] {
		return false
	}
	t.seen[value] = true
	t.bytes += int(unsafe.Sizeof(*value))
	return true
}

func weigh[T any](t *tally, lists ...[]T) {
	for _, list := range lists {
		if len(list) > 0 && weighOne(t, &list[0]) {
			t.bytes += (len(list) - 1) * int(unsafe.Sizeof(list[0]))
		}
	}
}
