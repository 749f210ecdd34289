package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
)

func parse(text []byte) (*document, error) {
	if bytes.Count(text, []byte(",")) > maxJSONValues {
		return nil, fmt.Errorf("the JSON is over the limit of %d values", maxJSONValues)
	}
	var doc document
	err := json.Unmarshal(text, &doc)
	if err == nil {
		return &doc, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		return nil, fmt.Errorf("neither GLB nor valid JSON: line %d: %w", line, err)
	}
	if doc.Asset.Version != "" && doc.Asset.Version[0] != '2' {
		// glTF 1.0 has other types throughout; its version says more than they do.
		return &document{Asset: doc.Asset}, nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%.80q cannot be the JSON %.40s", wrong.Field, wrong.Value)
	}
	return nil, err
}

// integer is an index, count, size or code. It is never negative, and the
// product of two cannot overflow. glTF allows it to be written as 1.0 or 1e2.
type integer int64

func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || value < 0 || value > math.MaxInt32 || value != math.Trunc(value) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("value %.30q", text), Type: reflect.TypeFor[integer]()}
	}
	*n = integer(value)
	return nil
}

// at follows a reference into one of the document's lists.
func at[T any](list []T, index integer, kind string) (*T, error) {
	if index >= integer(len(list)) {
		return nil, fmt.Errorf("there is no %s %d", kind, index)
	}
	return &list[index], nil
}

// valueOr reads a property that has a default.
func valueOr[T any](property *T, otherwise T) T {
	if property == nil {
		return otherwise
	}
	return *property
}
