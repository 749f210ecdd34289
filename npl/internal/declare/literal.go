package declare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"paranode/npl/internal/sandbox/syntax"
)

// reader takes values from a syntax tree. It panics with a *syntax.Error.
type reader struct {
	// locals are those of the top level that are never assigned again.
	locals map[*syntax.Variable]syntax.Expr
	parts  int
	weight int64
}

// entry is a value in a declaration, and where it is. The zero entry was left out.
type entry struct {
	// path leads to it from the declaration, and name is the last step.
	path, name string
	line       int
	value      syntax.Expr
}

func (e entry) given() bool { return e.value != nil }

func (e entry) fail(format string, args ...any) {
	if e.path == "" {
		fail(e.line, format, args...)
	}
	fail(e.line, "%s: %s", e.path, fmt.Sprintf(format, args...))
}

func (e entry) within(name string) string { return strings.TrimPrefix(e.path+step(name), ".") }

// wanted refuses a value of the wrong kind.
func (e entry) wanted(what string) {
	switch e.value.(type) {
	case syntax.String, syntax.Number, syntax.Bool, syntax.Nil, *syntax.Table:
		e.fail("it must be %s", what)
	}
	e.fail("it must be %s, written out, since a declaration is read without running anything: "+
		"use literals, .. and top-level locals that never change", what)
}

func (r *reader) remember(s *syntax.Declare) {
	for i, v := range s.Variables[:min(len(s.Variables), len(s.Values))] {
		if !v.Assigned {
			r.locals[v] = r.fold(s.Values[i])
		}
	}
}

// fold puts their values in place of locals, and joins strings.
func (r *reader) fold(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case syntax.Local:
		if value := r.locals[e.Variable]; value != nil {
			return value
		}
	case *syntax.Paren:
		return r.fold(e.Inner)
	case *syntax.Binary:
		if e.Op != syntax.Concat {
			break
		}
		left, leftKnown := r.fold(e.Left).(syntax.String)
		right, rightKnown := r.fold(e.Right).(syntax.String)
		if leftKnown && rightKnown {
			// One byte too many is enough for it to be refused.
			left = left[:min(len(left), maxText+1)]
			return left + right[:min(len(right), maxText+1-len(left))]
		}
	}
	return e
}

func (r *reader) count(e entry, parts int) {
	r.weight += int64(parts)*partBytes + int64(len(e.name))
	if r.parts += parts; r.parts > maxParts {
		fail(e.line, "there are more than the limit of %d fields and choices: split the neuron", maxParts)
	}
}

// named gives the entries of a table whose keys are names.
func (r *reader) named(e entry) (entries []entry) {
	table, ok := e.value.(*syntax.Table)
	if !e.given() {
		return nil
	} else if !ok {
		e.wanted("a table")
	}
	lines := map[string]int{}
	for _, field := range table.Fields {
		at := entry{path: e.path, line: field.Start, value: r.fold(field.Value)}
		key, ok := r.fold(field.Key).(syntax.String)
		if at.name = string(key); !ok {
			at.fail("each entry needs a name: write name = value")
		} else if key == "" || len(key) > maxName || !utf8.ValidString(at.name) {
			at.fail("%.40q is no name: it must be 1 to %d bytes of UTF-8", at.name, maxName)
		}
		if at.path = e.within(at.name); lines[at.name] != 0 {
			at.fail("it is on line %d already: remove one", lines[at.name])
		}
		lines[at.name] = at.line
		entries = append(entries, at)
	}
	return entries
}

// keys is named for a table that may have only those.
func (r *reader) keys(e entry, known ...string) map[string]entry {
	keys := map[string]entry{}
	for _, key := range r.named(e) {
		if !slices.Contains(known, key.name) {
			e.line = key.line
			e.fail("there is no key %.40q: %s", key.name, suggest(key.name, known))
		}
		keys[key.name] = key
	}
	return keys
}

func (r *reader) items(e entry) (items []entry) {
	table, ok := e.value.(*syntax.Table)
	if !e.given() {
		return nil
	} else if !ok || slices.ContainsFunc(table.Fields, func(f syntax.Field) bool { return f.Key != nil }) {
		e.wanted(`a list, like {"a", "b"}`)
	}
	for _, field := range table.Fields {
		items = append(items, entry{path: e.path, line: field.Start, value: r.fold(field.Value)})
	}
	return items
}

// oneOrMany is items, where a string is a list of itself.
func (r *reader) oneOrMany(e entry) []entry {
	if _, one := e.value.(syntax.String); one {
		return []entry{e}
	}
	items := r.items(e)
	r.count(e, len(items))
	return items
}

func (r *reader) text(e entry) string {
	text, ok := e.value.(syntax.String)
	switch {
	case !ok && e.given():
		e.wanted("a string")
	case len(text) > maxText:
		e.fail("it is longer than the limit of %d bytes", maxText)
	case !utf8.ValidString(string(text)):
		e.fail("it is not UTF-8: save the file as that")
	}
	r.weight += int64(len(text))
	// A copy, so that the declaration does not keep the source.
	return strings.Clone(string(text))
}

func (r *reader) iri(e entry) string {
	text := r.text(e)
	if err := CheckIRI(text); e.given() && err != nil {
		e.fail("%v", err)
	}
	return text
}

func (r *reader) flag(e entry) bool {
	flag, ok := e.value.(syntax.Bool)
	if !ok && e.given() {
		e.wanted("true or false")
	}
	return bool(flag)
}

func (r *reader) number(e entry) float64 {
	n, ok := e.value.(syntax.Number)
	if !ok {
		e.wanted("a number")
	} else if math.IsInf(float64(n), 0) {
		e.fail("it must be finite")
	}
	return float64(n)
}
