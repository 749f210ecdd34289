package layout

import (
	"fmt"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func init() {
	for mirror, original := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[Table](): reflect.TypeFor[lua.LTable](),
		reflect.TypeFor[State](): reflect.TypeFor[lua.LState](),
	} {
		if err := compare(mirror, original); err != nil {
			panic("the sandbox was written for another version of gopher-lua: " + err.Error())
		}
	}
}

// compare checks that each named field of mirror has a namesake in original at
// the same offset, of the same type or of a type that it mirrors in turn.
func compare(mirror, original reflect.Type) error {
	for field := range mirror.Fields() {
		if field.Name == "_" {
			continue
		}
		twin, found := original.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, field.Name) })
		switch {
		case !found || twin.Offset != field.Offset:
			return fmt.Errorf("%v has no field %s at offset %d", original, field.Name, field.Offset)
		case twin.Type == field.Type:
		case !pointsToStruct(field.Type) || !pointsToStruct(twin.Type):
			return fmt.Errorf("%v.%s is a %v, not a %v", original, twin.Name, twin.Type, field.Type)
		case field.Type.Elem() != mirror || twin.Type.Elem() != original:
			if err := compare(field.Type.Elem(), twin.Type.Elem()); err != nil {
				return err
			}
		}
	}
	return nil
}

func pointsToStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}
