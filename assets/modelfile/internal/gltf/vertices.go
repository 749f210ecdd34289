package gltf

import (
	"fmt"
	"math"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// vertices reads the attributes that drawing a primitive with s needs.
func (d *decoder) vertices(p *primitive, s *surface) (*model.Mesh, error) {
	var (
		mesh model.Mesh
		err  error
	)
	if mesh.Positions, err = attribute[[3]float32](d, p.Attributes, "POSITION"); err != nil || d.shapeOnly {
		return &mesh, err
	}
	if mesh.Normals, err = attribute[[3]float32](d, p.Attributes, "NORMAL"); err != nil {
		return nil, err
	}
	if mesh.Colors, err = attribute[[4]float32](d, p.Attributes, "COLOR_0"); err != nil {
		return nil, err
	}
	if mesh.UVs, err = attribute[[2]float32](d, p.Attributes, fmt.Sprintf("TEXCOORD_%d", s.uvs.set)); err != nil {
		return nil, err
	}
	for _, count := range []int{len(mesh.Normals), len(mesh.Colors), len(mesh.UVs)} {
		if count != 0 && count != len(mesh.Positions) {
			return nil, fmt.Errorf("an attribute has %d elements for %d positions", count, len(mesh.Positions))
		}
	}
	if s.Texture == placeholder() && len(mesh.UVs) == 0 {
		// Any coordinates will do to show that something is missing.
		if err := d.elements.spend(len(mesh.Positions)); err != nil {
			return nil, err
		}
		mesh.UVs = make([][2]float32, len(mesh.Positions))
	}
	if (s.Texture != nil || s.EmissiveTexture != nil) && len(mesh.UVs) == 0 {
		d.warn("a textured primitive has no texture coordinates: it is drawn plain")
	}
	if s.uvs.uvTransform != unmoved {
		if err := d.elements.spend(len(mesh.UVs)); err != nil {
			return nil, err
		}
		if mesh.UVs, err = s.uvs.apply(mesh.UVs); err != nil {
			return nil, err
		}
	}
	return &mesh, nil
}

type attributeKey struct {
	accessor integer
	name     string // Finish mends normals in place, so no other attribute may share them
}

// attribute reads one attribute of a primitive, or nothing if it has none.
// Primitives that share an accessor share the result.
func attribute[V [2]float32 | [3]float32 | [4]float32](d *decoder, attributes map[string]integer, name string) ([]V, error) {
	index, ok := attributes[name]
	if !ok {
		return nil, nil
	}
	var blank V
	key := attributeKey{index, name}
	if values, ok := d.attributes[key].([]V); ok {
		return values, nil
	}
	least := len(blank)
	if name == "COLOR_0" {
		least-- // it may leave out its alpha
	}
	r, err := d.array(index, least, len(blank))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if r.width < len(blank) {
		blank[r.width] = 1
	}
	values := make([]V, r.count)
	for i := range values {
		values[i] = blank
	}
	if err := r.each(func(i, c int, value float64) { values[i][c] = float32(value) }); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d.attributes[key] = values
	return values, nil
}

// mapping is which texture coordinates a texture uses, and how they are changed.
type mapping struct {
	set integer
	uvTransform
}

type uvTransform struct {
	offset, scale [2]float64
	radians       float64
}

var unmoved = uvTransform{scale: [2]float64{1, 1}}

func (use *textureUse) mapping() mapping {
	t := valueOr(use.Extensions.Transform, textureTransform{})
	return mapping{valueOr(t.TexCoord, use.TexCoord), uvTransform{t.Offset, valueOr(t.Scale, unmoved.scale), t.Rotation}}
}

func (t *uvTransform) apply(uvs [][2]float32) ([][2]float32, error) {
	sin, cos := spatial.Sincos(t.radians / (2 * math.Pi))
	moved := make([][2]float32, len(uvs))
	for i, uv := range uvs {
		u, v := t.scale[0]*float64(uv[0]), t.scale[1]*float64(uv[1])
		u, v = t.offset[0]+float64(cos*u)+float64(sin*v), t.offset[1]-float64(sin*u)+float64(cos*v)
		if !(math.Abs(u)+math.Abs(v) <= maxCoordinate) {
			return nil, fmt.Errorf("its texture transform gives coordinates beyond %g", maxCoordinate)
		}
		moved[i] = [2]float32{float32(u), float32(v)}
	}
	return moved, nil
}
