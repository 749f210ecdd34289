package graph

import (
	"fmt"
	"slices"
	"strings"

	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/syntax"
)

// proto is a PROTO or EXTERNPROTO. Its holder is nil until it is first used.
type proto struct {
	element *syntax.Element
	// home has the file and the PROTOs that its body sees. It is not among them,
	// so it cannot hold itself.
	home   scope
	holder *Type
}

// protoList is the PROTOs in sight, newest first.
type protoList struct {
	*proto
	earlier *protoList
}

// protosPerNumber is how many are searched for the price of a number.
const protosPerNumber = 8

func (x *Expander) declareProto(s *scope, e *syntax.Element) {
	if e.Type == syntax.ExternProto && types()[e.Name] != nil {
		return // a stand-in for browsers that lack the node
	}
	x.declared[e.Name] = true
	s.protos = &protoList{&proto{element: e, home: scope{origin: s.origin, protos: s.protos}}, s.protos}
}

// findProto gives nil for a built-in type, and for an EXTERNPROTO that is lost.
func (x *Expander) findProto(s *scope, e *syntax.Element) *proto {
	if !x.declared[e.Type] {
		return nil
	}
	list, searched := s.protos, 0
	for ; list != nil && list.element.Name != e.Type; list = list.earlier {
		searched++
	}
	if !x.ok(s, e.Line, x.numbers.Spend(searched/protosPerNumber)) || list == nil {
		return nil
	}
	p := list.proto
	for p.element.Type == syntax.ExternProto {
		found := x.external(p)
		if found == nil {
			return nil
		}
		*p = *found
	}
	if p.holder == nil {
		p.holder = x.holderType(&p.home, p.element.Name, p.element.Fields)
	}
	return p
}

func (x *Expander) holderType(s *scope, name string, declarations []syntax.Field) *Type {
	t := &Type{Name: name, Role: Holder, fields: map[string]*Field{}}
	for i := range declarations {
		d := &declarations[i]
		if d.Kind == "" {
			continue
		}
		kind, err := kindNamed(d.Kind)
		if len(t.fields) == limit.ProtoFields || len(d.Name) > limit.Name {
			err = fmt.Errorf("a PROTO can have %d fields, with names of %d bytes", limit.ProtoFields, limit.Name)
		}
		if !x.ok(s, d.Line, err) || !x.ok(s, d.Line, x.fields.Spend(1)) {
			break
		}
		f := &Field{Name: d.Name, Kind: kind, Default: kind.zero(), access: d.Access}
		if v := x.value(s, d, f, nil); len(v.Numbers)+len(v.Strings) > 0 {
			if err := kind.Check(v); err != nil {
				x.ok(s, d.Line, fmt.Errorf("%.80s of %.80s: %w", f.Name, name, err))
			}
			f.Default = v
		}
		t.fields[d.Name] = f
	}
	return t
}

// scriptedHolder reads the kinds out of the names of an element's fields.
func (x *Expander) scriptedHolder(s *scope, e *syntax.Element) (*Type, *syntax.Element) {
	plain := *e
	plain.Fields = slices.Clone(e.Fields)
	for i := range plain.Fields {
		f := &plain.Fields[i]
		f.Kind, f.Name, _ = strings.Cut(f.Name, " ")
	}
	return x.holderType(s, HolderType, plain.Fields), &plain
}

// instantiate copies a PROTO's body, and gives the one node of it that shows.
func (x *Expander) instantiate(s *scope, line int, p *proto, holder *Node) *Node {
	inner := p.home
	inner.names = map[string]*named{}
	var body []*syntax.Element
	if !x.ok(s, line, x.fields.Spend(len(p.element.Fields))) {
		return nil
	}
	for i := range p.element.Fields {
		d := &p.element.Fields[i]
		if f := holder.Type.fields[d.Name]; d.Kind == "" {
			body = append(body, d.Elements...)
		} else if f != nil && len(d.Elements) > 0 && holder.setting(f) == nil {
			x.assign(&inner, d.Line, Port{holder, f}, Value{Nodes: x.list(&inner, d.Elements)})
		}
	}
	inner.instance = holder
	var shown *Node
	// The first is what the instance is, even if it is unsupported.
	for i, e := range body {
		if e.Type != syntax.Route && e.Type != syntax.Proto && e.Type != syntax.ExternProto {
			shown, body = first(x.list(&inner, body[:i+1])), body[i+1:]
			break
		}
	}
	x.list(&inner, body)
	x.finishRoutes(&inner)
	return shown
}

// connect does what IS says.
func (x *Expander) connect(s *scope, given *syntax.Field, inner Port) {
	if s.instance == nil || s.instance.Type.fields[given.Is] == nil {
		x.warn(s, given.Line, "IS %.80s is left out: no PROTO round it has that field", given.Is)
		return
	}
	outer := Port{s.instance, s.instance.Type.fields[given.Is]}
	access := outer.Field.access
	if access&syntax.Initial != 0 {
		x.assign(s, given.Line, inner, s.instance.Value(given.Is))
	}
	if outer.Field.Kind.Base == Nodal {
		return
	}
	if access&syntax.In != 0 {
		x.join(s, given.Line, outer, inner)
	}
	if access&syntax.Out != 0 {
		x.join(s, given.Line, inner, outer)
	}
}

// Fields lists a type's in order of name.
func (t *Type) Fields() []*Field {
	fields := make([]*Field, 0, len(t.fields))
	for _, f := range t.fields {
		fields = append(fields, f)
	}
	slices.SortFunc(fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}
