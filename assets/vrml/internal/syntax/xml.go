package syntax

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"paranode/assets/vrml/internal/limit"
)

// markup parses X3D's XML. No DTD is read, so no entity can expand.
type markup struct {
	*Parser
	decoder *xml.Decoder
}

func (p *Parser) parseXML(text string) ([]*Element, error) {
	// The decoder gathers all of a tag's attributes before they can be counted.
	if strings.Count(text, "=") > 2*limit.Fields {
		return nil, fmt.Errorf("the scene is over the limit of %d fields", limit.Fields)
	}
	m := markup{p, xml.NewDecoder(strings.NewReader(text))}
	m.decoder.Entity = xml.HTMLEntity
	m.decoder.CharsetReader = func(_ string, utf8 io.Reader) (io.Reader, error) { return utf8, nil }
	var file Element
	if err := m.content(&file, 0); err != nil {
		line, _ := m.decoder.InputPos()
		if bad := (*xml.SyntaxError)(nil); errors.As(err, &bad) {
			err = fmt.Errorf("bad XML: %.200s", bad.Msg)
		}
		return nil, At(line, err)
	}
	for _, root := range childrenOf(&file) {
		for _, scene := range childrenOf(root) {
			if root.Type == "X3D" && scene.Type == "Scene" {
				return childrenOf(scene), nil
			}
		}
	}
	return nil, errors.New("its XML has no <Scene> within an <X3D>")
}

func childrenOf(e *Element) (children []*Element) {
	for i := range e.Fields {
		children = append(children, e.Fields[i].Elements...)
	}
	return children
}

// content reads what is within an element's tags.
func (m markup) content(parent *Element, depth int) error {
	if depth > limit.Depth {
		return ErrDeep
	}
	for {
		line, _ := m.decoder.InputPos()
		token, err := m.decoder.Token()
		if depth == 0 && errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch tag := token.(type) {
		case xml.EndElement:
			return nil
		case xml.StartElement:
			e := &Element{Type: tag.Name.Local, Line: line}
			if err := cmp.Or(m.elements.Spend(1), m.fields.Spend(len(tag.Attr)), readAttributes(e, tag.Attr)); err != nil {
				return err
			}
			if err := m.content(e, depth+1); err != nil {
				return err
			}
			m.adopt(parent, e)
		}
	}
}

func readAttributes(e *Element, attributes []xml.Attr) error {
	for _, a := range attributes {
		if len(a.Name.Local) > limit.Name {
			return fmt.Errorf("the name %.40q is over %d bytes long", a.Name.Local, limit.Name)
		}
		if a.Name.Space == "" && a.Name.Local != "xmlns" {
			e.Fields = append(e.Fields, Field{Name: a.Name.Local, Strings: []string{a.Value}, Raw: true, Line: e.Line})
		}
	}
	return nil
}

// take removes an attribute that is not a field, and gives its value.
func (e *Element) take(name string) string {
	for i, f := range e.Fields {
		if f.Name == name && f.Raw {
			e.Fields = append(e.Fields[:i], e.Fields[i+1:]...)
			return f.Strings[0]
		}
	}
	return ""
}

// adopt turns a tag into what the classic encoding has in its place.
func (m markup) adopt(parent, e *Element) {
	holder := Field{Line: e.Line, Name: e.take("containerField"), Elements: []*Element{e}}
	switch e.Type {
	case "head", "EXPORT":
		return
	case "unit", "IMPORT":
		m.warnings.Add("%s statements are not supported", strings.ToUpper(e.Type))
		return
	case "IS", "ProtoInterface", "ProtoBody":
		parent.Fields = append(parent.Fields, e.Fields...)
		return
	case "connect":
		holder = Field{Line: e.Line, Name: e.Text("nodeField"), Is: e.Text("protoField")}
	case "field", "fieldValue":
		holder = Field{Line: e.Line, Name: e.Text("name"), Kind: e.Text("type"), Elements: childrenOf(e)}
		if holder.Access = cmp.Or(accesses[e.Text("accessType")], Initial); e.Text("value") != "" {
			holder.Strings, holder.Raw = []string{e.Text("value")}, true
		}
	case "ProtoDeclare":
		e.Type, e.Name = Proto, e.take("name")
	case "ExternProtoDeclare":
		e.Type, e.Name = ExternProto, e.take("name")
	case "ProtoInstance":
		e.Type = e.take("name")
		fallthrough
	default:
		e.Name = strings.TrimSpace(e.take("DEF"))
		if used := strings.TrimSpace(e.take("USE")); used != "" {
			*e = Element{Type: Use, Name: used, Line: e.Line}
		}
	}
	parent.Fields = append(parent.Fields, holder)
}
