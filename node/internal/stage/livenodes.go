package stage

import (
	"cmp"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/assets/vrml"
	"paranode/node/internal/stage/valid"
)

// fieldData is what a script gives for a field.
type fieldData vrml.Field

func (f fieldData) weigh() int64 {
	bytes := int64(fieldBytes + numberBytes*len(f.Numbers))
	for _, text := range f.Strings {
		bytes += 2*numberBytes + int64(len(text))
	}
	return bytes
}

// data reads a boolean, a number, a string, or a list of them or of lists of them.
// Its text may weigh as much as limit numbers, and one string be so long.
func (a argument) data(limit, longest int) (f fieldData) {
	const deepest = 2
	textRoom := numberBytes * int64(limit)
	var read func(v lua.LValue, depth int)
	read = func(v lua.LValue, depth int) {
		if a.group.Charge(a.L, itemCost, numberBytes); len(f.Numbers)+len(f.Strings) > limit {
			a.fail("%s has more than %d items", a.label, limit)
		}
		item := argument{a.call, v, a.label, a.n}
		switch v := v.(type) {
		case lua.LBool:
			f.Numbers = append(f.Numbers, map[lua.LBool]float64{true: 1}[v])
		case lua.LNumber:
			f.Numbers = append(f.Numbers, item.number(valid.Span{-vrml.MaxMagnitude, vrml.MaxMagnitude}))
		case lua.LString:
			if textRoom -= int64(len(v)); textRoom < 0 {
				a.fail("%s has more than %d bytes of text", a.label, numberBytes*int64(limit))
			}
			a.group.Charge(a.L, int64(len(v)/numberBytes), int64(len(v)))
			f.Strings = append(f.Strings, strings.Clone(item.text(longest)))
		case *lua.LTable:
			if depth == deepest {
				item.mustBe("a list of numbers, booleans or strings")
			}
			for i := 1; a.group.Field(v, lua.LNumber(i)) != lua.LNil; i++ {
				read(a.group.Field(v, lua.LNumber(i)), depth+1)
			}
		default:
			item.mustBe("a number, a boolean, a string or a list")
		}
	}
	read(a.value, 0)
	return f
}

// elements reads a list of nodes, each {"Type", DEF = name, field = value, child, ...},
// {"USE", name} or {"ROUTE", "node.field", "node.field"}.
func (a argument) elements() (list []*vrml.Element) {
	held := a.cfg.Memory
	for _, holder := range a.children(1, 0, &held) {
		list = append(list, holder.Elements...)
	}
	return list
}

// children reads the nodes in a table from an index on. A table may be in many
// places, so room bounds what they come to.
func (a argument) children(from, depth int, room *int64) (fields []vrml.Field) {
	for i, t := from, a.table(); a.group.Field(t, lua.LNumber(i)) != lua.LNil; i++ {
		if depth == vrml.MaxDepth {
			a.fail("nodes are nested more than %d deep", vrml.MaxDepth)
		}
		e, container := a.item(i).element(depth+1, room)
		fields = append(fields, vrml.Field{Name: container, Elements: []*vrml.Element{e}})
	}
	return fields
}

func (a argument) element(depth int, room *int64) (e *vrml.Element, container string) {
	take := func(bytes int64) {
		if *room -= bytes; *room < 0 {
			a.fail("nodes are more than the scene's memory can hold")
		}
	}
	take(elementBytes + fieldBytes)
	a.group.Charge(a.L, createCost, 0)
	name := func(given argument) string { return strings.Clone(given.text(vrml.MaxName)) }
	e = &vrml.Element{Type: name(a.item(1))}
	switch e.Type {
	case "ROUTE":
		route, err := vrml.NewRoute(strings.Clone(a.item(2).text(2*vrml.MaxName)), strings.Clone(a.item(3).text(2*vrml.MaxName)))
		a.must(err)
		return route, ""
	case "PROTO", "EXTERNPROTO":
		a.fail("%s is a %s: write a Lua function that returns nodes instead", a.label, e.Type)
	case "USE":
		e.Name = name(a.item(2))
	}
	a.group.Each(a.L, a.table(), func(key, value lua.LValue) {
		if key.Type() != lua.LTString {
			return
		}
		field := name(argument{a.call, key, "a field's name", a.n})
		switch given := (argument{a.call, value, e.Type + "." + field, a.n}); field {
		case "DEF":
			e.Name = name(given)
		case "containerField":
			container = name(given)
		default:
			f := given.data(int(min(*room/numberBytes, math.MaxInt32)), maxBuiltText)
			take(f.weigh())
			f.Name = field
			e.Fields = append(e.Fields, vrml.Field(f))
		}
	})
	if a.label = cmp.Or(e.Name, e.Type); e.Type != "USE" {
		e.Fields = slices.Concat(e.Fields, a.children(2, depth, room))
	}
	return e, container
}
