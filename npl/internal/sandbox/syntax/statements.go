package syntax

// block reads statements in a scope of their own, which starts with variables.
func (p *parser) block(variables ...*Variable) []Stmt {
	outer := len(p.declared)
	p.declare(variables...)
	body := p.statements()
	p.forget(outer)
	return body
}

func (p *parser) statements() (body []Stmt) {
	p.enter()
	for last := false; !last && !p.token.endsBlock(); p.accept(";") {
		last = p.token == "return" || p.token == "break"
		body = append(body, p.statement())
	}
	p.nesting--
	return body
}

func (p *parser) statement() Stmt {
	switch line := p.line; {
	case p.accept("if"):
		return p.branches(line)
	case p.accept("while"):
		condition := p.expression()
		return &Loop{Clause: Clause{condition, p.loopBody("while", line), line}}
	case p.accept("do"):
		body := p.block()
		p.closes("end", "do", line)
		return Block(body)
	case p.accept("for"):
		return p.forLoop(line)
	case p.accept("repeat"):
		return p.repeatLoop(line)
	case p.accept("function"):
		return p.functionStatement(line)
	case p.accept("local"):
		return p.local()
	case p.accept("return"):
		if p.token.endsBlock() || p.token == ";" {
			return &Results{nil, line}
		}
		return &Results{p.expressions(), line}
	case p.accept("break"):
		if p.function.loops == 0 {
			p.reject("no loop to break")
		}
		return Leave{}
	}
	first := p.suffixed()
	if call, ok := first.(*Call); ok {
		return call
	}
	targets := []Expr{p.target(first)}
	for p.accept(",") {
		targets = append(targets, p.target(p.suffixed()))
	}
	p.expect("=")
	values := p.expressions()
	return &Assign{targets, values, p.lastLine}
}

func (p *parser) target(e Expr) Expr {
	switch e := e.(type) {
	case Local:
		e.Assigned = true
	case Upvalue:
		e.Assigned = true
	case *Global, *Index:
	default:
		p.reject("syntax error")
	}
	return e
}

func (p *parser) branches(line int) (clauses Branches) {
	for more := true; more; more = p.accept("elseif") {
		condition := p.expression()
		at := p.lastLine
		p.expect("then")
		clauses = append(clauses, Clause{condition, p.block(), at})
	}
	if at := p.line; p.accept("else") {
		clauses = append(clauses, Clause{nil, p.block(), at})
	}
	p.closes("end", "if", line)
	return clauses
}

func (p *parser) loopBody(opener Token, line int, variables ...*Variable) []Stmt {
	p.expect("do")
	p.function.loops++
	body := p.block(variables...)
	p.function.loops--
	p.closes("end", opener, line)
	return body
}

func (p *parser) repeatLoop(line int) Stmt {
	outer := len(p.declared)
	p.function.loops++
	body := p.statements()
	p.function.loops--
	p.closes("until", "repeat", line)
	condition := p.expression() // it sees the body's locals
	p.forget(outer)
	return &Loop{Clause{condition, body, p.lastLine}, true}
}

func (p *parser) forLoop(line int) Stmt {
	head := Declare{Variables: []*Variable{p.variable()}, Line: line}
	if p.accept("=") {
		head.Values = []Expr{p.expression(), nil, Number(1)}
		p.expect(",")
		if head.Values[1] = p.expression(); p.accept(",") {
			head.Values[2] = p.expression()
		}
		return &NumericFor{head, p.loopBody("for", line, head.Variables...)}
	}
	if p.token != "," && p.token != "in" {
		p.reject("'=' or 'in' expected")
	}
	for p.accept(",") {
		head.Variables = append(head.Variables, p.variable())
	}
	p.expect("in")
	head.Values = p.expressions()
	return &GenericFor{head, p.loopBody("for", line, head.Variables...)}
}

func (p *parser) functionStatement(line int) Stmt {
	target, isMethod := p.resolve(p.name()), false
	for !isMethod && (p.token == "." || p.token == ":") {
		isMethod = p.token == ":"
		p.next()
		target = &Index{target, String(p.name()), line}
	}
	return &Assign{[]Expr{p.target(target)}, []Expr{p.functionBody(line, isMethod)}, line}
}

func (p *parser) local() Stmt {
	if p.accept("function") {
		v := p.variable()
		p.declare(v)
		return &DeclareFunction{v, p.functionBody(p.line, false)}
	}
	s := &Declare{Line: p.line}
	for more := true; more; more = p.accept(",") {
		s.Variables = append(s.Variables, p.variable())
	}
	if p.accept("=") {
		s.Values = p.expressions()
	}
	p.declare(s.Variables...)
	return s
}
