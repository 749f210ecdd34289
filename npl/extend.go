package npl

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// Library gives scripts a global table of functions. Each file has its own
// copy. It must be called before the first slice.
func (g *Group) Library(name string, functions map[string]lua.LGFunction) {
	g.vm.Library(name, functions)
}

// ObjectType makes a metatable for userdata that scripts can neither read nor
// change. The __index of meta serves the names that are not methods.
func (g *Group) ObjectType(methods, meta map[string]lua.LGFunction) *lua.LTable {
	return g.vm.NewObject(methods, meta)
}

// Charge pays for a library function's work from the running activation's
// budgets, and raises the error if they are spent.
func (g *Group) Charge(L *lua.LState, instructions, bytes int64) { g.vm.Charge(L, instructions, bytes) }

// Current is the path of the running neuron.
func (g *Group) Current() string { return g.running.neuron.name }

// Text reads argument n, a string or a number, as Lua formats it.
func (g *Group) Text(L *lua.LState, n int) string { return sandbox.CheckString(L, n) }

// Number reads a value as Lua's tonumber does.
func (g *Group) Number(L *lua.LState, v lua.LValue) (float64, bool) { return sandbox.ToNumber(L, v) }

// SetList makes a script's table the list of those values, with no later items.
func (g *Group) SetList(L *lua.LState, t *lua.LTable, values []lua.LValue) {
	g.walk(L, t, func(key, _ lua.LValue) bool {
		if index, ok := key.(lua.LNumber); ok && int(index) > len(values) {
			sandbox.Set(t, key, lua.LNil)
		}
		g.vm.Charge(L, 1, 0)
		return true
	})
	for i, v := range values {
		g.vm.Charge(L, valueCost, sandbox.Set(t, lua.LNumber(i+1), v))
	}
}

// Memory is the group's limit, in bytes.
func (g *Group) Memory() int64 { return g.cfg.Limits.Memory }

// Field is one field of an event's message. Its value must be data.
type Field struct {
	Name  string
	Value lua.LValue
}

// Handler is a function or an address that a script has assigned to an event.
type Handler struct {
	group  *Group
	neuron *neuron
	value  lua.LValue
	to     *target
}

// Handler binds argument n to the running neuron until it is released. It is
// nil if the argument is nil or an empty address.
func (g *Group) Handler(L *lua.LState, n int) *Handler {
	h := &Handler{group: g, neuron: g.running.neuron, value: L.Get(n)}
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
	g.handlers[h] = struct{}{}
	h.neuron.handlers++
	return h
}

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

// Fire queues an activation of a handler with a message of those fields.
func (g *Group) Fire(h *Handler, fields ...Field) {
	if h.Value() == lua.LNil {
		return
	}
	msg := sandbox.NewTable(0, len(fields))
	for _, field := range fields {
		setField(msg, field.Name, field.Value)
	}
	size, err := codec.Measure(msg)
	switch {
	case err != nil:
		g.notice("%s: an event was dropped: %v", h.neuron.name, err)
	case h.to != nil:
		g.post(h.neuron, h.to, outgoing{table: msg, size: size, fresh: true})
	case h.neuron.queued >= maxMailbox:
		g.notice("%s: an event was dropped: %s", h.neuron.name, Full.Explain())
	default:
		g.vm.Allocated(size.Weight() + recordBytes)
		g.enqueue(job{to: h.neuron, msg: msg, call: &callback{fn: h.value, args: []lua.LValue{msg}}})
	}
}
