package layout

import (
	"errors"
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// FlatCalls mirrors the stack of calls that gopher-lua allocates whole. Its other
// kind grows in segments, which saves memory and costs each call some time.
type FlatCalls struct {
	Array []Frame // those from Sp on have returned, and are not cleared
	Sp    int
}

// Flatten gives a thread that has no call in progress a flat stack for so many.
func Flatten(state *lua.LState, frames int) *FlatCalls {
	calls := OfState(flatDonor(frames)).calls
	OfState(state).calls = calls
	return (*FlatCalls)(calls.value)
}

func flatDonor(frames int) *lua.LState {
	return lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: frames, RegistrySize: 128})
}

// checkCalls looks inside an interface, which compare cannot do from types alone.
func checkCalls() error {
	held := reflect.ValueOf(flatDonor(1)).Elem().FieldByName("stack")
	field, _ := reflect.TypeFor[lua.LState]().FieldByName("stack")
	if held.Kind() != reflect.Interface || field.Offset != unsafe.Offsetof(State{}.calls) {
		return errors.New("lua.LState keeps its calls elsewhere")
	}
	return compare(reflect.TypeFor[FlatCalls](), held.Elem().Type().Elem())
}
