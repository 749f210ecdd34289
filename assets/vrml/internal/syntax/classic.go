package syntax

import (
	"strings"

	"paranode/assets/vrml/internal/limit"
)

// classic parses VRML97, and X3D in the same encoding.
type classic struct {
	scanner
	*Parser
	depth int
}

func (p *Parser) parseClassic(text string) ([]*Element, error) {
	c := &classic{scanner: scanner{rest: text, line: 1}, Parser: p}
	c.next()
	elements := c.statements("")
	return elements, c.err
}

func (c *classic) statements(end string) (elements []*Element) {
	for c.token != end && c.err == nil {
		if !c.skipHeading() {
			elements = append(elements, c.element())
		}
	}
	c.next()
	return elements
}

// headings gives the number of words in each statement that places nothing.
var headings = map[string]int{"PROFILE": 2, "COMPONENT": 2, "META": 3, "UNIT": 4, "IMPORT": 2, "EXPORT": 2}

func (c *classic) skipHeading() bool {
	words := headings[c.token]
	if c.token == "UNIT" || c.token == "IMPORT" {
		c.warnings.Add("%s statements are not supported", c.token)
	}
	for range words {
		c.next()
	}
	if words > 0 && c.skip("AS") {
		c.next()
	}
	return words > 0
}

func (c *classic) element() *Element {
	if c.depth++; c.depth > limit.Depth {
		c.fail(ErrDeep)
	}
	defer func() { c.depth-- }()
	c.fail(c.elements.Spend(1))
	e := &Element{Line: c.line}
	switch e.Type = c.word("a node"); e.Type {
	case Use:
		e.Name = c.word("a name")
	case Route:
		from := c.routeEnd()
		c.expect("TO")
		route, err := NewRoute(from, c.routeEnd())
		if c.fail(err); err == nil {
			e.Fields = route.Fields
		}
	case Proto, ExternProto:
		c.prototype(e)
	case "DEF":
		e.Name, e.Type = c.word("a name"), c.word("a node")
		fallthrough
	default:
		c.expect("{")
		for !c.skip("}") && c.err == nil {
			e.Fields = append(e.Fields, c.field())
		}
	}
	return e
}

// routeEnd reads node.field, which may have spaces round its dot.
func (c *classic) routeEnd() string {
	end := c.word("node.field")
	if strings.HasPrefix(c.token, ".") {
		end += c.word("a field")
	}
	if strings.HasSuffix(end, ".") {
		end += c.word("a field")
	}
	return end
}

func (c *classic) prototype(e *Element) {
	e.Name = c.word("a name")
	for c.expect("["); !c.skip("]") && c.err == nil; {
		if accesses[c.token] == 0 {
			c.expected("field, exposedField, eventIn or eventOut")
		}
		f := c.declaration()
		if e.Type == Proto && f.Access&Initial != 0 {
			c.value(&f)
		}
		e.Fields = append(e.Fields, f)
	}
	body := Field{Line: c.line}
	if e.Type == Proto {
		c.expect("{")
		body.Elements = c.statements("}")
	} else {
		body.Name = "url"
		c.value(&body)
	}
	e.Fields = append(e.Fields, body)
}

func (c *classic) declaration() Field {
	c.fail(c.fields.Spend(1))
	f := Field{Line: c.line}
	f.Access, f.Kind, f.Name = accesses[c.next()], c.word("a field's type"), c.word("a field's name")
	return f
}

func (c *classic) field() Field {
	f := Field{Line: c.line}
	switch {
	case c.token == Route || c.token == Proto || c.token == ExternProto:
		f.Elements = []*Element{c.element()}
		return f
	case accesses[c.token] != 0:
		f = c.declaration()
	default:
		c.fail(c.fields.Spend(1))
		f.Name = c.word(`a field or "}"`)
	}
	if c.skip("IS") {
		f.Is = c.word("a field's name")
	} else if f.Kind == "" || f.Access&Initial != 0 {
		c.value(&f)
	}
	return f
}

// value needs no type: a run of numbers ends at the next field's name.
func (c *classic) value(f *Field) {
	switch {
	case c.skip("NULL"):
	case c.skip("["):
		for !c.skip("]") && c.err == nil {
			if !c.literal(f, &c.numbers) && !c.skip("NULL") {
				f.Elements = append(f.Elements, c.item(f))
			}
		}
	case c.literal(f, &c.numbers):
		for c.literal(f, &c.numbers) {
			continue
		}
	default:
		f.Elements = []*Element{c.element()}
	}
}

func (c *classic) item(list *Field) *Element {
	if len(list.Numbers)+len(list.Strings) > 0 {
		c.expected(`another value or "]"`)
	}
	return c.element()
}
