package live

import (
	"fmt"

	"paranode/assets/vrml/internal/graph"
)

// Port is a field that holds no nodes, of one of a Run's nodes. Ports can be compared.
// It keeps the graph from callers, to whom all that they can reach is promised.
type Port struct{ at graph.Port }

// Value is what a Port holds. Its slices are shared, so they are replaced, not changed.
type Value struct {
	// Numbers has booleans as 0 and 1, and the parts of vectors in turn.
	Numbers []float64
	Strings []string
}

func plainValue(v graph.Value) Value { return Value{v.Numbers, v.Strings} }

// Notice is an event of a watched field.
type Notice struct {
	Port  Port
	Value Value
}

// Name is the field's, as its node's type spells it.
func (p Port) Name() string { return p.at.Field.Name }

// Value is the field's now.
func (p Port) Value() Value { return plainValue(p.at.Node.Value(p.Name())) }

// Boolean reports whether the field's numbers stand for true and false.
func (p Port) Boolean() bool { return p.at.Field.Kind.Base == graph.Boolean }

// Single reports whether the field holds one number or string, and not a list or a vector.
func (p Port) Single() bool { return !p.at.Field.Kind.Many && p.at.Field.Kind.Width <= 1 }

// Find gives the field of a named node.
func (r *Run) Find(name, field string) (Port, error) {
	n := r.graph.Names[name]
	if n == nil {
		return Port{}, fmt.Errorf("the scene has no node named %.80q", name)
	}
	switch port := n.Port(field); {
	case port.Field == nil:
		return Port{}, fmt.Errorf("%.80q is %s, which has no field %.80q", name, n.Type.Name, field)
	case port.Field.Kind.Base == graph.Nodal:
		return Port{}, fmt.Errorf("the field %.80q holds nodes, which scripts cannot use", field)
	default:
		return Port{port}, nil
	}
}

// Watch says whether a field's events are wanted as Notices.
func (r *Run) Watch(port Port, on bool) {
	if delete(r.watched, port.at); on {
		r.watched[port.at] = true
	}
}

// Set sends an event to a field, as a route would.
func (r *Run) Set(port Port, to Value) error {
	v := graph.Value{Numbers: to.Numbers, Strings: to.Strings}
	if err := port.at.Field.Kind.Check(v); err != nil {
		return fmt.Errorf("the value does not fit %s: %w", port.Name(), err)
	}
	r.set(port.at, v)
	return nil
}
