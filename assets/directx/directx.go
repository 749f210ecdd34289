// Package directx decodes models.
package directx

import (
	"errors"

	"paranode/assets/model"
)

// Sniff reports whether data starts as such a file does.
func Sniff([]byte) bool { return false }

// Decode reads a model, and calls open for each file that it refers to.
func Decode(data []byte, open func(reference string) ([]byte, error)) (*model.Model, error) {
	return DecodeShape(data, open)
}

// DecodeShape reads only the geometry.
func DecodeShape([]byte, func(reference string) ([]byte, error)) (*model.Model, error) {
	return nil, errors.ErrUnsupported
}

// FileBox gives the box of a decoded model in its file's own left-handed axes.
func FileBox(m *model.Model) (low, high [3]float64) {
	low, high = m.Min, m.Max
	low[2], high[2] = 0-m.Max[2], 0-m.Min[2] // -z would make a negative zero
	return low, high
}
