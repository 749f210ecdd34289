package syntax

import "math"

func (p *parser) expressions() (list []Expr) {
	for more := true; more; more = p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() Expr { return p.tighterThan(0) }

// tighterThan reads an expression whose operators all bind tighter than floor.
func (p *parser) tighterThan(floor int) Expr {
	p.enter()
	e := p.operand()
	for left, right := p.token.power(); left > floor; left, right = p.token.power() {
		op := p.token
		p.next()
		second := p.tighterThan(right)
		e = fold(&Binary{op, e, second, p.lastLine})
	}
	p.nesting--
	return e
}

// fold does the plain arithmetic of numerals at once.
func fold(e *Binary) Expr {
	a, leftKnown := e.Left.(Number)
	b, rightKnown := e.Right.(Number)
	if !leftKnown || !rightKnown {
		return e
	}
	result := Number(math.NaN())
	switch e.Op {
	case Plus:
		result = a + b
	case Minus:
		result = a - b
	case Star:
		result = a * b
	case Slash:
		result = a / b
	}
	if math.IsNaN(float64(result)) {
		return e
	}
	return result
}

func (p *parser) operand() Expr {
	var e Expr
	switch op := p.token; op {
	case Minus, Not, Hash:
		p.next()
		operand := p.tighterThan(unaryPower)
		if n, known := operand.(Number); known && op == Minus {
			return -n
		}
		return &Unary{op, operand, p.lastLine}
	case "{":
		return p.table()
	case "function":
		p.next()
		return p.functionBody(p.line, false)
	case numberToken:
		e = Number(p.number)
	case stringToken:
		e = String(p.text)
	case "nil":
		e = Nil{}
	case "true", "false":
		e = Bool(op == "true")
	case "...":
		if !p.function.Variadic {
			p.reject("cannot use '...' outside a vararg function")
		}
		e, p.function.UsesVarargs = Varargs{}, true
	default:
		return p.suffixed()
	}
	p.next()
	return e
}

func (p *parser) primary() Expr {
	if p.token == nameToken {
		return p.resolve(p.name())
	}
	line := p.line
	if !p.accept("(") {
		p.reject("unexpected symbol")
	}
	inner := p.expression()
	p.closes(")", "(", line)
	return &Paren{inner}
}

// suffixed reads a name or parenthesis with its indexes and calls.
func (p *parser) suffixed() Expr {
	for e := p.primary(); ; {
		switch {
		case p.accept("."):
			key := String(p.name())
			e = &Index{e, key, p.lastLine}
		case p.accept("["):
			key := p.expression()
			p.expect("]")
			e = &Index{e, key, p.lastLine}
		case p.accept(":"):
			e = p.call(e, p.name())
		case p.token == "(" || p.token == "{" || p.token == stringToken:
			e = p.call(e, "")
		default:
			return e
		}
	}
}

func (p *parser) call(callee Expr, method string) Expr {
	c := &Call{Callee: callee, Method: method, Line: p.line}
	switch p.token {
	case "(":
		if p.line != p.lastLine {
			p.reject("ambiguous syntax (function call x new statement)")
		}
		if p.next(); p.token != ")" {
			c.Args = p.expressions()
		}
		p.closes(")", "(", c.Line)
	case "{", stringToken:
		c.Args = []Expr{p.operand()}
	default:
		p.reject("function arguments expected")
	}
	return c
}

func (p *parser) table() Expr {
	t, line := &Table{}, p.line
	p.next()
	for more := true; more && p.token != "}"; more = p.accept(",") || p.accept(";") {
		var key Expr
		start := p.line
		if p.accept("[") {
			key = p.expression()
			p.expect("]")
		} else if p.token == nameToken && p.following() == "=" {
			key = String(p.name())
		}
		if key != nil {
			p.expect("=")
		}
		value := p.expression()
		t.Fields = append(t.Fields, Field{key, value, p.lastLine, start})
	}
	p.closes("}", "{", line)
	return t
}

// following returns the token after this one.
func (p *parser) following() Token {
	ahead := p.scanner
	ahead.next()
	return ahead.token
}

func (p *parser) functionBody(line int, isMethod bool) *Function {
	f, outer := &Function{Line: line, parent: p.function}, len(p.declared)
	p.function = f
	if isMethod {
		f.Params = append(f.Params, &Variable{Name: "self"})
	}
	p.expect("(")
	for more := p.token != ")"; more; more = !f.Variadic && p.accept(",") {
		if p.token == nameToken {
			f.Params = append(f.Params, p.variable())
		} else if f.Variadic = p.accept("..."); !f.Variadic {
			p.reject("<name> or '...' expected")
		}
	}
	if p.declare(f.Params...); f.Variadic {
		f.Arg = &Variable{Name: "arg"}
		p.declare(f.Arg)
	}
	p.expect(")")
	f.Body, f.EndLine = p.statements(), p.line
	p.closes("end", "function", line)
	p.forget(outer)
	p.function = f.parent
	return f
}
