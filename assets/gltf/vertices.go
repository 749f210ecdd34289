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
	if mesh.Positions, err = attribute[[3]float32](d, p, "POSITION"); err != nil {
		return nil, err
	}
	if mesh.Normals, err = attribute[[3]float32](d, p, "NORMAL"); err != nil {
		return nil, err
	}
	if mesh.Colors, err = attribute[[4]float32](d, p, "COLOR_0"); err != nil {
		return nil, err
	}
	if mesh.UVs, err = attribute[[2]float32](d, p, fmt.Sprintf("TEXCOORD_%d", s.uvSet)); err != nil {
		return nil, err
	}
	for _, count := range []int{len(mesh.Normals), len(mesh.Colors), len(mesh.UVs)} {
		if count != 0 && count != len(mesh.Positions) {
			return nil, fmt.Errorf("an attribute has %d elements for %d positions", count, len(mesh.Positions))
		}
	}
	if s.Texture != nil && len(mesh.UVs) == 0 {
		d.warn("a textured primitive has no texture coordinates: it is drawn plain")
	}
	if s.uvTransform != nil {
		if err := d.elements.spend(len(mesh.UVs)); err != nil {
			return nil, err
		}
		if mesh.UVs, err = s.uvTransform.apply(mesh.UVs); err != nil {
			return nil, err
		}
	}
	return &mesh, nil
}

type attributeKey struct {
	accessor integer
	width    int
}

// attribute reads one attribute of a primitive, or nothing if it has none.
// Primitives that share an accessor share the result.
func attribute[V [2]float32 | [3]float32 | [4]float32](d *decoder, p *primitive, name string) ([]V, error) {
	index, ok := p.Attributes[name]
	if !ok {
		return nil, nil
	}
	var blank V
	key := attributeKey{index, len(blank)}
	if values, ok := d.attributes[key].([]V); ok {
		return values, nil
	}
	// Only a colour has four components, and it may leave out its alpha.
	r, err := d.array(index, min(key.width, 3), key.width)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if r.width < key.width {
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

func (t *textureTransform) apply(uvs [][2]float32) ([][2]float32, error) {
	sin, cos := spatial.Sincos(t.Rotation / (2 * math.Pi))
	scale := valueOr(t.Scale, [2]float64{1, 1})
	moved := make([][2]float32, len(uvs))
	for i, uv := range uvs {
		u, v := scale[0]*float64(uv[0]), scale[1]*float64(uv[1])
		u, v = t.Offset[0]+float64(cos*u)+float64(sin*v), t.Offset[1]-float64(sin*u)+float64(cos*v)
		if !(math.Abs(u)+math.Abs(v) <= maxCoordinate) {
			return nil, fmt.Errorf("its texture transform gives coordinates beyond %g", maxCoordinate)
		}
		moved[i] = [2]float32{float32(u), float32(v)}
	}
	return moved, nil
}
