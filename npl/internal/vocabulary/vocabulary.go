// Package vocabulary describes every name of the script API. It holds no list
// of its own: a running group fills it in.
package vocabulary

import "slices"

// Kind says what a name stands for.
type Kind string

// The kinds.
const (
	Function Kind = "function"
	// Library is a table, of which each file has its own and may add to.
	Library Kind = "library"
	// Object has only the members that it was made with.
	Object Kind = "object"
	// Value is a constant, or a field that scripts can only read.
	Value Kind = "value"
	// Field can be assigned, and Event is a field that takes a handler.
	Field Kind = "field"
	Event Kind = "event"
)

// Word is one name of the API.
type Word struct {
	Kind Kind
	// Members are those of a Library or an Object.
	Members Words
	// Lua says that it is of Lua's standard library.
	Lua bool
}

// Words are the names in one scope.
type Words map[string]Word

// Vocabulary is all that scripts can name.
type Vocabulary struct {
	// Globals are what a neuron starts with.
	Globals Words
	// Types are the objects that calls return, such as "timer".
	Types Words
	// Builtins are what NPL.load gives for "builtin:" and each name.
	Builtins Words
	// Behavior are the globals of a file that an object carries.
	Behavior Words
}

// Names spells out, in order, the words that are not Lua's own: "NPL", "NPL.this",
// and for an object's method "timer:cancel" or "ParaWorld:Time".
func (w Words) Names() []string {
	var names []string
	for name, word := range w {
		if word.Lua {
			continue
		}
		names = append(names, name)
		for _, member := range word.Members.Names() {
			if word.Kind == Object && word.Members[member].Kind == Function {
				names = append(names, name+":"+member)
			} else {
				names = append(names, name+"."+member)
			}
		}
	}
	slices.Sort(names)
	return names
}
