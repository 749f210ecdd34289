package model

import (
	"image"
	"unsafe"
)

// Images lists the pictures of its materials, each once.
func (m *Model) Images() (images []*image.NRGBA) {
	listed := map[*image.NRGBA]bool{}
	for _, part := range m.Parts {
		for _, t := range [...]*Texture{part.Material.Texture, part.Material.EmissiveTexture} {
			if t != nil && t.Image != nil && !listed[t.Image] {
				listed[t.Image], images = true, append(images, t.Image)
			}
		}
	}
	return images
}

// Bytes is about how much memory the model holds, besides its Images. What its parts
// and clips share counts once. It walks the model, so keep the answer.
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
		weighOne(t, part.Material)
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
