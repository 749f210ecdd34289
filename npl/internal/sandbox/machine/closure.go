package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// Cell is an upvalue as a Lua value, which a register can hold for a variable
// that closures share. No script ever sees one.
type Cell lua.Upvalue

func (*Cell) String() string { return "cell" }

// Type makes a Cell a lua.LValue.
func (*Cell) Type() lua.LValueType { return lua.LTUserData }

// NewUpvalue makes an upvalue that holds v.
func NewUpvalue(v lua.LValue) *lua.Upvalue {
	upvalue := new(lua.Upvalue)
	upvalue.SetValue(table.Detach(v))
	return upvalue
}

func (t *Thread) cell(f *layout.Frame, register int) *lua.Upvalue {
	return (*lua.Upvalue)(t.stack.Array[f.LocalBase+register].(*Cell))
}

func (t *Thread) closure(f *layout.Frame, to int, proto *lua.FunctionProto) {
	captures := code.InfoOf(proto).Captures
	home := f.Fn.Upvalues[f.Fn.Proto.NumUpvalues:] // see SetEnv
	t.m.left -= int64(len(captures)) * lookupCost
	t.Create(functionBytes + int64(len(captures))*(cellBytes+numberBytes))
	fn := newFunction(len(captures) + len(home))
	fn.Env, fn.Proto = f.Fn.Env, proto
	t.set(f, to, fn) // first, since a local function captures itself
	for i, capture := range captures {
		if !capture.InRegister {
			fn.Upvalues[i] = f.Fn.Upvalues[capture.Index]
			continue
		}
		v := t.operand(f, int(capture.Index))
		if cell, shared := v.(*Cell); shared {
			fn.Upvalues[i] = (*lua.Upvalue)(cell)
		} else {
			fn.Upvalues[i] = NewUpvalue(v)
		}
	}
	copy(fn.Upvalues[len(captures):], home)
}

// newFunction makes a function and a few upvalues in one allocation.
func newFunction(upvalues int) *lua.LFunction {
	const few = 2
	if upvalues == 0 || upvalues > few {
		fn := layout.NewClosure(nil, nil)
		fn.Upvalues = make([]*lua.Upvalue, upvalues)
		return fn
	}
	both := new(struct {
		layout.Closure
		room [few]*lua.Upvalue
	})
	both.Upvalues = both.room[:upvalues]
	return &both.LFunction
}

// Home returns the globals of the file to which fn belongs, or nil. That is its
// environment, unless setfenv has given it some other table.
func Home(fn *lua.LFunction) *lua.LTable {
	if isFileEnv(fn.Env) {
		return fn.Env
	}
	if fn.Proto != nil && len(fn.Upvalues) > int(fn.Proto.NumUpvalues) {
		return fn.Upvalues[fn.Proto.NumUpvalues].Value().(*lua.LTable)
	}
	return nil
}

// SetEnv changes the environment of a Lua function. Its home is remembered in
// an extra upvalue, which its closures inherit.
func (t *Thread) SetEnv(fn *lua.LFunction, env *lua.LTable) {
	if home := Home(fn); home != nil && len(fn.Upvalues) == int(fn.Proto.NumUpvalues) {
		t.Create(cellBytes)
		fn.Upvalues = append(fn.Upvalues, NewUpvalue(home))
	}
	fn.Env = env
}

// Home returns the globals of the file to which the running function belongs.
func (t *Thread) Home() *lua.LTable {
	if f := t.state.CurrentFrame; f != nil {
		return Home(f.Fn)
	}
	return nil
}

// Self returns the running function.
func (t *Thread) Self() *lua.LFunction { return t.state.CurrentFrame.Fn }

// NewClosure makes a function like template that keeps values. A Go function
// keeps its state so, where the census can see it.
func (t *Thread) NewClosure(template *lua.LFunction, values ...lua.LValue) *lua.LFunction {
	t.Create(functionBytes + int64(len(values))*cellBytes)
	fn := &lua.LFunction{IsG: true, GFunction: template.GFunction, Upvalues: make([]*lua.Upvalue, len(values))}
	for i, v := range values {
		fn.Upvalues[i] = NewUpvalue(v)
	}
	return fn
}

// Fresh reports whether argument n of the running Go function is a table that a
// constructor in its caller's argument list has just built.
func (t *Thread) Fresh(n int) bool {
	f := t.state.CurrentFrame
	if f == nil || !f.Fn.IsG || !calledDirectly(f) || t.stack.Array[f.Base] != lua.LValue(f.Fn) {
		return false
	}
	return calleeNote(f, n).Origin == code.FromConstructor
}

// calledDirectly reports whether a call expression made f, and not a metamethod,
// an iterator or Go code.
func calledDirectly(f *layout.Frame) bool {
	caller := f.Parent
	if caller == nil || caller.Fn.IsG {
		return false
	}
	opcode := code.Word(caller.Fn.Proto.Code[caller.Pc-1]).Opcode()
	return opcode == lua.OP_CALL || opcode == lua.OP_TAILCALL
}

// calleeNote describes the function (0) or an argument of the call that made f.
func calleeNote(f *layout.Frame, n int) code.Note {
	if !calledDirectly(f) || f.TailCall > 0 {
		return code.Note{}
	}
	proto, pc := f.Parent.Fn.Proto, f.Parent.Pc-1
	return code.InfoOf(proto).Note(code.Place(pc, code.Itself), code.Word(proto.Code[pc]).A()+n)
}
