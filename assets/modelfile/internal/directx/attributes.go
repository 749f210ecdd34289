package directx

import (
	"errors"
	"slices"

	"paranode/assets/internal/spatial"
)

// readAttributes reads a mesh's normals, UVs and colours. One that is wrong is
// left out, since the shape is still good.
func (d *decoder) readAttributes(mesh *object, p *polygons) {
	seen := map[string]bool{}
	for _, o := range mesh.children {
		v, trial := o.values(), *p
		switch {
		case o.kind == "skinweights" || o.kind == "meshmateriallist" || o.kind == "material":
		case seen[o.kind] && !slices.Contains(unseen, o.kind):
			d.Warn("a second %.40s in a mesh is not supported", o.written)
		case o.kind == "meshnormals":
			trial.readNormals(v)
		case o.kind == "meshtexturecoords":
			trial.readUVs(v)
		case o.kind == "meshvertexcolors":
			trial.readColors(v)
		case o.kind == "decldata":
			d.readDeclared(&trial, v)
		default:
			d.unsupported(o)
		}
		if seen[o.kind] = true; d.accept(o, v) {
			*p = trial
		}
	}
	// Exporters that have no normals or no alpha write zeros.
	if !slices.ContainsFunc(p.Normals, func(n [3]float32) bool { return n != [3]float32{} }) {
		p.Normals, p.normalFaces = nil, nil
	}
	if !slices.ContainsFunc(p.Colors, func(c [4]float32) bool { return c[3] > 0 }) {
		for i := range p.Colors {
			p.Colors[i][3] = 1
		}
	}
}

// accept reports whether an object was read well, and warns if not.
func (d *decoder) accept(o *object, v *values) bool {
	if v.err != nil {
		d.Warn("%v, so it is left out", d.blame(o, v.err))
	}
	return v.err == nil
}

func unitNormal(n spatial.Vector) [3]float32 {
	if n.Dot(n) == 0 {
		return [3]float32{}
	}
	return n.Unit().Narrow()
}

func (p *polygons) readNormals(v *values) {
	p.Normals = make([][3]float32, v.count(3, "normals"))
	for i := range p.Normals {
		p.Normals[i] = unitNormal(mirrored(v.float))
	}
	if len(v.rest) <= 1 && len(p.Normals) == len(p.Positions) {
		return // with no faces of their own, they go by position
	}
	p.normalFaces = readFaces(v, len(p.Normals), "normal")
	if !slices.EqualFunc(p.faces, p.normalFaces, func(a, b []int) bool { return len(a) == len(b) }) {
		v.fail(errors.New("its faces are not the mesh's"))
	}
}

func (p *polygons) readUVs(v *values) {
	n := v.count(2, "texture coordinates")
	if n == 0 {
		return
	}
	if n < len(p.Positions) {
		v.fail(errors.New("it has fewer entries than the mesh has vertices"))
	}
	p.UVs = make([][2]float32, len(p.Positions))
	for i := range p.UVs {
		p.UVs[i] = [2]float32{float32(v.float()), float32(v.float())}
	}
}

func (p *polygons) readColors(v *values) {
	p.Colors = slices.Repeat([][4]float32{white}, len(p.Positions))
	for range v.count(5, "colours") {
		if i, color := v.index(len(p.Colors), "vertex"), v.color(); v.err == nil {
			p.Colors[i] = color
		}
	}
}
