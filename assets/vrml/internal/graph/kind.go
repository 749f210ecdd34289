package graph

import (
	"errors"
	"fmt"
	"strings"

	"paranode/assets/vrml/internal/syntax"
)

// Base is what a value is made of.
type Base uint8

// The bases.
const (
	Numeric Base = iota
	Boolean
	Textual
	Nodal
)

// Kind is a field's type, such as MFVec3f.
type Kind struct {
	Name string
	Base Base
	// Width is the numbers in one item, and Many allows any count of items.
	Width int
	Many  bool
}

var items = map[string]Kind{
	"Bool": {Base: Boolean, Width: 1}, "String": {Base: Textual, Width: 1}, "Node": {Base: Nodal, Width: 1},
	"Int32": {Width: 1}, "Float": {Width: 1}, "Double": {Width: 1}, "Time": {Width: 1}, "Image": {Width: 1, Many: true},
	"Vec2f": {Width: 2}, "Vec2d": {Width: 2}, "Vec3f": {Width: 3}, "Vec3d": {Width: 3}, "Color": {Width: 3},
	"Vec4f": {Width: 4}, "Vec4d": {Width: 4}, "ColorRGBA": {Width: 4}, "Rotation": {Width: 4},
	"Matrix3f": {Width: 9}, "Matrix3d": {Width: 9}, "Matrix4f": {Width: 16}, "Matrix4d": {Width: 16},
}

func kindNamed(name string) (Kind, error) {
	if strings.HasPrefix(name, "SF") || strings.HasPrefix(name, "MF") {
		if k, ok := items[name[2:]]; ok {
			k.Name, k.Many = name, k.Many || name[0] == 'M'
			return k, nil
		}
	}
	return Kind{}, fmt.Errorf("%.40q is not a type of field", name)
}

// takes reports whether every value of another kind fits this one.
func (k Kind) takes(from Kind) bool {
	return k.Base == from.Base && k.Width == from.Width && (k.Many || !from.Many)
}

// Check says why a value does not fit.
func (k Kind) Check(v Value) error {
	count := len(v.Numbers)
	switch {
	case k.Base == Nodal && count+len(v.Strings) > 0:
		return errors.New("it takes nodes")
	case k.Base == Textual && (count+len(v.Nodes) > 0 || !k.Many && len(v.Strings) > 1):
		return fmt.Errorf("it takes text (%s)", k.Name)
	case k.Base == Nodal || k.Base == Textual:
	case k.Base == Boolean && !k.Many && count != 1:
		return errors.New("it takes true or false")
	case len(v.Strings)+len(v.Nodes) > 0:
		return fmt.Errorf("it takes numbers (%s)", k.Name)
	case !k.Many && count != k.Width:
		return fmt.Errorf("it has %d numbers, and %s has %d", count, k.Name, k.Width)
	case count%k.Width != 0:
		return fmt.Errorf("it has %d numbers, and %s has them in groups of %d", count, k.Name, k.Width)
	}
	return nil
}

// zero is the value of a field that has no default.
func (k Kind) zero() Value {
	if k.Many || k.Base == Textual || k.Base == Nodal {
		return Value{}
	}
	return Value{Numbers: make([]float64, k.Width)}
}

// Field is what a type says of one of its fields.
type Field struct {
	Name    string
	Kind    Kind
	Default Value
	// access matters only in a PROTO's interface.
	access syntax.Access
}

// Type is a type of node.
type Type struct {
	Name string
	Role Role
	// Container is the field of its parent that it goes in if it does not say.
	Container string
	fields    map[string]*Field
}

// Field finds one with or without set_ and _changed, or gives nil.
func (t *Type) Field(name string) *Field {
	bare := strings.TrimSuffix(strings.TrimPrefix(name, "set_"), "_changed")
	if f := t.fields[name]; f != nil {
		return f
	}
	if other := renamed[[2]string{t.Name, bare}]; other != "" && t.Role == Group {
		return t.fields[other]
	}
	for _, spelling := range [...]string{bare, "set_" + bare, bare + "_changed"} {
		if f := t.fields[spelling]; f != nil {
			return f
		}
	}
	return nil
}

// renamed gives one name to the fields that VRML97 and X3D call differently.
var renamed = map[[2]string]string{{"Switch", "choice"}: "children", {"LOD", "level"}: "children", {"Collision", "enabled"}: "collide"}
