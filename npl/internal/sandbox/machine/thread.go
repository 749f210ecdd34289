package machine

import (
	"context"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// Thread is one of gopher-lua's threads, and its context.
type Thread struct {
	m        *Machine
	state    *layout.State
	stack    *layout.Registers
	flat     *layout.FlatCalls // nil while its calls are in segments
	maxDepth int
	// L is the thread as gopher-lua knows it.
	L         *lua.LState
	coroutine *Coroutine // nil for the main thread
	context.Context
}

func threadOptions(depth, slots int) lua.Options {
	return lua.Options{
		SkipOpenLibs: true, MinimizeStackMemory: true, CallStackSize: depth + spareFrames,
		// Our own limit always comes first.
		RegistrySize: slots, RegistryGrowStep: stackStep, RegistryMaxSize: 4 * MaxStack,
	}
}

func (m *Machine) adopt(state *lua.LState) *Thread {
	in := layout.OfState(state)
	t := &Thread{m: m, state: in, stack: in.Reg, L: state, Context: context.Background()}
	state.SetContext(t)
	state.Panic = raised
	return t
}

// Of returns the Thread of a state that a Machine made.
func Of(state *lua.LState) *Thread { return state.Context().(*Thread) }

// Done is called by gopher-lua before each instruction. It stops a script by
// raising an error, so the channel is always nil.
func (t *Thread) Done() <-chan struct{} {
	t.Spend(1)
	f := t.state.CurrentFrame
	words, pc := f.Fn.Proto.Code, f.Pc-1
	w := code.Word(words[pc])
	if code.HasPrelude(words, pc) {
		t.perform(f, code.Prelude(words, pc))
	}
	switch w.Opcode() {
	case lua.OP_CALL, lua.OP_TAILCALL:
		callee := t.stack.Array[f.LocalBase+w.A()]
		fn, ok := callee.(*lua.LFunction)
		if !ok {
			fn = t.callable(callee, operandAt{code.Itself, w.A()})
		}
		if w.B() == 0 { // any number of values go in, and may come out again
			t.m.left -= int64(uint(t.stack.Top-f.LocalBase) / valuesPerOne)
		}
		if t.payCall(fn); t.cramped(f) {
			t.makeRoom(f)
		}
	case lua.OP_FORLOOP:
		t.m.left -= countCost
	case lua.OP_RETURN:
		t.m.left -= int64(uint(t.stack.Top-f.LocalBase) / valuesPerOne)
	case lua.OP_VARARG:
		t.Reserve(max(f.NArgs, w.B()))
	}
	return nil
}

// operand reads a register or a constant.
func (t *Thread) operand(f *layout.Frame, index int) lua.LValue {
	if index >= code.Constant {
		return f.Fn.Proto.Constants[index-code.Constant]
	}
	return t.stack.Array[f.LocalBase+index]
}

// set writes a register. gopher-lua leaves the top of the stack wherever the
// latest call ended.
func (t *Thread) set(f *layout.Frame, register int, v lua.LValue) {
	above := f.LocalBase + register - t.stack.Top
	if above < 0 {
		t.stack.Array[f.LocalBase+register] = v
		return
	}
	if above > 0 {
		t.L.SetTop(register)
	}
	t.push(v)
}

// push is LState.Push, which is too long to inline, for a stack that has room.
func (t *Thread) push(v lua.LValue) {
	if s := t.stack; s.Top < len(s.Array) {
		s.Array[s.Top] = v
		s.Top++
	} else {
		t.L.Push(v)
	}
}

func (t *Thread) payCall(fn *lua.LFunction) {
	if t.m.left -= callCost; fn.Proto != nil {
		t.m.left -= int64(fn.Proto.NumUsedRegisters / valuesPerOne)
	}
}

func (t *Thread) cramped(f *layout.Frame) bool {
	return f.Idx >= t.maxDepth || t.stack.Top+spareSlots > len(t.stack.Array)
}

func (t *Thread) makeRoom(f *layout.Frame) {
	if f.Idx >= t.maxDepth {
		t.overflow()
	}
	t.grow(0)
}

// callable returns the __call of v, as gopher-lua will find it.
func (t *Thread) callable(v lua.LValue, at operandAt) *lua.LFunction {
	var handler lua.LValue
	if meta := ownMetatable(v); meta != nil {
		handler = meta.RawGetString("__call")
	}
	fn, ok := handler.(*lua.LFunction)
	if !ok {
		t.misuse("call", v, at)
	}
	t.m.left -= lookupCost + int64(t.L.GetTop())
	return fn
}

// Call is LState.Call within the limits.
func (t *Thread) Call(args, wanted int) {
	callee := t.stack.Array[t.stack.Top-args-1]
	fn, ok := callee.(*lua.LFunction)
	if !ok {
		fn = t.callable(callee, nowhere)
	}
	t.payCall(fn)
	if f := t.state.CurrentFrame; f != nil && t.cramped(f) {
		t.makeRoom(f)
	}
	t.Spend(2 * callCost)
	if t.m.run.entries++; t.m.run.entries > maxEntries {
		t.tooDeep(fmt.Sprintf("the limit of %d calls through built-in functions", maxEntries))
	}
	t.L.Call(args, wanted)
	t.m.run.entries--
}

// Apply calls fn and returns its first result.
func (t *Thread) Apply(fn lua.LValue, args ...lua.LValue) lua.LValue {
	t.L.Push(fn)
	t.Return(args...)
	t.Call(len(args), 1)
	result := t.stack.Array[t.stack.Top-1]
	t.L.Pop(1)
	return result
}

// Return pushes values and counts them.
func (t *Thread) Return(values ...lua.LValue) int {
	for _, v := range values {
		t.push(v)
	}
	return len(values)
}

// Reserve pays for pushing n values, and makes room for them.
func (t *Thread) Reserve(n int) {
	t.Spend(int64(n) / valuesPerOne)
	if t.stack.Top+n+spareSlots > len(t.stack.Array) {
		t.grow(n)
	}
}

func (t *Thread) grow(n int) {
	need := t.stack.Top + n + spareSlots
	if need > MaxStack {
		t.m.current.tooDeep(fmt.Sprintf("the limit of %d values", MaxStack))
	}
	size := max(need, min(2*len(t.stack.Array), MaxStack))
	t.m.current.Allocate(int64(size) * slotBytes)
	t.clearTo(size)
}

// clearTo empties the stack from its top to size, and grows it if need be.
func (t *Thread) clearTo(size int) {
	top := t.L.GetTop()
	t.L.SetTop(top + size - t.stack.Top)
	t.L.SetTop(top)
}

// depth is how many calls are in progress on t.
func (t *Thread) depth() int {
	if f := t.state.CurrentFrame; f != nil {
		return f.Idx + 1
	}
	return 0
}

// Number makes a Lua value that is cheap as long as it stays on the stack.
func (t *Thread) Number(f float64) lua.LValue { return t.m.numbers.Box(f) }

func isNil(v lua.LValue) bool { return table.IsNil(v) }
