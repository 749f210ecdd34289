package graph

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/syntax"
)

// What things weigh, in bytes.
const nodeBytes, settingBytes, numberBytes = 160, 96, 8

var errLongName = fmt.Errorf("a name is over %d bytes long", limit.Name)

// Expander makes one graph. After its first error it makes nothing more.
type Expander struct {
	graph    Graph
	files    *Files
	parser   *syntax.Parser
	warnings *limit.Warnings
	parsed   map[string]parsedFile
	// declared has the name of every PROTO, in sight or not.
	declared map[string]bool

	nodes, fields, numbers limit.Budget
	depth                  int
	err                    error
}

// scope is a file, or one instance of a PROTO's body.
type scope struct {
	*origin
	names  map[string]*named
	protos *protoList
	// instance is the Holder that IS refers to.
	instance *Node
	// routes wait for a name that is yet to come.
	routes []*syntax.Element
}

// named is what a DEF means to a ROUTE and to a USE. They differ for an instance.
type named struct {
	ports, shown *Node
	finished     bool
}

// NewExpander returns one that reads Inlines and EXTERNPROTOs from files.
func NewExpander(files *Files, warnings *limit.Warnings) *Expander {
	return &Expander{
		graph: Graph{Names: map[string]*Node{}}, files: files, warnings: warnings,
		parser: syntax.NewParser(warnings), parsed: map[string]parsedFile{}, declared: map[string]bool{},
		nodes:   limit.Budget{Limit: limit.Nodes, Of: "nodes, counting each PROTO instance and Inline"},
		fields:  limit.Budget{Limit: limit.Fields, Of: "fields, routes and uses of nodes"},
		numbers: limit.Budget{Limit: limit.Numbers, Of: "numbers, counting each PROTO instance and Inline"},
	}
}

// File expands a main file.
func (x *Expander) File(data []byte) (*Graph, error) {
	elements, err := x.parser.Parse(data)
	if err != nil {
		return nil, err
	}
	return x.main(&origin{digest: sha256.Sum256(data)}, elements)
}

// Elements expands a scene that is not from a file.
func (x *Expander) Elements(elements []*syntax.Element) (*Graph, error) {
	return x.main(&origin{}, elements)
}

func (x *Expander) main(file *origin, elements []*syntax.Element) (*Graph, error) {
	main := &scope{origin: file}
	x.graph.Roots = x.body(main, elements)
	for name, n := range main.names {
		x.graph.Names[name] = n.ports
	}
	if x.graph.Bytes = x.Bytes(); x.err != nil {
		return nil, x.err
	}
	g := x.graph // a copy, which lets the parsed files go
	return &g, nil
}

// Bytes weighs all that has been made.
func (x *Expander) Bytes() int64 {
	return nodeBytes*int64(x.nodes.Used) + settingBytes*int64(x.fields.Used) + numberBytes*int64(x.numbers.Used)
}

func (s *scope) at(line int, err error) error {
	if err = syntax.At(line, err); s.file != "" {
		return fmt.Errorf("%.200s: %w", s.file, err)
	}
	return err
}

// ok keeps the first error, and reports whether there has been none.
func (x *Expander) ok(s *scope, line int, err error) bool {
	if x.err == nil && err != nil {
		x.err = s.at(line, err)
	}
	return x.err == nil
}

func (x *Expander) warn(s *scope, line int, format string, args ...any) {
	x.warnings.Add("%v", s.at(line, fmt.Errorf(format, args...)))
}

// body expands all of a scope.
func (x *Expander) body(s *scope, elements []*syntax.Element) []*Node {
	s.names = map[string]*named{}
	nodes := x.list(s, elements)
	x.finishRoutes(s)
	return nodes
}

