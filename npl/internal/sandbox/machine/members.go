package machine

import lua "github.com/yuin/gopher-lua"

// Members visits each member with its library, if it is one, or else its value.
// That of _G is nil.
func (l *Library) Members(visit func(name string, v lua.LValue, inner *Library)) {
	for _, m := range l.members {
		visit(m.text, m.value, m.library)
	}
}
