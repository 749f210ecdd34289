// Package obj decodes models.
package obj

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
