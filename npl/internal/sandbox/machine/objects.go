package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// Holder is implemented by the Value of a userdata that keeps Lua values or
// memory, so that the census can count them.
type Holder interface {
	Held(visit func(lua.LValue)) (bytes int64)
}

// IsObject reports whether v has an identity. A nil pointer, such as Go code may
// hold where it has no table yet, has none.
func IsObject(v lua.LValue) bool {
	switch v.(type) {
	case *lua.LTable, *lua.LFunction, *lua.LUserData, *Coroutine, *Cell, *code.Info:
		return layout.Identity(v) != nil
	}
	return false
}

// ProgramOf returns the object that stands for the compiled code of fn, or nil.
func ProgramOf(fn *lua.LFunction) *code.Info {
	if info := code.InfoOf(fn.Proto); info != nil {
		return code.InfoOf(info.Program.Protos[0])
	}
	return nil
}

// Children visits what an object refers to, and returns its own size. What it
// visits may be Go's nil, or a nil pointer.
func Children(object lua.LValue, visit func(lua.LValue)) (bytes int64) {
	switch object := object.(type) {
	case *lua.LTable:
		return tableChildren(object, visit)
	case *lua.LFunction:
		if !object.IsG || isFileEnv(object.Env) {
			visit(object.Env)
		}
		visit(ProgramOf(object))
		for _, upvalue := range object.Upvalues {
			visit((*Cell)(upvalue))
		}
		return functionBytes + numberBytes*int64(len(object.Upvalues))
	case *Cell:
		visit((*lua.Upvalue)(object).Value())
		return cellBytes
	case *code.Info:
		return object.Program.Bytes
	case *lua.LUserData:
		visit(object.Metatable)
		if holder, ok := object.Value.(Holder); ok {
			bytes = holder.Held(visit)
		}
		return bytes + userdataBytes
	case *Coroutine:
		if visit(object.body); object.thread != nil {
			bytes = threadBytes + int64(len(object.thread.stack.Array))*slotBytes
			bytes += object.thread.children(visit)
		}
		return bytes + coroutineBytes
	}
	return 0
}

func tableChildren(tb *lua.LTable, visit func(lua.LValue)) int64 {
	in, bytes := layout.OfTable(tb), table.Size(tb)
	for _, v := range in.Array {
		visit(v)
	}
	// In the order of Keys, since that of a map would make the count vary.
	for _, key := range in.Keys {
		visit(key)
		visit(tb.RawGetH(key))
		bytes += table.KeyBytes(key)
	}
	if mark := table.MarkOf(tb); mark != nil {
		visit(mark.Given)
		bytes += mark.Size()
	}
	o := OverlayOf(tb)
	if o == nil {
		visit(tb.Metatable)
		return bytes
	}
	visit(o.Meta)
	visit(o.Strings)
	visit(o.StringMeta)
	for _, own := range o.Own {
		visit(own.Value)
	}
	return bytes + overlayBytes
}

// children visits what a thread holds, and returns the bytes of its calls and
// of the slabs that its numbers may keep.
func (t *Thread) children(visit func(lua.LValue)) (bytes int64) {
	t.scrub()
	for _, v := range t.stack.Array[:t.stack.Top] {
		if _, ok := v.(lua.LNumber); ok {
			bytes += layout.SlabSize * numberBytes / 2
		}
		visit(v)
	}
	for f := t.state.CurrentFrame; f != nil; f = f.Parent {
		visit(f.Fn)
		bytes += frameBytes
	}
	return bytes
}

// scrub overwrites what gopher-lua leaves behind above the top of its stacks,
// which would keep memory alive unseen.
func (t *Thread) scrub() {
	t.clearTo(len(t.stack.Array))
	if calls := t.flat; calls != nil {
		for i := calls.Sp; i < len(calls.Array) && calls.Array[i].Fn != nil; i++ {
			calls.Array[i] = layout.Frame{}
		}
		return
	}
	t.Return(scrubber, lua.LNumber(2*lua.FramesPerSegment))
	t.L.Call(1, 0)
}

var scrubber = &lua.LFunction{IsG: true}

func init() {
	scrubber.GFunction = func(state *lua.LState) int {
		if frames := state.Get(1).(lua.LNumber); frames > 1 {
			state.Push(scrubber)
			state.Push(frames - 1)
			state.Call(1, 0)
		}
		return 0
	}
}
