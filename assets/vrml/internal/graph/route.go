package graph

import "paranode/assets/vrml/internal/syntax"

// routeWhenKnown lets a ROUTE come before its nodes, as XML authors often have it.
func (x *Expander) routeWhenKnown(s *scope, e *syntax.Element) {
	if !x.ok(s, e.Line, x.fields.Spend(len(e.Fields))) {
		return
	}
	if s.names[e.Text("fromNode")] == nil || s.names[e.Text("toNode")] == nil {
		s.routes = append(s.routes, e)
	} else {
		x.route(s, e)
	}
}

func (x *Expander) finishRoutes(s *scope) {
	for _, route := range s.routes {
		x.route(s, route)
	}
}

func (x *Expander) route(s *scope, e *syntax.Element) {
	from, to := x.routeEnd(s, e, "from"), x.routeEnd(s, e, "to")
	if from.Field != nil && to.Field != nil {
		x.join(s, e.Line, from, to)
	}
}

func (x *Expander) routeEnd(s *scope, e *syntax.Element, end string) Port {
	name, field := e.Text(end+"Node"), e.Text(end+"Field")
	if !x.ok(s, e.Line, x.numbers.Spend((len(name)+len(field))/numberBytes)) {
		return Port{}
	}
	def := s.names[name]
	if def == nil {
		x.warn(s, e.Line, "a ROUTE is left out: no node is named %.80q", name)
		return Port{}
	}
	port := def.ports.Port(field)
	if port.Field == nil && def.ports.Type.Role != Unsupported {
		x.warnings.Add("routes for the field %.80s of %.80s are not supported", field, def.ports.Type.Name)
	}
	return port
}

func (x *Expander) join(s *scope, line int, from, to Port) {
	switch {
	case from.Field.Kind.Base == Nodal:
		x.warnings.Add("routes that carry nodes are not supported")
	case !to.Field.Kind.takes(from.Field.Kind):
		x.warn(s, line, "a ROUTE is left out: it joins %s to %s", from.Field.Kind.Name, to.Field.Kind.Name)
	case x.ok(s, line, x.fields.Spend(1)):
		x.graph.Routes = append(x.graph.Routes, Route{from, to})
	}
}
