package layout

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func init() {
	if err := errors.Join(
		compare(reflect.TypeFor[Table](), reflect.TypeFor[lua.LTable]()),
		compare(reflect.TypeFor[State](), reflect.TypeFor[lua.LState]()),
		checkCalls(),
	); err != nil {
		panic("the sandbox was written for another version of gopher-lua: " + err.Error())
	}
}

// compare checks that each exported field of mirror has a namesake in original at
// the same offset, of the same type or of a type that it mirrors in turn.
func compare(mirror, original reflect.Type) error {
	for field := range mirror.Fields() {
		if !field.IsExported() {
			continue
		}
		twin, found := original.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, field.Name) })
		switch {
		case !found || twin.Offset != field.Offset:
			return fmt.Errorf("%v has no field %s at offset %d", original, field.Name, field.Offset)
		case twin.Type == field.Type:
		case !leadToStructs(field.Type, twin.Type):
			return fmt.Errorf("%v.%s is a %v, not a %v", original, twin.Name, twin.Type, field.Type)
		case field.Type.Elem() != mirror || twin.Type.Elem() != original:
			if err := compare(field.Type.Elem(), twin.Type.Elem()); err != nil {
				return err
			}
		}
	}
	return nil
}

// leadToStructs is for two pointers, or two slices whose items are of one size.
func leadToStructs(a, b reflect.Type) bool {
	return a.Kind() == b.Kind() &&
		(a.Kind() == reflect.Pointer || a.Kind() == reflect.Slice && a.Elem().Size() == b.Elem().Size()) &&
		a.Elem().Kind() == reflect.Struct && b.Elem().Kind() == reflect.Struct
}
