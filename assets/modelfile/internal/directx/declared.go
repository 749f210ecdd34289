package directx

import (
	"errors"
	"math"

	"paranode/assets/internal/intake"
)

// From Direct3D 9's D3DDECLTYPE and D3DDECLUSAGE.
const (
	typeFloat2, typeFloat3, typeFloat4, typeColor = 1, 2, 3, 4

	usageNormal, usageUV, usageTangent, usageBinormal, usageColor = 3, 5, 6, 7, 10
	usages                                                        = 14
)

// typeWords is the size of each D3DDECLTYPE, in 32-bit words.
var typeWords = [...]int{1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2}

// element is one attribute in a DeclData's vertices.
type element struct{ format, usage, set, offset int }

// readDeclared reads DeclData: a vertex layout, and then the vertices as words.
func (d *decoder) readDeclared(p *polygons, v *values) {
	elements, stride := make([]element, v.count(4, "elements")), 0
	for i := range elements {
		format := v.index(len(typeWords), "element type")
		v.raw() // how to tessellate
		elements[i] = element{format, v.index(usages, "element usage"), v.index(math.MaxUint8, "element set"), stride}
		stride += typeWords[format]
	}
	if v.count(1, "words")/max(stride, 1) < len(p.Positions) && stride > 0 {
		v.fail(errors.New("it has too little data for the mesh's vertices"))
	}
	if v.err != nil {
		return
	}
	for _, e := range elements {
		d.readElement(p, e, func(vertex, i int) uint32 { return uint32(int64(intake.Tame(v.rest[vertex*stride+e.offset+i]))) })
	}
}

func (d *decoder) readElement(p *polygons, e element, word func(vertex, i int) uint32) {
	float := func(vertex, i int) float64 { return intake.Tame(float64(math.Float32frombits(word(vertex, i)))) }
	floats := e.format <= typeFloat4 && e.set == 0
	switch {
	case e.usage == usageTangent || e.usage == usageBinormal: // of use only to an effect, which is named
	case e.usage == usageNormal && floats && e.format >= typeFloat3:
		if len(p.Normals) == 0 {
			p.normalFaces = nil
			for i := range p.Positions {
				p.Normals = append(p.Normals, unitNormal([3]float64{float(i, 0), float(i, 1), 0 - float(i, 2)}))
			}
		}
	case e.usage == usageUV && floats && e.format >= typeFloat2 && len(p.UVs) == 0:
		for i := range p.Positions {
			p.UVs = append(p.UVs, [2]float32{float32(float(i, 0)), float32(float(i, 1))})
		}
	case e.usage == usageColor && e.set == 0 && (e.format == typeColor || e.format == typeFloat4) && len(p.Colors) == 0:
		for i := range p.Positions {
			channel := func(shift int) float64 { return float64(uint8(word(i, 0)>>shift)) / 255 }
			if e.format == typeColor {
				p.Colors = append(p.Colors, intake.Color(channel(16), channel(8), channel(0), channel(24)))
			} else {
				p.Colors = append(p.Colors, intake.Color(float(i, 0), float(i, 1), float(i, 2), float(i, 3)))
			}
		}
	default:
		d.Warn("DeclData beyond one set of normals, texture coordinates and colours is not supported")
	}
}
