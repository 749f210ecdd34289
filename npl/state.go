package npl

import (
	lua "github.com/yuin/gopher-lua"
)

// Scene is a library that keeps things on scripts' behalf, which must follow their
// reloads and whose handles may be in their state.
type Scene interface {
	// BeginReload comes before top levels that have run run again. renamed gives the
	// new path of each neuron that has one, or "" if its state is dropped. If the new
	// code fails it comes again, for the old, with no EndReload between.
	BeginReload(renamed map[string]string)
	// EndReload comes when they have all run, and before any activation.
	EndReload()
	// NameHandle gives the name under which a checkpoint keeps a handle, if it can.
	NameHandle(handle *lua.LUserData) (name string, ok bool)
	// FindHandle is the reverse, in a later start, and after its top levels. It gives
	// nil for a name that it does not know.
	FindHandle(name string) *lua.LUserData
}

// SetScene must be called before the first slice.
func (g *Group) SetScene(s Scene) { g.scene = s }

// Loading gives the file whose top level is running, or "" in an activation. again
// says that it has run before, in an earlier release or an earlier start.
func (g *Group) Loading() (file string, again bool) {
	if top := g.innermost(); top != nil {
		return top.neuron.name, top.neuron.again
	}
	return "", false
}
