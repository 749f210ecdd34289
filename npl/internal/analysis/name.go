package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"paranode/npl/internal/sandbox/syntax"
	"paranode/npl/internal/vocabulary"
)

// absence is a reading of a name that neither the API nor the file has.
type absence struct {
	place
	// owner is a library or a type, whose members are among. It is empty for a global.
	owner, name string
	among       *vocabulary.Word
	// needed says that the script does what cannot be done with nil.
	needed bool
}

func (a *absence) key() string { return a.owner + "." + a.name }

func wordValue(words vocabulary.Words, name string) value {
	if word, found := words[name]; found {
		return value{word: &word, name: name}
	}
	return value{}
}

func (w *walker) absent(a absence) value {
	w.absences = append(w.absences, &a)
	return value{absent: &a}
}

// need notes that v is called, indexed or computed with.
func (w *walker) need(v value) value {
	if v.absent == nil || v.typeOf {
		return v
	}
	v.absent.needed = v.absent.needed || !w.at.excused
	return value{}
}

// test notes that v is tested, and says whether it is a feature that is absent.
func (w *walker) test(v value) bool {
	if v.absent != nil {
		w.tested[v.absent.key()] = true
	}
	for _, choice := range v.choices {
		w.test(choice)
	}
	return v.absent != nil
}

var reflectors = []string{"_G", "getfenv", "setfenv", "load", "loadstring"}

func (w *walker) global(e *syntax.Global) value {
	if g := w.globals[e.Name]; g != nil {
		if !w.surveyed || w.reflective {
			return value{}
		}
		return g.value
	}
	if slices.Contains(reflectors, e.Name) {
		w.reflective, w.opaque = true, true
	}
	if v := wordValue(w.words, e.Name); v.word != nil {
		return v
	}
	w.wantsSelf = w.wantsSelf || e.Name == "self" && w.api.Behavior["self"].Kind != ""
	at := w.at
	at.line = e.Line
	return w.absent(absence{place: at, name: e.Name})
}

func (w *walker) member(object value, name string, line int) value {
	w.used[name] = true
	if object.table != nil {
		return object.table.field(name)
	}
	if object.word == nil || object.word.Members == nil || w.replaced[object.name+"."+name] {
		return value{}
	}
	v := wordValue(object.word.Members, name)
	switch {
	case v.word == nil:
		at := w.at
		at.line = line
		return w.absent(absence{place: at, owner: object.name, name: name, among: object.word})
	case v.word.Kind != vocabulary.Function && v.word.Members == nil:
		return value{}
	}
	v.name = object.name + "." + name
	return v
}

// setMember is an assignment to a field of what is not a table of the file's own.
func (w *walker) setMember(object value, name string, v value) {
	c := invocation{key: "." + name, args: []value{v}}
	switch word := object.word; {
	case word == nil || word.Members == nil:
		c.guessed = name
		w.guessEvent(name)
	case word.Kind == vocabulary.Library:
		w.replaced[object.name+"."+name] = true
		w.opaque = w.opaque || w.api.Uses[object.name+"."+name] != nil
		return
	case !assignable(word.Members[name]):
		meant := w.speller.nearest(name, func() []string {
			return slices.DeleteFunc(slices.Sorted(maps.Keys(word.Members)), func(name string) bool { return !assignable(word.Members[name]) })
		})
		w.report(w.at.line, errorIf(!w.at.protected), NameRule, fmt.Sprintf("%s has no event or writable field %.60s: %s",
			w.describe(object.name), name, advice(meant, "keep your own data in a table")))
		return
	}
	uses := w.api.Uses[c.key]
	if has(w.api.events, name) {
		uses = []Use{{Arg: 1, As: Handler}}
	}
	for _, use := range uses {
		w.use(c, use)
	}
}

func assignable(word vocabulary.Word) bool {
	return word.Kind == vocabulary.Field || word.Kind == vocabulary.Event
}

// describe names a library, or a value by its type.
func (w *walker) describe(owner string) string {
	if _, isType := w.api.Types[owner]; isType {
		return "this " + owner
	}
	return owner
}

// checkColon finds a method that is called with a dot, and so without its object.
func (w *walker) checkColon(callee string, first value) {
	owner, method, _ := strings.Cut(callee, ".")
	if _, isType := w.api.Types[owner]; isType && method != "" && (first.constant != nil || first.text != nil) {
		w.report(w.at.line, errorIf(!w.at.protected), NameRule, fmt.Sprintf("%s is a method: call it with a colon, as in %s:%[1]s(…)", method, owner))
	}
}

// checkDot finds a library's function that is called with a colon, which shifts its
// arguments. LOG's functions ignore their first.
func (w *walker) checkDot(library value, name string) {
	_, global := w.words[library.name]
	if !global || library.name == "self" || library.name == "LOG" || w.replaced[library.name+"."+name] {
		return
	}
	if library.word.Members[name].Kind == vocabulary.Function {
		w.report(w.at.line, errorIf(!w.at.protected), NameRule, fmt.Sprintf("%s is no method: call it with a dot, as in %s.%[1]s(…)", name, library.name))
	}
}

// guessMethod doubts a method of a value of unknown type that is almost one of the API's.
func (w *walker) guessMethod(name string, line int) {
	if meant := w.almost(name, w.api.methods); meant != "" {
		w.doubts = append(w.doubts, doubt{unlessDefined: name, Finding: Finding{Line: line, Severity: Warning, Rule: NameRule,
			Message: fmt.Sprintf("nothing has a method %s: did you mean %s?", name, meant)}})
	}
}

func (w *walker) guessEvent(name string) {
	if !strings.HasPrefix(strings.ToLower(name), "on") {
		return
	}
	if meant := w.almost(name, w.api.events); meant != "" {
		w.doubts = append(w.doubts, doubt{unlessUsed: name, Finding: Finding{Line: w.at.line, Severity: Warning, Rule: NameRule,
			Message: fmt.Sprintf("there is no event %s, and nothing reads such a field: did you mean %s?", name, meant)}})
	}
}

func (w *walker) almost(name string, sorted []string) string {
	if !w.surveyed || w.at.excused || len(name) < minGuessable || has(sorted, name) {
		return ""
	}
	return w.speller.nearest(name, func() []string { return sorted })
}

func (w *walker) report(line int, severity Severity, rule Rule, message string) {
	if !w.at.excused {
		w.doubts = append(w.doubts, doubt{Finding: Finding{Line: line, Severity: severity, Rule: rule, Message: message}})
	}
}
