package layout

import (
	"math"
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestAWrongMirrorIsNoticed(t *testing.T) {
	type registers struct{ Top int }
	for name, mirror := range map[string]reflect.Type{
		"offset": reflect.TypeFor[struct{ Parent *lua.LState }](),
		"type":   reflect.TypeFor[struct{ G int }](),
		"name":   reflect.TypeFor[struct{ Missing *lua.Global }](),
		"inside": reflect.TypeFor[struct{ G *registers }](),
	} {
		if compare(mirror, reflect.TypeFor[lua.LState]()) == nil {
			t.Errorf("a mirror with the wrong %s passed", name)
		}
	}
}

func TestBoxedNumbersKeepTheirValues(t *testing.T) {
	var numbers Numbers
	values := make([]lua.LValue, 3*SlabSize)
	for i := range values {
		values[i] = numbers.Box(-float64(i))
	}
	for i, v := range values {
		if n, ok := v.(lua.LNumber); !ok || n != lua.LNumber(-i) || !math.Signbit(float64(n)) {
			t.Errorf("number %d is %v", i, v)
		}
	}
}
