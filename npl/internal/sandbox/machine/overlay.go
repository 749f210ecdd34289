package machine

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/table"
)

// Overlay makes a table seem to start with the members of a Library, which
// stays as it is whatever a script does to the table. A file's globals are such
// a table, and so is each library that the file uses. The table's own entries
// come before the members.
type Overlay struct {
	// marker is the table's metatable as gopher-lua sees it. Its own metatable
	// is the Overlay.
	marker  lua.LTable
	Library *Library
	Meta    *lua.LTable // the metatable as scripts see it
	Own     []Instance
	// Strings and StringMeta are a file's string library and metatable for
	// strings, if it has asked for them.
	Strings, StringMeta *lua.LTable
}

// Instance is a file's own value for a member, or nil if it has deleted it.
type Instance struct {
	Member int
	Value  lua.LValue
}

func (*Overlay) String() string { return "overlay" }

// Type lets an Overlay stand where a metatable does. No script ever sees one.
func (*Overlay) Type() lua.LValueType { return lua.LTUserData }

// Cover lays tb over l.
func (l *Library) Cover(tb *lua.LTable) *Overlay {
	o := &Overlay{marker: *l.machine.marker, Library: l}
	o.marker.Metatable, tb.Metatable = o, &o.marker
	return o
}

// NewEnv makes the globals of a file.
func (m *Machine) NewEnv() *lua.LTable {
	env := table.New(0, 1)
	m.Globals.Cover(env)
	m.Allocated(table.Size(env) + overlayBytes)
	return env
}

// OverlayOf returns the Overlay of tb, or nil.
func OverlayOf(tb *lua.LTable) (o *Overlay) {
	if tb != nil {
		if marker, ok := tb.Metatable.(*lua.LTable); ok {
			o, _ = marker.Metatable.(*Overlay)
		}
	}
	return o
}

func isFileEnv(tb *lua.LTable) bool {
	o := OverlayOf(tb)
	return o != nil && o.Library.number == 0
}

func (o *Overlay) member(t *Thread, tb *lua.LTable, i int) (v lua.LValue) {
	t.m.left -= 1 + int64(uint(len(o.Own))/valuesPerOne)
	for _, own := range o.Own {
		if own.Member == i {
			return own.Value
		}
	}
	switch member := &o.Library.members[i]; member.kind {
	case plain:
		return member.value
	case itself:
		return tb
	case nested:
		if member.library == o.Library.strings {
			return o.stringLibrary(t)
		}
		v = t.view(member.library)
	case copied:
		t.m.Allocated(table.Size(member.value.(*lua.LTable)))
		v = t.m.Log.Made(table.Copy(member.value.(*lua.LTable)))
	case bound:
		t.m.Allocated(functionBytes)
		v = &lua.LFunction{IsG: true, GFunction: member.value.(*lua.LFunction).GFunction, Env: tb}
	}
	o.Own = append(o.Own, Instance{i, v})
	return v
}

func (o *Overlay) stringLibrary(t *Thread) *lua.LTable {
	if o.Strings == nil {
		o.Strings = t.view(o.Library.strings)
	}
	return o.Strings
}

func (t *Thread) view(l *Library) *lua.LTable {
	tb := table.New(0, 0)
	l.Cover(tb)
	t.m.Allocated(table.Size(tb) + overlayBytes)
	return tb
}

// hide deletes the member of a name, if o is not nil and there is one.
func (o *Overlay) hide(t *Thread, name string) {
	if o == nil {
		return
	}
	i, found := o.Library.find(name)
	if !found {
		return
	}
	t.m.left -= int64(len(o.Own))
	for j := range o.Own {
		if o.Own[j].Member == i {
			o.Own[j].Value = lua.LNil
			return
		}
	}
	o.Own = append(o.Own, Instance{i, lua.LNil})
}

// position returns where key is among the members.
func (o *Overlay) position(key lua.LValue) (int, bool) {
	name, _ := key.(lua.LString)
	return o.Library.find(string(name))
}

// next steps through the members and then through the other entries of tb.
func (o *Overlay) next(t *Thread, tb *lua.LTable, key lua.LValue) table.Entry {
	if i, isMember := o.position(key); isMember || isNil(key) {
		if isMember {
			i++
		}
		for _, member := range o.Library.members[i:] {
			if v := t.RawGet(tb, member.name); !isNil(v) {
				return table.Entry{Key: member.name, Value: v}
			}
		}
		key = lua.LNil
	}
	for {
		e := t.nextOwn(tb, key, 0)
		if _, isMember := o.position(e.Key); !isMember {
			return e
		}
		key = e.Key
	}
}

// Entries visits what pairs would, except that a file's globals come without
// the built-ins. It spends no instructions.
func Entries(tb *lua.LTable, visit func(key, v lua.LValue)) {
	o := OverlayOf(tb)
	if o == nil || isFileEnv(tb) {
		table.Each(tb, visit)
		return
	}
	m := o.Library.machine
	for key := lua.LNil; ; {
		left := m.left
		m.left = math.MaxInt64
		e := o.next(m.current, tb, key)
		if m.left = left; isNil(e.Value) {
			return
		}
		visit(e.Key, e.Value)
		key = e.Key
	}
}
