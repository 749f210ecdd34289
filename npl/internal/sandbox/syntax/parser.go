package syntax

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxSource bounds the time and memory of a parse; the tree and its code can
	// take a hundred times the size of their source.
	MaxSource = 4 << 20
	// maxNesting, maxLocals and maxUpvalues are the reference interpreter's.
	maxNesting  = 200
	maxLocals   = 200
	maxUpvalues = 60
	// maxQuoted is how much of a token an error repeats.
	maxQuoted = 500
)

type parser struct {
	scanner
	function *Function
	visible  map[string]*Variable
	declared []*Variable       // in scope, the innermost last
	names    map[string]string // copies, so that the tree does not keep the source
	nesting  int
}

// Parse returns a chunk as a variadic function. An error is an *Error.
func Parse(source string) (chunk *Function, err error) {
	if len(source) > MaxSource {
		return nil, &Error{1, fmt.Sprintf("source is longer than the limit of %d MiB", MaxSource>>20)}
	}
	defer Recover(&err)
	chunk = &Function{Variadic: true}
	p := parser{
		scanner:  scanner{source: source, line: 1},
		function: chunk, visible: map[string]*Variable{}, names: map[string]string{},
	}
	p.next()
	chunk.Body, chunk.EndLine = p.block(), p.lastLine
	p.expect(endOfSource)
	return chunk, nil
}

// Recover turns a panic with an *Error into an error. It must be deferred.
func Recover(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}

func (p *parser) accept(t Token) bool {
	if p.token != t {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(t Token) {
	if !p.accept(t) {
		p.reject("'" + string(t) + "' expected")
	}
}

// closes expects the token that ends what opener began on a line.
func (p *parser) closes(closer, opener Token, line int) {
	if p.token != closer && line != p.line {
		p.reject(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", closer, opener, line))
	}
	p.expect(closer)
}

func (p *parser) name() string {
	text := p.text
	p.expect(nameToken)
	name, known := p.names[text]
	if !known {
		name = strings.Clone(text)
		p.names[name] = name
	}
	return name
}

func (p *parser) enter() {
	if p.nesting++; p.nesting > maxNesting {
		panic(&Error{p.line, "chunk has too many syntax levels"})
	}
}

func (p *parser) tooMany(f *Function, limit int, what string) {
	where := "main function"
	if f.parent != nil {
		where = fmt.Sprintf("function at line %d", f.Line)
	}
	panic(&Error{p.line, fmt.Sprintf("%s has more than %d %s", where, limit, what)})
}

// variable reads the name of a new local, which is not yet in scope.
func (p *parser) variable() *Variable { return &Variable{Name: p.name()} }

func (p *parser) declare(variables ...*Variable) {
	for _, v := range variables {
		if p.function.locals++; p.function.locals > maxLocals {
			p.tooMany(p.function, maxLocals, "local variables")
		}
		v.owner, v.shadows = p.function, p.visible[v.Name]
		v.Outermost = p.nesting == 1
		p.visible[v.Name] = v
		p.declared = append(p.declared, v)
	}
}

// forget ends the scope of all but the first n variables.
func (p *parser) forget(n int) {
	for _, v := range slices.Backward(p.declared[n:]) {
		p.visible[v.Name] = v.shadows
		v.owner.locals--
	}
	p.declared = p.declared[:n]
}

func (p *parser) resolve(name string) Expr {
	v := p.visible[name]
	if v == nil {
		return &Global{name, p.lastLine}
	}
	if v.Used = true; v.owner == p.function {
		return Local{v}
	}
	v.Captured = true
	for f := p.function; f != v.owner && !slices.Contains(f.Upvalues, v); f = f.parent {
		if f.Upvalues = append(f.Upvalues, v); len(f.Upvalues) > maxUpvalues {
			p.tooMany(f, maxUpvalues, "upvalues")
		}
	}
	return Upvalue{v, slices.Index(p.function.Upvalues, v)}
}
