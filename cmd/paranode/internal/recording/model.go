package recording

import (
	"slices"

	"paranode/assets/model"
)

func codeSingle(c *coder, v *float32)     { c.singles(v) }
func codePair(c *coder, v *[2]float32)    { c.singleRows(v[:]) }
func codeTriple(c *coder, v *[3]float32)  { c.singleRows(v[:]) }
func codeQuad(c *coder, v *[4]float32)    { c.singleRows(v[:]) }
func codeWhole[T integer](c *coder, v *T) { wholes(c, v) }

func codeModel(c *coder, m *model.Model) *model.Model {
	list(c, &m.Parts, maxPart, codePart)
	c.doubleRows(m.Min[:], m.Max[:])
	list(c, &m.Lights, maxPart, codeLight)
	if optional(c, &m.Rig, codeRig); c.reading() && c.err == nil {
		c.fail(m.Finish())
	}
	return m
}

func codePart(c *coder, p *model.Part) {
	shared(c, &p.Mesh, meshPart, codeMesh)
	shared(c, &p.Skin, skinPart, codeSkin)
	optional(c, &p.Material, codeMaterial)
	c.doubleRows(p.Transform[:])
	wholes(c, &p.Node)
	c.require(p.Mesh != nil && p.Material != nil, "a model's part lacks its mesh or its material")
}

func codeMaterial(c *coder, m *model.Material) {
	c.singleRows(m.Color[:], m.Emissive[:])
	c.singles(&m.AlphaCutoff)
	c.flags(&m.DoubleSided, &m.Unlit, &m.Untinted, &m.Blend)
	shared(c, &m.Texture, texturePart, codeTexture)
	shared(c, &m.EmissiveTexture, texturePart, codeTexture)
}

func codeLight(c *coder, l *model.Light) {
	c.doubleRows(l.Position[:], l.Direction[:])
	c.singleRows(l.Color[:])
	c.doubles(&l.Range, &l.Cone)
}

func codeMesh(c *coder, m *model.Mesh) *model.Mesh {
	list(c, &m.Positions, maxPart, codeTriple)
	list(c, &m.Normals, maxPart, codeTriple)
	list(c, &m.UVs, maxPart, codePair)
	list(c, &m.Colors, maxPart, codeQuad)
	list(c, &m.Joints, maxPart, func(c *coder, j *[4]uint16) { wholes(c, &j[0], &j[1], &j[2], &j[3]) })
	list(c, &m.Weights, maxPart, codeQuad)
	list(c, &m.Targets, model.MaxTargets, func(c *coder, t *model.Target) {
		list(c, &t.Positions, maxPart, codeTriple)
		list(c, &t.Normals, maxPart, codeTriple)
	})
	list(c, &m.Indices, maxPart, codeWhole)
	n := len(m.Positions)
	for _, count := range [...]int{len(m.Normals), len(m.UVs), len(m.Colors), len(m.Joints), len(m.Weights)} {
		c.require(count == 0 || count == n, "a mesh's lists differ in length")
	}
	c.require(len(m.Indices)%3 == 0 && !slices.ContainsFunc(m.Indices, func(i uint32) bool { return int64(i) >= int64(n) }),
		"a mesh's triangle lacks a vertex")
	return m
}

func codeSkin(c *coder, s *model.Skin) *model.Skin {
	list(c, &s.Joints, model.MaxJoints, codeWhole)
	list(c, &s.InverseBinds, model.MaxJoints, func(c *coder, m *[16]float64) { c.doubleRows(m[:]) })
	return s
}

func codeRig(c *coder, r *model.Rig) {
	list(c, &r.Nodes, model.MaxNodes, func(c *coder, n *model.Node) {
		c.text(&n.Name)
		wholes(c, &n.Parent)
		c.doubleRows(n.Translation[:], n.Rotation[:], n.Scale[:])
		list(c, &n.Weights, model.MaxTargets, codeSingle)
	})
	list(c, &r.Clips, model.MaxClips, func(c *coder, clip *model.Clip) {
		c.text(&clip.Name)
		c.doubles(&clip.Duration)
		list(c, &clip.Channels, model.MaxChannels, codeChannel)
	})
}

func codeChannel(c *coder, ch *model.Channel) {
	wholes(c, &ch.Node)
	wholes(c, &ch.Property)
	wholes(c, &ch.Curve)
	list(c, &ch.Times, model.MaxKeyNumbers, codeSingle)
	list(c, &ch.Values, model.MaxKeyNumbers, codeSingle)
}
