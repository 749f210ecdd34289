package table

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// Watched says whether a store into t must call Storing first.
func Watched(t *lua.LTable) bool {
	m := MarkOf(t)
	return m != nil && m.quiet&m.log.mode == 0
}

// FieldWatched is Watched for a string key and a value that is not nil.
func FieldWatched(t *lua.LTable, key lua.LValue) bool {
	m := MarkOf(t)
	return m != nil && m.quiet&m.log.mode == 0 && !m.knows(key)
}

// knows says that a store at a string key has been noted. A name in the source is one value
// however often it is used.
func (m *Mark) knows(key lua.LValue) bool {
	return m.hot != nil && m.hot.epoch == m.log.epoch && m.hot.keys[layout.Spread(key)%hotKeys] == layout.Identity(key)
}

// Storing is the write barrier, for t[key] = v.
func Storing(t *lua.LTable, key, v lua.LValue) {
	m := MarkOf(t)
	named := isString(key) && !IsNil(v)
	if named && m.knows(key) {
		return
	}
	m.attribute(t, key, v)
	if m.Saved != nil && !m.whole {
		m.soilKey(t, key)
	}
	if m.Given == nil && m.Is(Changed) && (m.Saved == nil || m.whole) && !m.Is(Globals) {
		m.quiet = Activation
	} else if named {
		h := m.heat()
		if h.epoch != m.log.epoch {
			h.keys, h.epoch = [hotKeys]*byte{}, m.log.epoch
		}
		h.keys[layout.Spread(key)%hotKeys] = layout.Identity(key)
	}
}

// attribute notes whose value will be at key.
func (m *Mark) attribute(t *lua.LTable, key, v lua.LValue) {
	switch m.log.mode {
	case Activation:
		m.become(t, Changed)
		if gave := m.Gave(key); gave == lua.LTrue || IsNil(v) && IsNil(gave) && m.erases(t, key) {
			m.Give(t, key, lua.LFalse)
		}
	case TopLevel:
		if m.Name != 0 {
			gave := m.Gave(key)
			m.log.Wrote(Write{t, key, gave == lua.LFalse || IsNil(gave) && m.Is(Open|Changed) && !IsNil(Get(t, key))})
		}
	}
}

// erases says whether to remember that a global which no top level set is now nil.
func (m *Mark) erases(t *lua.LTable, key lua.LValue) bool {
	return m.Is(Globals) && isString(key) && !IsNil(Get(t, key)) &&
		(m.Given == nil || len(layout.OfTable(m.Given).Keys) < maxErased)
}

func (m *Mark) become(t *lua.LTable, traits Traits) {
	if m.Traits&traits != traits {
		m.Traits |= traits
		m.soil(t, 0)
	}
}

func (m *Mark) soilKey(t *lua.LTable, key lua.LValue) {
	in := layout.OfTable(t)
	if i, isIndex := slot(key); isIndex && i <= len(in.Array) {
		if m.soil(t, i); i < len(in.Array) || len(in.Dict) == 0 {
			return
		}
	}
	if len(in.Keys) < PieceSize {
		m.soil(t, 0)
	} else if at, found := position(in, key); found {
		m.soil(t, at)
	} else {
		m.soil(t, len(in.Keys))
	}
}

// Shifting is the write barrier for items first to last of the array.
func Shifting(t *lua.LTable, first, last int) {
	if !Watched(t) {
		return
	}
	m := MarkOf(t)
	m.attribute(t, lua.LNumber(last), lua.LTrue)
	for i := first; i < last && (m.log.mode == TopLevel && m.Is(Open) || m.givesItems()); i++ {
		if m.log.mode == TopLevel || GetInt(m.Given, i) == lua.LTrue {
			m.attribute(t, lua.LNumber(i), lua.LTrue)
		}
	}
	for at := first - 1; at < last+PieceSize-1 && m.Saved != nil; at += PieceSize {
		m.soil(t, min(at, last-1))
	}
}

func (m *Mark) givesItems() bool {
	return m.Given != nil && len(layout.OfTable(m.Given).Array)+len(layout.OfTable(m.Given).Dict) > 0
}

// GivingMetatable is the write barrier for setmetatable.
func GivingMetatable(t *lua.LTable) {
	if m := MarkOf(t); !m.Blank() {
		if m.soil(t, 0); m.log.mode == Activation {
			m.Traits |= Changed | MetaChanged
		}
	}
}

// SetUnseen is Set for a field that is no part of the state, and a value that is an object.
func SetUnseen(t *lua.LTable, key, v lua.LValue) {
	if in := layout.OfTable(t); store(in, key, v) {
		MarkOf(t).soil(t, len(in.Keys)-1)
		gained(t)
	}
}

// CanBeKey says whether a table can have the key.
func CanBeKey(key lua.LValue) bool {
	n, isNumber := key.(lua.LNumber)
	return !IsNil(key) && !(isNumber && math.IsNaN(float64(n)))
}
