// Package script writes a graph as the Lua tables that ParaScene.CreateScene takes.
package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"paranode/assets/vrml/internal/graph"
)

const (
	lineWidth = 110
	// A Lua function has 250 registers, and an open table holds one for each of up
	// to listBatch items. A node that would start beyond maxRegisters is written
	// as a statement of its own.
	listBatch, maxRegisters = 50, 120
)

type writer struct {
	names   map[*graph.Node]string
	written map[*graph.Node]bool
	parts   []string
	// numbers and texts are the main function's constants, and long names the parts that are texts.
	numbers map[float64]bool
	texts   map[string]bool
	long    map[string]string
	// room is at least the bytes that are left. Below zero, the writing stops.
	room int
}

// ErrTooLong says that a script would be over its limit.
var ErrTooLong = errors.New("the script is too long")

// spend reports whether there was room for so many bytes.
func (w *writer) spend(bytes int) bool {
	w.room -= bytes
	return w.room >= 0
}

// Write gives statements that leave the list of elements in the local "nodes".
// It gives up as soon as they must be over a limit, in bytes.
func Write(g *graph.Graph, limit int) (string, error) {
	w := &writer{
		names: nameAll(g), written: map[*graph.Node]bool{}, room: limit,
		numbers: map[float64]bool{}, texts: map[string]bool{}, long: map[string]string{},
	}
	var out strings.Builder
	w.children(&out, nil, "", g.Roots, 1, 0)
	var unseen strings.Builder
	for _, n := range g.Nodes {
		if w.names[n] != "" && !w.written[n] {
			w.children(&unseen, nil, "", []*graph.Node{n}, 2, 2*listBatch)
		}
	}
	if unseen.Len() > 0 {
		fmt.Fprintf(&out, "\n  -- The fields and the hidden workings of PROTO instances.\n  {\"Switch\",%s\n  },", &unseen)
	}
	for _, r := range g.Routes {
		from, to := w.port(r.From), w.port(r.To)
		if !w.spend(len(from) + len(to)) {
			break
		}
		fmt.Fprintf(&out, "\n  {\"ROUTE\", %s, %s},", from, to)
	}
	var parts string
	if len(w.parts) > 0 {
		parts = "local parts = {}\n" + strings.Join(w.parts, "")
	}
	lua := parts + "local nodes = {" + out.String() + "\n}\n"
	if w.room < 0 || len(lua) > limit {
		return "", ErrTooLong
	}
	return lua, nil
}

func (w *writer) port(p graph.Port) string { return Quote(w.names[p.Node] + "." + fieldName(p)) }

// fieldName has no dot, at which a route's end would be split.
func fieldName(p graph.Port) string { return strings.ReplaceAll(p.Field.Name, ".", "_") }

// nameAll keeps the names that scripts know nodes by, and makes one up for each
// other node that a USE or a ROUTE will need.
func nameAll(g *graph.Graph) map[*graph.Node]string {
	uses := make([]int, len(g.Nodes))
	count := func(nodes ...*graph.Node) {
		for _, n := range nodes {
			uses[n.ID]++
		}
	}
	count(g.Roots...)
	for _, r := range g.Routes {
		count(r.From.Node, r.From.Node, r.To.Node, r.To.Node)
	}
	for _, n := range g.Nodes {
		for _, s := range n.Settings {
			count(s.Nodes...)
		}
	}
	names, serial := map[*graph.Node]string{}, 0
	for _, n := range g.Nodes {
		switch {
		case n.Type.Role == graph.Unsupported:
		case g.Names[n.Name] == n:
			names[n] = n.Name
		case uses[n.ID] > 1:
			for names[n] == "" || g.Names[names[n]] != nil {
				serial++
				names[n] = fmt.Sprintf("%.40s_%d", n.Type.Name, serial)
			}
		}
	}
	return names
}

func (w *writer) children(out *strings.Builder, parent *graph.Node, field string, nodes []*graph.Node, depth, registers int) {
	for i, n := range nodes {
		if !w.spend(2*depth + len(w.names[n]) + len("{},")) {
			return
		}
		container := ""
		if parent != nil && n.ContainerIn(parent.Type) != field {
			container = ", containerField = " + Quote(field)
		}
		out.WriteString("\n" + strings.Repeat("  ", depth))
		if held := registers + min(i, listBatch) + 8; held <= maxRegisters || w.written[n] {
			w.node(out, n, container, depth, held)
		} else {
			var part strings.Builder
			w.node(&part, n, container, 0, 0)
			out.WriteString(w.part(part.String()))
		}
		out.WriteByte(',')
	}
}

func (w *writer) node(out *strings.Builder, n *graph.Node, container string, depth, registers int) {
	if w.written[n] {
		fmt.Fprintf(out, `{"USE", %s%s}`, Quote(w.names[n]), container)
		return
	}
	w.written[n] = true
	kind, isHolder := n.Type.Name, n.Type.Role == graph.Holder
	if isHolder {
		kind = graph.HolderType
	}
	out.WriteString("{" + Quote(kind))
	if w.names[n] != "" {
		out.WriteString(", DEF = " + Quote(w.names[n]))
	}
	out.WriteString(container)
	for _, s := range w.data(n) {
		key := s.Field.Name
		if isHolder {
			key = s.Field.Kind.Name + " " + fieldName(graph.Port{Node: n, Field: s.Field})
		}
		if !w.spend(len(key)) {
			return
		}
		fmt.Fprintf(out, ", %s = %s", Key(key), w.value(s, depth+2))
	}
	closing := "}"
	for _, s := range n.Settings {
		if len(s.Nodes) == 0 || isHolder {
			continue
		}
		if closing == "}" {
			out.WriteByte(',')
		} else {
			registers += min(len(n.Children("children")), listBatch)
		}
		closing = "\n" + strings.Repeat("  ", depth) + "}"
		w.children(out, n, s.Field.Name, s.Nodes, depth+1, registers)
	}
	out.WriteString(closing)
}

// data lists the fields to write that do not hold nodes.
func (w *writer) data(n *graph.Node) (settings []graph.Setting) {
	if n.Type.Role == graph.Holder {
		for _, f := range n.Type.Fields() {
			settings = append(settings, graph.Setting{Field: f, Value: n.Value(f.Name)})
		}
	} else {
		settings = slices.Clone(n.Settings)
	}
	return slices.DeleteFunc(settings, func(s graph.Setting) bool { return s.Field.Kind.Base == graph.Nodal })
}