func (x *Expander) list(s *scope, elements []*syntax.Element) (nodes []*Node) {
	for _, e := range elements {
		if len(e.Name) > limit.Name || len(e.Type) > limit.Name {
			x.ok(s, e.Line, errLongName)
		}
		if !x.ok(s, e.Line, x.fields.Spend(1)) {
			return nil
		}
		if n := x.element(s, e); n != nil && n.Type.Role != Unsupported {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// element gives the node to put in its place, if any.
func (x *Expander) element(s *scope, e *syntax.Element) *Node {
	defer func() { x.depth-- }()
	if x.depth++; x.depth > limit.Depth {
		x.ok(s, e.Line, syntax.ErrDeep)
		return nil
	}
	switch e.Type {
	case syntax.Use:
		return x.use(s, e)
	case syntax.Route:
		x.routeWhenKnown(s, e)
	case syntax.Proto, syntax.ExternProto:
		x.declareProto(s, e)
	default:
		return x.node(s, e)
	}
	return nil
}

func (x *Expander) use(s *scope, e *syntax.Element) *Node {
	switch n := s.names[e.Name]; {
	case n == nil:
		x.warn(s, e.Line, "USE %.80s is left out: nothing before it has that name", e.Name)
	case !n.finished:
		x.warn(s, e.Line, "USE %.80s is left out: it is within that node", e.Name)
	default:
		return n.shown
	}
	return nil
}

var unsupported = &Type{Name: "an unsupported node", Role: Unsupported}

func (x *Expander) node(s *scope, e *syntax.Element) *Node {
	if !x.ok(s, e.Line, x.nodes.Spend(1)) {
		return nil
	}
	n := &Node{ID: len(x.graph.Nodes), Type: types()[e.Type], Name: e.Name}
	x.graph.Nodes = append(x.graph.Nodes, n)
	p := x.findProto(s, e)
	switch {
	case p != nil:
		n.Type = p.holder
	case e.Type == HolderType:
		n.Type, e = x.scriptedHolder(s, e)
	case n.Type == nil:
		if n.Type = unsupported; !strings.HasPrefix(e.Type, "Metadata") {
			x.warnings.Add("%.80s nodes are not supported", e.Type)
		}
	}
	def := &named{ports: n, shown: n}
	if e.Name != "" {
		s.names[e.Name] = def
		x.graph.Names[e.Name] = cmp.Or(x.graph.Names[e.Name], n)
	}
	for i := range e.Fields {
		if x.ok(s, e.Line, x.fields.Spend(1)) {
			x.field(s, n, &e.Fields[i])
		}
	}
	switch {
	case p != nil:
		def.shown = x.instantiate(s, e.Line, p, n)
	case n.Is("Inline"):
		x.inline(s, e.Line, n)
	}
	def.finished = true
	return def.shown
}

func (x *Expander) field(s *scope, n *Node, given *syntax.Field) {
	nodes := x.list(s, given.Elements) // even to be dropped, since they may be USEd
	if len(given.Name)+len(given.Is) > 2*limit.Name {
		x.ok(s, given.Line, errLongName)
	}
	if n.Type.Role == Unsupported {
		return
	}
	if given.Name == "" {
		for _, child := range nodes {
			x.adopt(s, given.Line, n, child)
		}
		return
	}
	switch f := n.Type.Field(given.Name); {
	case f == nil && !slices.Contains(remarks, given.Name):
		x.warnings.Add("the field %.80s of %.80s is not supported", given.Name, n.Type.Name)
	case f == nil:
	case given.Is != "":
		x.connect(s, given, Port{n, f})
	default:
		x.assign(s, given.Line, Port{n, f}, x.value(s, given, f, nodes))
	}
}

func (x *Expander) adopt(s *scope, line int, parent, child *Node) {
	if f := parent.Type.Field(child.ContainerIn(parent.Type)); f != nil && f.Kind.Base == Nodal {
		x.assign(s, line, Port{parent, f}, Value{Nodes: []*Node{child}})
	} else {
		x.warn(s, line, "%.80s is left out: it does not belong in %.80s", child.Type.Name, parent.Type.Name)
	}
}

// value reads what was given for a field.
func (x *Expander) value(s *scope, given *syntax.Field, f *Field, nodes []*Node) Value {
	if given.Raw && (f.Kind.Base != Textual || f.Kind.Many) {
		if err := x.parser.ReadRaw(given, f.Kind.Base == Textual); err != nil {
			x.ok(s, given.Line, fmt.Errorf("%.80s: %w", f.Name, err))
		}
	}
	return Value{Numbers: given.Numbers, Strings: given.Strings, Nodes: nodes}
}

func (x *Expander) assign(s *scope, line int, to Port, v Value) {
	n, f := to.Node, to.Field
	size := len(v.Numbers) + len(v.Nodes) + len(n.Settings)/numberBytes
	for _, text := range v.Strings {
		size += limit.StringNumbers + len(text)/numberBytes
	}
	if err := f.Kind.Check(v); err != nil {
		x.ok(s, line, fmt.Errorf("%.80s of %.80s: %w", f.Name, n.Type.Name, err))
	}
	if !x.ok(s, line, x.numbers.Spend(size)) {
		return
	}
	if f.Name == "url" && n.Type.Role != Holder {
		v.Strings = x.locate(s, line, v.Strings)
	}
	if f.Kind.Base == Nodal {
		// In XML each child comes by itself.
		var earlier []*Node
		if had := n.setting(f); had != nil && f.Kind.Many {
			earlier = had.Nodes
		}
		v.Nodes = append(earlier, v.Nodes...)
	}
	n.Set(f, v)
}
