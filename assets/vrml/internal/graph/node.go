// Package graph turns parsed files into typed nodes and routes. DEF, USE, PROTO
// and Inline are gone from what it gives: a node that is used twice has two
// parents, and what IS connected is joined by routes.
package graph

import (
	"slices"

	"paranode/assets/internal/spatial"
)

// Graph is a scene. No node is its own descendant.
type Graph struct {
	Roots []*Node
	// Nodes are all, by ID, with those that a PROTO's body does not show.
	Nodes  []*Node
	Routes []Route
	// Names has the main file's names, and those within PROTOs and Inlines that
	// it leaves free.
	Names map[string]*Node
	// Bytes is about what it all weighs.
	Bytes int64
}

// Port is a field of a node.
type Port struct {
	Node  *Node
	Field *Field
}

// Route passes each event of one field on to another.
type Route struct{ From, To Port }

// Value is a field's. Its slices are shared, so they are replaced, not changed.
type Value struct {
	// Numbers has booleans as 0 and 1, and the parts of vectors in turn.
	Numbers []float64
	Strings []string
	Nodes   []*Node
}

// Setting is a field that has been given a value.
type Setting struct {
	Field *Field
	Value
}

// Node is one of a scene's. The methods that read fields take names that its
// type has; for others, and for a nil node, they give zero.
type Node struct {
	ID       int
	Type     *Type
	Name     string
	Settings []Setting
	// Version counts the changes since it was decoded.
	Version int
}

// Is reports whether there is a node, and of that built-in type.
func (n *Node) Is(name string) bool { return n != nil && n.Type.Name == name && n.Type.Role != Holder }

// Value is a field's, or its default.
func (n *Node) Value(name string) Value {
	if n == nil {
		return Value{}
	}
	f := n.Type.fields[name]
	if f == nil {
		return Value{}
	}
	if s := n.setting(f); s != nil {
		return s.Value
	}
	return f.Default
}

func (n *Node) setting(f *Field) *Setting {
	for i := range n.Settings {
		if n.Settings[i].Field == f {
			return &n.Settings[i]
		}
	}
	return nil
}

// Set gives a field a value that fits it.
func (n *Node) Set(f *Field, v Value) {
	if s := n.setting(f); s != nil {
		s.Value = v
	} else {
		n.Settings = append(n.Settings, Setting{f, v})
	}
}

// Port is the field that a route would mean by a name. Its Field may be nil.
func (n *Node) Port(name string) Port { return Port{n, n.Type.Field(name)} }

// Numbers reads a field.
func (n *Node) Numbers(name string) []float64 { return n.Value(name).Numbers }

// Strings reads a field.
func (n *Node) Strings(name string) []string { return n.Value(name).Strings }

// Children reads a field.
func (n *Node) Children(name string) []*Node { return n.Value(name).Nodes }

// Number reads a field's first.
func (n *Node) Number(name string) float64 { return first(n.Numbers(name)) }

// Text reads a field's first string.
func (n *Node) Text(name string) string { return first(n.Strings(name)) }

// Child reads a field's first node.
func (n *Node) Child(name string) *Node { return first(n.Children(name)) }

// Bool reads a field.
func (n *Node) Bool(name string) bool { return n.Number(name) != 0 }

// Vector reads a field's first three numbers.
func (n *Node) Vector(name string) (v spatial.Vector) {
	copy(v[:], n.Numbers(name))
	return v
}

func first[T any](list []T) (item T) {
	if len(list) > 0 {
		return list[0]
	}
	return item
}

// Clone gives a graph whose nodes can be set without changing these.
func (g *Graph) Clone() *Graph {
	nodes := make([]Node, len(g.Nodes))
	twins := func(list []*Node) []*Node {
		list = slices.Clone(list)
		for i, n := range list {
			list[i] = &nodes[n.ID]
		}
		return list
	}
	for i, n := range g.Nodes {
		nodes[i] = *n
		nodes[i].Settings = slices.Clone(n.Settings)
		for j, s := range n.Settings {
			nodes[i].Settings[j].Nodes = twins(s.Nodes)
		}
	}
	clone := &Graph{Roots: twins(g.Roots), Nodes: twins(g.Nodes), Routes: slices.Clone(g.Routes), Names: make(map[string]*Node, len(g.Names))}
	for i, r := range g.Routes {
		clone.Routes[i].From.Node, clone.Routes[i].To.Node = &nodes[r.From.Node.ID], &nodes[r.To.Node.ID]
	}
	for name, n := range g.Names {
		clone.Names[name] = &nodes[n.ID]
	}
	return clone
}
