package gltf

import (
	"errors"
	"fmt"
	"math"
)

// A component is one of the number types that accessors hold.
type component struct {
	size integer
	// unit is the value that stands for 1 in a normalised accessor.
	unit     float64
	unsigned bool
	read     func([]byte) float64
}

var components = map[integer]component{
	5120: {1, math.MaxInt8, false, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121: {1, math.MaxUint8, true, func(b []byte) float64 { return float64(b[0]) }},
	5122: {2, math.MaxInt16, false, func(b []byte) float64 { return float64(int16(le.Uint16(b))) }},
	5123: {2, math.MaxUint16, true, func(b []byte) float64 { return float64(le.Uint16(b)) }},
	5125: {4, math.MaxUint32, true, func(b []byte) float64 { return float64(le.Uint32(b)) }},
	5126: {4, 0, false, func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }},
}

// widths lacks MAT2 and MAT3, which suit nothing that a model can refer to.
var widths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// An array is an accessor whose extent has been checked.
type array struct {
	component
	count, width int
	normalized   bool
	// dense has no data when the accessor starts as zeros. Its elements at
	// targets are then replaced by those of replacements.
	dense, targets, replacements strided
	targetType                   component
}

// strided is a sequence of elements within a buffer view.
type strided struct {
	data          []byte
	count, stride int
}

func (s strided) at(i int) []byte { return s.data[i*s.stride:] }

// array checks an accessor and charges it to the limits.
func (d *decoder) array(index integer, minWidth, maxWidth int) (*array, error) {
	a, err := at(d.doc.Accessors, index, "accessor")
	if err != nil {
		return nil, err
	}
	r := &array{component: components[a.ComponentType], count: int(a.Count), width: widths[a.Type], normalized: a.Normalized}
	if r.size == 0 {
		return nil, fmt.Errorf("component type %d is unknown", a.ComponentType)
	}
	if r.width < minWidth || r.width > maxWidth {
		return nil, fmt.Errorf("type %.20q does not suit it", a.Type)
	}
	if err := d.elements.spend(r.count); err != nil {
		return nil, err
	}
	size := r.size * integer(r.width)
	if a.BufferView != nil {
		if r.dense, err = d.strided(*a.BufferView, a.ByteOffset, a.Count, size); err != nil {
			return nil, err
		}
	}
	s := a.Sparse
	if s == nil {
		return r, nil
	}
	r.targetType = components[s.Indices.ComponentType]
	if !r.targetType.unsigned || s.Count > a.Count {
		return nil, errors.New("its sparse indices are too many, or not unsigned integers")
	}
	if r.targets, err = d.strided(s.Indices.BufferView, s.Indices.ByteOffset, s.Count, r.targetType.size); err != nil {
		return nil, err
	}
	r.replacements, err = d.strided(s.Values.BufferView, s.Values.ByteOffset, s.Count, size)
	return r, err
}

func (d *decoder) strided(view, offset, count, size integer) (strided, error) {
	data, stride, err := d.view(view)
	if err != nil || count == 0 {
		return strided{}, err
	}
	if stride == 0 {
		stride = size
	}
	if stride < size || offset+(count-1)*stride+size > integer(len(data)) {
		return strided{}, fmt.Errorf("%d elements of %d bytes do not fit buffer view %d", count, size, view)
	}
	return strided{data[offset:], int(count), int(stride)}, nil
}

// each calls set with every stored component of every element.
func (r *array) each(set func(element, component int, value float64)) error {
	store := func(element int, data []byte) error {
		for c := range r.width {
			value := r.read(data[c*int(r.size):])
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return fmt.Errorf("element %d holds %v", element, value)
			}
			if r.normalized && r.unit != 0 {
				value = max(value/r.unit, -1)
			}
			set(element, c, value)
		}
		return nil
	}
	for i := range r.dense.count {
		if err := store(i, r.dense.at(i)); err != nil {
			return err
		}
	}
	for i := range r.targets.count {
		target := r.targetType.read(r.targets.at(i))
		if target >= float64(r.count) {
			return fmt.Errorf("sparse index %.0f is past its %d elements", target, r.count)
		}
		if err := store(int(target), r.replacements.at(i)); err != nil {
			return err
		}
	}
	return nil
}
