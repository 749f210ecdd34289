package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/vocabulary"
)

// objectType is what NewObject has made.
type objectType struct{ metatable, methods *lua.LTable }

// Types describes the methods of each metatable that NewObject has made.
func (vm *VM) Types() map[*lua.LTable]vocabulary.Word {
	types := map[*lua.LTable]vocabulary.Word{}
	for _, t := range vm.types {
		types[t.metatable] = vocabulary.Word{Kind: vocabulary.Object, Members: Describe(t.methods, nil).Members}
	}
	return types
}

// Globals describes what a file starts with. types are as for Describe.
func (vm *VM) Globals(types map[*lua.LTable]vocabulary.Word) vocabulary.Words {
	return describeLibrary(vm.machine.Globals, types)
}

func describeLibrary(l *machine.Library, types map[*lua.LTable]vocabulary.Word) vocabulary.Words {
	words := vocabulary.Words{}
	l.Members(func(name string, v lua.LValue, inner *machine.Library) {
		if inner != nil {
			words[name] = vocabulary.Word{Kind: vocabulary.Library, Members: describeLibrary(inner, types)}
		} else {
			words[name] = Describe(v, types)
		}
	})
	return words
}

// Describe names a value, which has no cycles. types has the word for each metatable.
func Describe(v lua.LValue, types map[*lua.LTable]vocabulary.Word) vocabulary.Word {
	switch v := v.(type) {
	case *lua.LFunction:
		return vocabulary.Word{Kind: vocabulary.Function}
	case *lua.LUserData:
		metatable, _ := v.Metatable.(*lua.LTable)
		return types[metatable]
	case *lua.LTable:
		members := vocabulary.Words{}
		Entries(v, func(key, member lua.LValue) {
			if name, ok := key.(lua.LString); ok && member != v {
				members[string(name)] = Describe(member, types)
			}
		})
		return vocabulary.Word{Kind: vocabulary.Library, Members: members}
	}
	return vocabulary.Word{Kind: vocabulary.Value}
}
