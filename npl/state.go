package npl

import (
	"iter"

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
	if n := g.running.neuron; n != nil && n.state == loading {
		return n.name, n.again
	}
	return "", false
}

// Reload switches to another release of the namespace, between two slices, keeping
// state and mail. If its code fails to load, the error is a Fault and the old runs on.
func (g *Group) Reload(ns *Namespace) error { return nil }

// Checkpoint puts the records that have changed since the last call or Restore,
// between two slices. A nil value deletes a record. put keeps the slice.
func (g *Group) Checkpoint(put func(key string, value []byte)) {}

// Restore brings back what Checkpoint has put, in the order of the keys, in a group
// that has had no slice. The group must be closed if it fails.
func (g *Group) Restore(saved iter.Seq2[string, []byte]) error { return nil }

// Stateful lists the neurons that have state among what Checkpoint has put.
func Stateful(saved iter.Seq2[string, []byte]) ([]string, error) { return nil, nil }

// StateToJSON shows the globals among what Checkpoint has put, by neuron. It runs
// no script.
func StateToJSON(saved iter.Seq2[string, []byte]) ([]byte, error) { return []byte("{}"), nil }
