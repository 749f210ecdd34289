// Package syntax parses the classic and the XML encodings to one tree. It does
// not know what any node means, or which fields it has.
package syntax

import (
	"errors"
	"fmt"
	"strings"

	"paranode/assets/vrml/internal/limit"
)

// The types of Element that are statements, not nodes.
const (
	Use         = "USE"
	Route       = "ROUTE"       // has the fields fromNode, fromField, toNode and toField
	Proto       = "PROTO"       // has its declarations, and its body as fields with no name
	ExternProto = "EXTERNPROTO" // has its declarations, and a field url that is not one
)

// Element is a node or a statement, as written.
type Element struct {
	Type string
	// Name is what a node is DEF'd as, or what a statement uses or declares.
	Name   string
	Fields []Field
	// Line is zero for what did not come from a file.
	Line int
}

// Field is a field as written. One with no name holds elements whose own types
// say where they belong.
type Field struct {
	Name string
	// Numbers has booleans as 0 and 1.
	Numbers  []float64
	Strings  []string
	Elements []*Element
	// Raw says that Strings is one XML attribute, to be read once its type is known.
	Raw bool
	// Is names the field of the enclosing PROTO that this one stands for.
	Is string
	// Kind, such as "SFColor", and Access are set if the field is declared here.
	Kind   string
	Access Access
	Line   int
}

// Access says which ways a declared field's value goes.
type Access uint8

// An exposedField has all three.
const (
	Initial Access = 1 << iota
	In
	Out
)

var accesses = map[string]Access{
	"field": Initial, "eventIn": In, "eventOut": Out, "exposedField": Initial | In | Out,
	"initializeOnly": Initial, "inputOnly": In, "outputOnly": Out, "inputOutput": Initial | In | Out,
}

// NewRoute makes a ROUTE between two ends written as node.field.
func NewRoute(from, to string) (*Element, error) {
	route := &Element{Type: Route}
	for _, end := range [][2]string{{"from", from}, {"to", to}} {
		dot := strings.LastIndexByte(end[1], '.')
		if dot <= 0 || dot == len(end[1])-1 {
			return nil, fmt.Errorf("a ROUTE's ends are written as node.field, not %.40q", end[1])
		}
		route.Fields = append(route.Fields,
			Field{Name: end[0] + "Node", Strings: []string{end[1][:dot]}}, Field{Name: end[0] + "Field", Strings: []string{end[1][dot+1:]}})
	}
	return route, nil
}

// Text is the first string of the field of that name, or "".
func (e *Element) Text(name string) string {
	for i := range e.Fields {
		if f := &e.Fields[i]; f.Name == name && len(f.Strings) > 0 {
			return f.Strings[0]
		}
	}
	return ""
}

// Parser reads the files of one scene, within limits that they share.
type Parser struct {
	bytes, elements, fields, numbers limit.Budget
	warnings                         *limit.Warnings
}

// NewParser returns a parser that names what it skips in warnings.
func NewParser(warnings *limit.Warnings) *Parser {
	return &Parser{
		bytes:    limit.Budget{Limit: limit.Bytes, Of: "bytes of text"},
		elements: limit.Budget{Limit: 2 * limit.Nodes, Of: "nodes and routes"},
		fields:   limit.Budget{Limit: limit.Fields, Of: "fields"},
		numbers:  limit.Budget{Limit: limit.Numbers, Of: "numbers"},
		warnings: warnings,
	}
}

// Parse gives a file's top-level elements.
func (p *Parser) Parse(data []byte) ([]*Element, error) {
	text, err := unpack(data, &p.bytes)
	if err != nil {
		return nil, err
	}
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, errors.New("the file is empty")
	case strings.HasPrefix(start, "<"):
		return p.parseXML(text)
	case hasHeader(start, "#VRML V1"), hasHeader(start, "#Inventor"):
		return nil, errors.New("VRML 1.0 and Open Inventor are not supported: convert the file to VRML97")
	case hasHeader(start, "#VRML"), hasHeader(start, "#X3D"):
		return p.parseClassic(text)
	}
	return nil, errors.New(`it starts with neither "#VRML V2.0 utf8" nor XML`)
}

func hasHeader(text, header string) bool {
	return strings.EqualFold(text[:min(len(text), len(header))], header)
}

// At adds a line, if it is known, to an error.
func At(line int, err error) error {
	if err == nil || line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// ErrDeep is the error for nesting beyond limit.Depth.
var ErrDeep = fmt.Errorf("nodes are nested more than %d deep", limit.Depth)
