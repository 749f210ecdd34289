package declare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/syntax"
)

// Misplaced is what to tell the author of a call that Read does not see.
const Misplaced = "NPL.declare must be a statement of its own at the top level of a file, once, so that it can be read without running anything"

// defaultBy is the field that names a request.
const defaultBy = "request"

// ReadFile is Read for a file as it is stored. It parses only those that may declare something.
func ReadFile(file []byte) (*Declaration, error) {
	text, err := syntax.FileText(file)
	if err != nil || !strings.Contains(text, "declare") {
		return nil, err
	}
	chunk, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	return Read(chunk)
}

// Read gives a file's declaration, or nil if it has none. An error is a *syntax.Error.
func Read(chunk *syntax.Function) (d *Declaration, err error) {
	defer syntax.Recover(&err)
	r := reader{locals: map[*syntax.Variable]syntax.Expr{}}
	var found *Declaration
	for _, statement := range chunk.Body {
		switch s := statement.(type) {
		case *syntax.Declare:
			r.remember(s)
		case *syntax.Call:
			if !IsCall(s) {
				continue
			}
			if found != nil {
				fail(s.Line, "there is one already, on line %d: merge the two", found.Line)
			}
			if len(s.Args) != 1 {
				fail(s.Line, "it takes one table: write NPL.declare{inputs = {…}}")
			}
			found = r.declaration(entry{line: s.Line, value: r.fold(s.Args[0])})
		}
	}
	return found, nil
}

// IsCall says whether a call is of NPL.declare.
func IsCall(call *syntax.Call) bool {
	index, ok := call.Callee.(*syntax.Index)
	if !ok || call.Method != "" || index.Key != syntax.String("declare") {
		return false
	}
	library, ok := index.Object.(*syntax.Global)
	return ok && library.Name == "NPL"
}

func fail(line int, format string, args ...any) {
	panic(&syntax.Error{Line: line, Message: "NPL.declare: " + fmt.Sprintf(format, args...)})
}

func (r *reader) declaration(e entry) *Declaration {
	keys := r.keys(e, "about", "means", "inputs", "outputs", "implements", "requests", "by", "closed")
	closed := r.flag(keys["closed"])
	d := &Declaration{Line: e.line, Exchange: r.exchange(keys, closed)}
	for _, item := range r.oneOrMany(keys["implements"]) {
		d.Implements = append(d.Implements, r.iri(item))
	}
	slices.Sort(d.Implements)
	if d.Implements = slices.Compact(d.Implements); len(d.Implements) > maxInterfaces {
		keys["implements"].fail("there are more than the limit of %d interfaces", maxInterfaces)
	}
	by := keys["by"]
	if requests := r.named(keys["requests"]); len(requests) > 0 {
		d.By = cmp.Or(r.text(by), defaultBy)
		if len(d.By) > maxName || isStamp(d.By) {
			by.fail("%.40q cannot name a request: choose another field", d.By)
		}
		r.requests(d, requests)
	} else if by.given() {
		by.fail("there are no requests for it to choose among: add requests = {…}")
	}
	d.weight = r.weight + partBytes
	return d
}

func (r *reader) exchange(keys map[string]entry, closed bool) Exchange {
	x := Exchange{About: r.text(keys["about"]), Means: r.iri(keys["means"]),
		Inputs: r.record(keys["inputs"], 0), Outputs: r.record(keys["outputs"], 0)}
	x.Inputs.Closed = closed
	for _, f := range x.Inputs.Fields {
		if isStamp(f.Name) {
			fail(f.Line, "%s: the runtime sets msg.%s, and no sender can: remove or rename it", keys["inputs"].within(f.Name), f.Name)
		}
	}
	return x
}

func (r *reader) requests(d *Declaration, entries []entry) {
	if f := d.Inputs.Field(d.By); f != nil {
		fail(f.Line, "inputs.%s: it names the request, and so is declared already: remove it", d.By)
	}
	selector := Field{Name: d.By, Line: d.Line, Type: String, Required: true}
	for _, e := range entries {
		q := Request{Name: e.name, Line: e.line, Exchange: r.exchange(r.keys(e, "about", "means", "inputs", "outputs"), d.Inputs.Closed)}
		own := selector
		own.choose([]lua.LValue{lua.LString(q.Name)})
		r.inherit(e, &q.Inputs, append([]Field{own}, d.Inputs.Fields...))
		r.inherit(e, &q.Outputs, d.Outputs.Fields)
		d.Requests = append(d.Requests, q)
	}
	slices.SortFunc(d.Requests, func(a, b Request) int { return cmp.Compare(a.Name, b.Name) })
	var names []lua.LValue
	for _, q := range d.Requests {
		names = append(names, lua.LString(q.Name))
	}
	selector.choose(names)
	// Each request says what else a message may have.
	d.Inputs.Fields, d.Inputs.Closed = append(d.Inputs.Fields, selector), false
	d.Inputs.seal()
}

// inherit gives a request the fields that all have.
func (r *reader) inherit(request entry, to *Record, common []Field) {
	for i := range common {
		if twin := to.Field(common[i].Name); twin != nil {
			fail(twin.Line, "%s: every request has the field %s already: declare it in one place", request.path, twin.Name)
		}
		r.count(request, common[i].parts())
	}
	to.Fields = append(to.Fields, common...)
	to.seal()
}

// isStamp says whether the runtime sets a field of each message.
func isStamp(name string) bool { return name == "nid" || name == "namespace" }
