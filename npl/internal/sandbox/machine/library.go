package machine

import (
	lua "github.com/yuin/gopher-lua"
)

// Library is a set of built-ins, which files see through an Overlay each.
type Library struct {
	machine *Machine
	number  int // in the machine's libraries
	members []member
	buckets [64][]uint16 // indexes of members, by bucket
	strings *Library     // of the globals: where the methods of strings are
}

type memberKind uint8

const (
	plain  memberKind = iota // the same value for all
	itself                   // _G
	nested                   // a library
	copied                   // a table, of which each file gets a copy
	bound                    // a Go function that knows whose it is
)

type member struct {
	text    string
	name    lua.LValue // text, as a value
	kind    memberKind
	value   lua.LValue
	library *Library
}

func (m *Machine) newLibrary() *Library {
	l := &Library{machine: m, number: len(m.libraries)}
	m.libraries = append(m.libraries, l)
	return l
}

// Library returns the library with a Number.
func (m *Machine) Library(number int) *Library { return m.libraries[number] }

// Number identifies l within its machine.
func (l *Library) Number() int { return l.number }

// bucket stands in for a map, whose hash would double the cost of each use of a
// built-in.
func (l *Library) bucket(name string) *[]uint16 {
	return &l.buckets[(uint(len(name))*7+uint(name[0])*3+uint(name[len(name)-1]))%uint(len(l.buckets))]
}

func (l *Library) find(name string) (int, bool) {
	if name != "" {
		for _, i := range *l.bucket(name) {
			if l.members[i].text == name {
				return int(i), true
			}
		}
	}
	return 0, false
}

func (l *Library) define(name string, member member) {
	member.text, member.name = name, lua.LString(name)
	if i, found := l.find(name); found {
		l.members[i] = member
		return
	}
	*l.bucket(name) = append(*l.bucket(name), uint16(len(l.members)))
	l.members = append(l.members, member)
}

// Define adds or replaces a member. Each file gets its own copy of a table.
func (l *Library) Define(name string, v lua.LValue) {
	if _, ok := v.(*lua.LTable); ok {
		l.define(name, member{kind: copied, value: v})
	} else {
		l.define(name, member{value: v})
	}
}

// Bind adds a global function of which each file gets its own instance. Its
// Thread.Home is that file, whoever calls it, so handing it to another file's
// code gives no access to that file.
func (l *Library) Bind(name string, f func(*Thread) int) {
	l.define(name, member{kind: bound, value: Function(f)})
}

// Nested returns the library that is a member of l, making it if need be.
func (l *Library) Nested(name string) *Library {
	if i, found := l.find(name); found && l.members[i].kind == nested {
		return l.members[i].library
	}
	inner := l.machine.newLibrary()
	if l.define(name, member{kind: nested, library: inner}); name == "string" {
		l.strings = inner
	}
	return inner
}
