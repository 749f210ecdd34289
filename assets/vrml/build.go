package vrml

import (
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/live"
	"paranode/assets/vrml/internal/paint"
	"paranode/assets/vrml/internal/syntax"
)

// Element is a node, or a statement of the Type "USE" or "ROUTE", as Build takes it.
type Element struct {
	Type string
	// Name is what a node is DEF'd as, or what a USE uses.
	Name   string
	Fields []Field
}

// Field is one of an Element's. One with no name holds elements whose own types say
// where they belong.
type Field struct {
	Name string
	// Numbers has booleans as 0 and 1.
	Numbers  []float64
	Strings  []string
	Elements []*Element
}

// What a script may give Build.
const (
	MaxDepth     = limit.Depth
	MaxName      = limit.Name
	MaxMagnitude = limit.Magnitude
)

// NewRoute makes a ROUTE between two ends written as node.field.
func NewRoute(from, to string) (*Element, error) {
	route, err := syntax.NewRoute(from, to)
	if err != nil {
		return nil, err
	}
	e := &Element{Type: route.Type}
	for _, f := range route.Fields {
		e.Fields = append(e.Fields, Field{Name: f.Name, Strings: f.Strings})
	}
	return e, nil
}

// Build makes a scene that is not from a file, and so opens none: the pictures of
// its ImageTextures are Wanted, unless they are data: URIs. It also gives the work
// that it did, even in vain, in units of about ten nanoseconds.
func Build(elements []*Element) (s *Scene, work int64, err error) {
	var warnings limit.Warnings
	expander := graph.NewExpander(graph.NewFiles(nil), &warnings)
	g, err := expander.Elements(parsed(elements, map[*Element]*syntax.Element{}))
	var pictures paint.Pictures
	var pixels int
	if err == nil {
		pictures, pixels, err = paint.LoadBuilt(g, &warnings)
	}
	if err == nil {
		s, work, err = live.NewScene(g, pictures, warnings)
	}
	if err == nil {
		live.Weigh(s, pixelBytes*int64(pixels))
	}
	return s, work + pixelWork*int64(pixels) + expander.Bytes()/bytesPerWork, err
}

const (
	// bytesPerWork is how much of a graph is made in a unit of work.
	bytesPerWork = 4
	// What a decoded pixel takes.
	pixelBytes, pixelWork = 4, 4
)

// parsed gives elements as a parser would, with each that is shared translated once.
func parsed(elements []*Element, done map[*Element]*syntax.Element) (list []*syntax.Element) {
	for _, e := range elements {
		if done[e] == nil {
			fields := make([]syntax.Field, len(e.Fields))
			done[e] = &syntax.Element{Type: e.Type, Name: e.Name, Fields: fields}
			for i, f := range e.Fields {
				fields[i] = syntax.Field{Name: f.Name, Numbers: f.Numbers, Strings: f.Strings, Elements: parsed(f.Elements, done)}
			}
		}
		list = append(list, done[e])
	}
	return list
}
