package npl

import (
	"cmp"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/keep"
)

// Handler is a function or an address that a script has assigned to an event.
type Handler struct {
	group  *Group
	neuron *neuron
	value  lua.LValue
	to     *target
	// awaits names the function that a restored one is to have.
	awaits uint64
	// given says that a top level made it, in that generation.
	given      bool
	generation uint64
	// trace is the hop that made it, until its first event.
	trace *Trace
}

// Handler binds argument n to the running neuron until it is released. It is
// nil if the argument is nil or an empty address.
func (g *Group) Handler(L *lua.LState, n int) *Handler {
	h := &Handler{group: g, neuron: g.running.neuron, value: L.Get(n)}
	if h.neuron.guest != nil && h.value != lua.LNil {
		L.RaiseError("a guest cannot give a handler")
	}
	switch v := h.value.(type) {
	case *lua.LNilType:
		return nil
	case *lua.LFunction:
	case lua.LString:
		if v == "" {
			return nil
		}
		h.to = g.checkTarget(L, n, string(v))
	default:
		L.RaiseError("a handler must be a function or a neuron's address, not a %s", v.Type().String())
	}
	g.vm.Charge(L, sendCost, recordBytes)
	return h.bind()
}

// CheckAddress says why Handler would refuse an address, for a caller that can
// name the argument better.
func (g *Group) CheckAddress(L *lua.LState, address string) error {
	if _, failed := g.resolve(L, address); failed != nil {
		return errors.New(failed.String())
	}
	return nil
}

// HandlerAt makes a handler for an address as if owner's neuron had written it,
// and says whether that is a neuron of this group on this node. It needs no
// activation, and fetches no other namespace.
func (g *Group) HandlerAt(owner *Handler, address string) (*Handler, bool) {
	if owner == nil || owner.neuron.state == suspended {
		return nil, false
	}
	ns := g.cfg.Namespace
	addr, failed := g.parse(address, owner.neuron)
	if failed != nil || addr.Namespace != ns.ID || addr.Node != "" && addr.Node != g.cfg.Node {
		return nil, false
	}
	path, err := ns.Script(g.ctx, addr.Path)
	if err != nil || ns.Manifest.GroupOf(path) != g.cfg.Group {
		return nil, false
	}
	g.vm.Allocated(recordBytes)
	to := &target{text: address, from: owner.neuron, path: path, local: g.neuronAt(ns, path)}
	h := &Handler{group: g, neuron: owner.neuron, value: lua.LString(address), to: to}
	return h.bind(), true
}

// SavedHandler is what outlasts a start. It has an address, or the name of a function that a
// top level made, or neither if it cannot be restored.
type SavedHandler struct {
	Neuron, Address string
	Function        uint64
}

// Saved is zero for a handler that is nil or released.
func (h *Handler) Saved() SavedHandler {
	switch v := h.Value().(type) {
	case lua.LString:
		return SavedHandler{Neuron: h.neuron.name, Address: string(v)}
	case *lua.LFunction:
		if name := cmp.Or(h.awaits, keep.FunctionName(v)); name != 0 {
			return SavedHandler{Neuron: h.neuron.name, Function: name}
		}
	}
	return SavedHandler{}
}

// RestoreHandler makes a handler that a neuron of this group's namespace gave in an
// earlier start. It comes before Restore, which gives it its function or releases it.
func (g *Group) RestoreHandler(saved SavedHandler) (*Handler, error) {
	if saved.Address == "" && saved.Function == 0 {
		return nil, errors.New("a function made at run time")
	}
	neuron, address := saved.Neuron, saved.Address
	ns := g.cfg.Namespace
	path, err := ns.scriptOrHeir(g.ctx, neuron)
	if err != nil {
		return nil, err
	}
	h := &Handler{group: g, neuron: g.neuronAt(ns, path), value: lua.LString(address)}
	if g.vm.Allocated(recordBytes); address == "" {
		h.value, h.awaits = &lua.LFunction{IsG: true, GFunction: func(*lua.LState) int { return 0 }}, saved.Function
		return h.bind(), nil
	}
	addr, failed := g.parse(address, h.neuron)
	if failed == nil {
		h.to, failed = g.settle(&target{text: address, from: h.neuron, path: addr.Path, pending: true, to: Endpoint{Node: addr.Node, Namespace: addr.Namespace}})
	}
	if failed != nil {
		return nil, errors.New(failed.String())
	}
	return h.bind(), nil
}

// renew gives a handler the new code's version of a function that a top level made.
func (h *Handler) renew(merge *keep.Merge) {
	if h.awaits == 0 {
		h.value = merge.Function(h.value)
	} else if fn := merge.FunctionNamed(h.awaits); fn != nil {
		h.value, h.awaits = fn, 0
	} else {
		h.Release()
		h.group.reportDropped(h.neuron.name+": an object's handler", "a function that no top level makes now")
	}
}

func (h *Handler) bind() *Handler {
	h.group.handlers[h] = struct{}{}
	h.neuron.handlers++
	h.trace = h.group.trace
	h.given, h.generation = h.group.registers(h.value), h.group.generation
	return h
}

// Local says whether the handler is a function, or a neuron of this group on
// this node. One that is nil or released is neither.
func (h *Handler) Local() bool { return h.Value() != lua.LNil && (h.to == nil || h.to.local != nil) }

// Value is what the script assigned, or nil once the handler is released.
func (h *Handler) Value() lua.LValue {
	if h == nil {
		return lua.LNil
	}
	return h.value
}

// Release lets the handler's function go. It may be called twice, or on nil.
func (h *Handler) Release() {
	if h.Value() != lua.LNil {
		h.value = lua.LNil
		h.neuron.handlers--
		delete(h.group.handlers, h)
	}
}

func (h *Handler) held(visit func(lua.LValue)) int64 {
	visit(h.value)
	return recordBytes
}
