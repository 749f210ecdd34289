package declare

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/syntax"
)

var (
	typeNames = []string{string(String), string(Number), string(Integer), string(Boolean), string(Table), string(List), string(Any)}
	fieldKeys = []string{"type", "required", "about", "means", "min", "max", "choices", "of", "fields", "closed"}
	// suits lists the types that a key is for, where it is not for all.
	suits = map[string][]Type{
		"min": {Number, Integer, String, List}, "max": {Number, Integer, String, List},
		"choices": {String, Number, Integer}, "of": {List}, "fields": {Table}, "closed": {Table},
	}
)

func (r *reader) record(e entry, depth int) (record Record) {
	for _, field := range r.named(e) {
		f := r.field(field, depth)
		f.Name = field.name
		record.Fields = append(record.Fields, f)
	}
	record.seal()
	return record
}

// field reads the name of a type, or a table that says more.
func (r *reader) field(e entry, depth int) Field {
	if r.count(e, 1); depth > maxDepth {
		e.fail("lists and tables nest deeper than the limit of %d", maxDepth)
	}
	if _, isTable := e.value.(*syntax.Table); !isTable {
		return Field{Line: e.line, Type: r.typeName(e)}
	}
	keys := r.keys(e, fieldKeys...)
	f := Field{Line: e.line, Type: r.typeOf(keys), Required: r.flag(keys["required"]), About: r.text(keys["about"]), Means: r.iri(keys["means"])}
	for _, key := range fieldKeys {
		if types := suits[key]; keys[key].given() && types != nil && !slices.Contains(types, f.Type) {
			keys[key].fail("it means nothing for the type %q: remove it, or say type = %q", f.Type, types[0])
		}
	}
	if f.Min, f.Max = r.bound(keys["min"], f.Type), r.bound(keys["max"], f.Type); f.Min != nil && f.Max != nil && *f.Min > *f.Max {
		keys["min"].fail("it is more than max, so nothing would do: swap them")
	}
	if of := keys["of"]; of.given() {
		f.Of = new(r.field(of, depth+1))
	}
	f.Record = r.record(keys["fields"], depth+1)
	f.Closed = r.flag(keys["closed"])
	r.choices(keys["choices"], &f)
	return f
}

// typeOf gives the type that a field names, or else the one that its other keys imply.
func (r *reader) typeOf(keys map[string]entry) Type {
	switch {
	case keys["type"].given():
		return r.typeName(keys["type"])
	case keys["of"].given():
		return List
	case keys["fields"].given():
		return Table
	}
	choices := r.items(keys["choices"])
	if len(choices) == 0 {
		return Any
	}
	if _, isNumber := choices[0].value.(syntax.Number); isNumber {
		return Number
	}
	return String
}

func (r *reader) typeName(e entry) Type {
	if global, ok := e.value.(*syntax.Global); ok && slices.Contains(typeNames, global.Name) {
		e.fail("a type is a string: write %q, in quotes", global.Name)
	}
	name := r.text(e)
	if !slices.Contains(typeNames, name) {
		e.fail("there is no type %.40q: %s", name, suggest(name, typeNames))
	}
	return Type(name)
}

func (r *reader) bound(e entry, of Type) *float64 {
	if !e.given() {
		return nil
	}
	n := r.number(e)
	if of == Integer && !isWhole(n) {
		e.fail("an integer's bound must be a whole number")
	} else if (of == String || of == List) && (n < 0 || !isWhole(n)) {
		e.fail("it bounds the length of a %s, so it must be a whole number from 0", of)
	}
	return &n
}

func (r *reader) choices(e entry, f *Field) {
	var choices []lua.LValue
	for _, item := range r.items(e) {
		r.count(item, 1)
		var choice lua.LValue
		if _, isNumber := item.value.(syntax.Number); isNumber {
			choice = lua.LNumber(r.number(item))
		} else {
			choice = lua.LString(r.text(item))
		}
		if broken := f.check(choice); broken != nil {
			item.fail("%s: remove that choice, or change the field", broken.why)
		}
		choices = append(choices, choice)
	}
	if e.given() && choices == nil {
		e.fail("there are none, so nothing would do: list some, or remove it")
	}
	f.choose(choices)
}

func (f *Field) choose(choices []lua.LValue) {
	if len(choices) > 0 {
		f.chosen = map[lua.LValue]bool{}
	}
	for _, choice := range choices {
		if !f.chosen[choice] {
			f.Choices, f.chosen[choice] = append(f.Choices, choice), true
		}
	}
}

// parts counts a field and all that is within it.
func (f *Field) parts() int {
	parts := 1 + len(f.Choices)
	if f.Of != nil {
		parts += f.Of.parts()
	}
	for i := range f.Fields {
		parts += f.Fields[i].parts()
	}
	return parts
}
